/** A browser takes spaces for an answer, and the server would then refuse them. */
export function onSubmit(form, handle) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    for (const field of form.querySelectorAll(":is(input, textarea)[required]")) {
      if (!field.value.trim()) field.value = "";
    }
    if (form.reportValidity()) handle();
  });
}

export function textFields(form) {
  return [...form.querySelectorAll("textarea, input[name]:not([type=file], [type=checkbox])")];
}

export function lines(text) {
  return text.split("\n").map((line) => line.trim()).filter(Boolean);
}
