import { ask } from "../api.js";
import { html, labelled, offer } from "../dom.js";

/** Adds a list of models to a form. Returns a function that updates it, and perhaps chooses one. */
export function modelChoice(form) {
  const launch = form.querySelector(".launch");
  const { family } = launch.dataset;
  const list = html("select", { name: "model" });
  launch.append(labelled("Model", list));
  let offered = [["", "The default"]];
  // A model that was chosen stays so, even if it is not listed.
  const show = (chosen) => offer(list, offered.some(([name]) => name === chosen) ? offered : [...offered, [chosen, chosen]], chosen);
  return async (chosen = list.value) => {
    show(chosen);
    // Without the list the default still serves, and sending the form will say what is wrong.
    const { items } = await ask("GET", "models?limit=1000").catch(() => ({}));
    if (!items) return;
    offered = items.filter((model) => model.task === family).flatMap((model) => choices(model, family));
    show(list.value);
  };
}

function choices({ name, aliases }, family) {
  return Object.entries(aliases).map(([alias, version]) => {
    const reference = alias === "champion" ? name : `${name}@${alias}`;
    return [reference === family ? "" : reference, `${reference}, version ${version}`];
  });
}
