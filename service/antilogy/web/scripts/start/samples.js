import { agreed } from "../dialogs.js";
import { button, html } from "../dom.js";
import { textFields } from "../forms.js";

/** A button for each sample, which is the values of the form's fields, and perhaps `files`. */
export function offerSamples(panel, samples, picker) {
  const form = panel.querySelector("form");
  const all = Object.values(samples);
  const isUsers = ({ name, value }) => value.trim() && all.every((sample) => sample[name] !== value);
  const holdsUsersWork = () =>
    textFields(form).some(isUsers) ||
    picker?.files.some((file) => !all.some((sample) => sample.files?.includes(file)));
  const load = async (sample) => {
    const words = "The example would replace what you have entered in this form.";
    if (holdsUsersWork() && !(await agreed("Replace your text?", words, "Use the example"))) return;
    for (const field of textFields(form)) field.value = sample[field.name] ?? "";
    await picker?.take(sample.files ?? []);
    form.requestSubmit();
  };
  const buttons = Object.entries(samples).map(([title, sample]) => button(title, () => load(sample)));
  const group = { class: "samples", role: "group", "aria-label": "Examples" };
  panel.querySelector("h2").after(html("div", group, html("span", {}, "Try an example"), buttons));
}
