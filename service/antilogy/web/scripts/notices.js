import { aside, fill, html } from "./dom.js";

export function showProblem(place, error) {
  fill(place, html("strong", {}, "That did not work. "), error.message);
}

export function warnings(texts) {
  const warning = (text) => html("p", { class: "notice" }, html("strong", {}, "Warning: "), text);
  return texts.filter(Boolean).map(warning);
}

export function credit(model) {
  return aside(`Answered by the model ${model.name}, version ${model.version}.`);
}
