import { showProblem } from "../notices.js";

/** A panel's status, error and result. Only the newest request may write to them. */
export class Outcome {
  #area;
  #status;
  #problem;
  #controller;

  constructor(panel) {
    this.#area = panel.querySelector(".outcome");
    this.#status = panel.querySelector(".status");
    this.#problem = panel.querySelector(".problem");
    this.result = panel.querySelector(".result");
  }

  /** `show` draws what `load` gives, and returns the words to announce. */
  async run({ waiting, load, show }) {
    this.stop(waiting);
    const { signal } = (this.#controller = new AbortController());
    this.#area.classList.add("busy");
    try {
      const loaded = await load(signal);
      if (signal.aborted) return;
      this.result.hidden = false;
      this.stop(show(loaded));
    } catch (error) {
      if (signal.aborted) return;
      this.stop("");
      showProblem(this.#problem, error);
      this.result.hidden = true;
    }
    this.reveal();
  }

  stop(words) {
    this.#controller?.abort();
    this.#area.classList.remove("busy");
    this.#problem.replaceChildren();
    this.say(words);
  }

  say(words) {
    if (this.#status.textContent !== words) this.#status.textContent = words;
  }

  reveal() {
    const { top } = this.#area.getBoundingClientRect();
    if (top < 0 || top > 0.6 * innerHeight) this.#area.scrollIntoView();
  }
}
