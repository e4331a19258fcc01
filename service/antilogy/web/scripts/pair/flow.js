import { ask } from "../api.js";
import { fill } from "../dom.js";
import { offerSamples, onSubmit } from "../forms.js";
import { Outcome } from "../outcome.js";
import { announcement, pairResult } from "./result.js";
import { SAMPLES } from "./samples.js";

export function startPair(panel) {
  const form = panel.querySelector("form");
  const outcome = new Outcome(panel);
  offerSamples(panel, SAMPLES);
  onSubmit(form, () => compare(Object.fromEntries(new FormData(form)), outcome));
}

function compare(pair, outcome) {
  outcome.run({
    waiting: "Comparing…",
    load: (signal) => ask("POST", "dichotomy", { body: pair, signal }),
    show(reply) {
      fill(outcome.result, pairResult(pair, reply));
      return announcement(reply);
    },
  });
}
