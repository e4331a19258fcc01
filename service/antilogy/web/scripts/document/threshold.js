import { button, html, on } from "../dom.js";
import { exactPercent } from "../wording.js";

const SETTLING_MILLISECONDS = 250;

/** `onChange` gets undefined for the model's own threshold, which is `usual`. */
export function thresholdSlider(usual, chosen, onChange) {
  // A fixed step would round the default to another figure.
  const slider = html("input", { id: "threshold", type: "range", min: 0, max: 1, step: "any" });
  const shown = html("span", { class: "aside" });
  const reset = button("Use the default", () => {
    show(undefined);
    slider.focus();
    onChange(undefined);
  });
  let timer;

  function show(value) {
    clearTimeout(timer);
    const own = usual == null ? "The model’s default" : `The model’s default, ${exactPercent(usual)} for support`;
    const words = value === undefined ? own : `Links at least ${exactPercent(value)} likely`;
    slider.value = value ?? usual ?? 0.5;
    slider.ariaValueText = shown.textContent = words;
    slider.classList.toggle("unset", value === undefined);
    reset.hidden = value === undefined;
  }

  on(slider, "input", () => {
    const value = Math.round(100 * slider.valueAsNumber) / 100;
    show(value);
    timer = setTimeout(() => onChange(value), SETTLING_MILLISECONDS);
  });
  show(chosen);
  return [html("label", { for: "threshold" }, "Threshold"), slider, shown, reset];
}
