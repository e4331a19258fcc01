import { button, html, labelled, on } from "./dom.js";
import { onSubmit } from "./forms.js";

/** An open dialog, which leaves the page when it closes. `onAccept` decides whether it does. */
export function openDialog({ title, content, action, problem, onAccept }) {
  const accept = html("button", { class: "primary" }, action);
  const actions = html("div", { class: "actions" }, accept, button("Cancel", () => dialog.close()));
  const form = html("form", {}, html("h2", {}, title), content, actions, problem);
  const dialog = html("dialog", { "aria-label": title }, form);
  onSubmit(form, () => onAccept(dialog));
  document.body.append(on(dialog, "close", () => dialog.remove()));
  dialog.showModal();
  return dialog;
}

/** Resolves to whether the user agreed. */
export function agreed(title, words, action) {
  return closed({ title, content: html("p", {}, words), action });
}

/** Resolves to the text, or to null if the user cancelled. */
export async function askForText(title, label, value) {
  const field = html("input", { value, required: true, maxlength: 200, autocomplete: "off" });
  const answer = closed({ title, content: labelled(label, field), action: "Save" });
  field.select();
  return (await answer) ? field.value.trim() : null;
}

/** Resolves to whether it was accepted. */
export function closed(parts) {
  const dialog = openDialog({ ...parts, onAccept: () => dialog.close("yes") });
  return new Promise((resolve) => on(dialog, "close", () => resolve(dialog.returnValue === "yes")));
}
