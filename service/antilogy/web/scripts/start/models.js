import { ask } from "../api.js";
import { labelled, offer, select } from "../dom.js";

/** Adds a list of models to a form. Returns a function that brings the list up to date. */
export function modelChoice(form) {
  const launch = form.querySelector(".launch");
  const { family } = launch.dataset;
  const list = select({ name: "model" }, [["", "The default"]]);
  launch.append(labelled("Model", list));
  return async () => {
    // Without the list the default still serves, and sending the form will say what is wrong.
    const { items } = await ask("GET", "models?limit=1000").catch(() => ({}));
    if (!items) return;
    const models = items.filter((model) => model.task === family);
    offer(list, models.flatMap((model) => choices(model, family)), list.value);
  };
}

function choices({ name, aliases }, family) {
  return Object.entries(aliases).map(([alias, version]) => {
    const reference = alias === "champion" ? name : `${name}@${alias}`;
    return [reference === family ? "" : reference, `${reference}, version ${version}`];
  });
}
