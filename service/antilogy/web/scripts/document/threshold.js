import { percent } from "../wording.js";

const SETTLING_MILLISECONDS = 250;

/** Until it is moved its value is undefined, which leaves the threshold to the model. */
export class ThresholdSlider {
  value;
  #slider = document.getElementById("threshold");
  #reset = document.getElementById("threshold-reset");
  #timer;

  constructor(onChange) {
    this.#slider.addEventListener("input", () => {
      this.#set(this.#slider.valueAsNumber);
      this.#timer = setTimeout(onChange, SETTLING_MILLISECONDS);
    });
    this.#reset.addEventListener("click", () => {
      this.reset();
      this.#slider.focus();
      onChange();
    });
  }

  reset() {
    this.#set(undefined);
  }

  /** So that the first nudge starts from where the model stands. */
  rest(applied) {
    if (this.value === undefined) this.#slider.value = applied;
  }

  #set(value) {
    clearTimeout(this.#timer);
    this.value = value;
    this.#reset.hidden = value === undefined;
    this.#slider.classList.toggle("unset", value === undefined);
    const words =
      value === undefined ? "The model’s default" : `Links at least ${percent(value)} likely`;
    this.#slider.setAttribute("aria-valuetext", words);
    document.getElementById("threshold-shown").textContent = words;
  }
}
