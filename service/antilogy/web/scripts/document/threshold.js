import { button, html, on } from "../dom.js";
import { exactPercent } from "../wording.js";

const SETTLING_MILLISECONDS = 250;

/** The threshold in an address. What is no probability gives undefined, which is the model's own. */
export function thresholdIn(text) {
  const value = text?.trim() ? Number(text) : NaN;
  return value >= 0 && value <= 1 ? value : undefined;
}

/** `onChange` gets undefined for the model's own threshold, which is `usual`. `show` only moves it. */
export function thresholdSlider(usual, onChange) {
  // A fixed step would round the default to another figure.
  const slider = html("input", { id: "threshold", type: "range", min: 0, max: 1, step: "any" });
  const shown = html("span", { class: "aside" });
  const reset = button("Use the default", () => {
    show(undefined);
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
    reset.ariaDisabled = value === undefined;
  }

  on(slider, "input", () => {
    const value = Math.round(100 * slider.valueAsNumber) / 100;
    show(value);
    timer = setTimeout(() => onChange(value), SETTLING_MILLISECONDS);
  });
  const label = html("label", { for: "threshold" }, "Threshold");
  return { element: html("div", { class: "toolbar threshold" }, label, slider, reset, shown), show };
}
