import { ask } from "../api.js";
import { bringIntoView, fill } from "../dom.js";
import { onSubmit, textFields } from "../forms.js";
import { showProblem } from "../notices.js";
import { noteAddress } from "../router.js";
import { modelChoice } from "../start/models.js";
import { offerSamples } from "../start/samples.js";
import { announcement, pairResult } from "./result.js";
import { SAMPLES } from "./samples.js";

/** Returns its screen. The server stores no comparison, so the address holds the texts. */
export function startPair() {
  const panel = document.getElementById("pair-panel");
  const form = panel.querySelector("form");
  const [compare, listModels] = [comparer(panel.querySelector(".outcome")), modelChoice(form)];
  offerSamples(panel, SAMPLES);
  onSubmit(form, () => {
    const fields = Object.fromEntries(new FormData(form));
    noteAddress("pair", fields);
    compare(fields);
  });
  return ({ params }) => {
    listModels(params.model);
    if (!textFields(form).every(({ name }) => params[name])) return;
    for (const field of textFields(form)) field.value = params[field.name];
    compare(params);
  };
}

/** Returns a function that asks for a verdict. Only the newest request may write to the area. */
function comparer(area) {
  const [status, problem, result] = [".status", ".problem", ".result"].map((part) => area.querySelector(part));
  let controller;
  return async ({ context, x, y, model }) => {
    controller?.abort();
    const { signal } = (controller = new AbortController());
    const pair = { context: context.trim(), x: x.trim(), y: y.trim() };
    fill(problem);
    if (!area.matches(".busy")) fill(status, "Comparing…");
    area.classList.add("busy");
    try {
      const reply = await ask("POST", "dichotomy", { body: { ...pair, model: model || undefined }, signal });
      if (signal.aborted) return;
      fill(result, pairResult(pair, reply));
      fill(status, announcement(reply));
      result.hidden = false;
    } catch (error) {
      if (signal.aborted) return;
      fill(status);
      showProblem(problem, error);
      result.hidden = true;
    }
    area.classList.remove("busy");
    bringIntoView(area);
  };
}
