import { aside, fill, html } from "./dom.js";

export const problemArea = () => html("div", { class: "problem", role: "alert" });

export const statusLine = () => html("p", { class: "status", role: "status" });

/** Scrolls to it if it is out of sight. A request that the page itself gave up is no problem. */
export function showProblem(place, error, lead = "That did not work.") {
  if (error.name === "AbortError") return;
  fill(place, html("strong", {}, `${lead} `), error.message).scrollIntoView({ block: "nearest" });
}

/** Runs `work`, and shows in `place` what goes wrong with it. */
export async function attempting(place, work, lead) {
  fill(place);
  try {
    return await work();
  } catch (error) {
    return showProblem(place, error, lead);
  }
}

export function warnings(texts) {
  const warning = (text) => html("p", { class: "notice" }, html("strong", {}, "Warning: "), text);
  return texts.filter(Boolean).map(warning);
}

export function credit(model) {
  return aside(`Answered by the model ${model.name}, version ${model.version}.`);
}
