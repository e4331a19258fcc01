import { ask } from "../api.js";
import { fill } from "../dom.js";
import { onSubmit, textFields } from "../forms.js";
import { noteAddress } from "../router.js";
import { modelChoice } from "../start/models.js";
import { offerSamples } from "../start/samples.js";
import { Outcome } from "./outcome.js";
import { announcement, pairResult } from "./result.js";
import { SAMPLES } from "./samples.js";

/** Returns its screen. The server stores no comparison, so the address holds the texts. */
export function startPair() {
  const panel = document.getElementById("pair-panel");
  const form = panel.querySelector("form");
  const [outcome, listModels] = [new Outcome(panel), modelChoice(form)];
  offerSamples(panel, SAMPLES);
  onSubmit(form, () => {
    const fields = Object.fromEntries(new FormData(form));
    noteAddress("pair", fields);
    compare(fields, outcome);
  });
  return ({ params }) => {
    listModels();
    if (!textFields(form).every(({ name }) => params[name])) return;
    for (const field of textFields(form)) field.value = params[field.name];
    compare(params, outcome);
  };
}

function compare({ context, x, y, model }, outcome) {
  const pair = { context, x, y };
  outcome.run({
    waiting: "Comparing…",
    load: (signal) => ask("POST", "dichotomy", { body: { ...pair, model: model || undefined }, signal }),
    show(reply) {
      fill(outcome.result, pairResult(pair, reply));
      return announcement(reply);
    },
  });
}
