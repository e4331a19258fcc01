import { button } from "./dom.js";

export function onSubmit(form, handle) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    handle();
  });
}

export function offerSamples(panel, samples) {
  const form = panel.querySelector("form");
  for (const [title, values] of Object.entries(samples)) {
    const submit = () => {
      for (const [name, value] of Object.entries(values)) setField(form.elements[name], value);
      form.requestSubmit();
    };
    panel.querySelector(".samples").append(button(title, submit));
  }
}

export function setField(field, value) {
  if (value instanceof File) {
    const transfer = new DataTransfer();
    transfer.items.add(value);
    field.files = transfer.files;
  } else {
    field.value = value;
  }
}
