import { button, fill, html } from "../dom.js";
import { isPlainKey } from "../roving.js";

export const EXCLUDE = { key: "x", label: "Leave out", change: () => ({ excluded: true }) };

export const keyCap = (key) => html("kbd", { "aria-hidden": true }, key.length > 1 ? key : key.toUpperCase());

/**
 * One row at a time, for teaching and for audits. Its buttons stand above the text, so that they
 * never move. The next row waits for the save, or a failure would put the wrong text under a key.
 */
export class Sheet {
  #actions;
  #picker;
  #buttons;
  #text = html("blockquote", { dir: "auto", role: "status" });
  #isBusy = false;
  #row;

  /**
   * `actions` are `{ key, label, run }`, perhaps with a `camp` and a test whether it `holds` for a row.
   * A `picker` has an `element` for under the text, and `show(row)` and `press(key)`.
   */
  constructor({ heading, actions, picker, hint }, signal) {
    [this.#actions, this.#picker] = [actions, picker];
    this.#buttons = actions.map((action) =>
      button([`${action.label} `, keyCap(action.key)], () => this.#run(action), { class: action.key === "Enter" ? "primary" : action.camp }),
    );
    const buttons = html("div", { class: "actions", role: "group", "aria-label": "Its label" }, this.#buttons);
    this.element = html("div", { class: "stack sheet", tabindex: -1 }, heading, buttons, this.#text, picker?.element, hint);
    // After a click, Enter must not press that button again for the next row.
    this.element.addEventListener("click", (event) => event.detail && event.target.closest("button") && this.focus());
    addEventListener("keydown", (event) => this.#pressed(event), { signal });
  }

  show(row) {
    this.#row = row;
    fill(this.#text, row.text).scrollTop = 0;
    this.#actions.forEach(({ holds }, place) => holds && (this.#buttons[place].ariaPressed = holds(row)));
    this.#picker?.show(row);
  }

  /** On a phone, the themes that Accept would save start below the screen. */
  enter() {
    this.focus();
    if (this.#picker?.element.getBoundingClientRect().top > 0.8 * innerHeight) this.element.scrollIntoView();
  }

  focus() {
    this.element.focus({ preventScroll: true });
  }

  #pressed(event) {
    const isOthers = event.key === "Enter" && event.target.closest("button, a, summary");
    if (event.repeat || isOthers || !isPlainKey(event) || !this.element.isConnected) return;
    const action = this.#actions.find(({ key }) => key.toLowerCase() === event.key.toLowerCase());
    if (action) this.#run(action);
    else if (this.#picker?.press(event.key)) event.preventDefault();
  }

  async #run({ run }) {
    if (this.#isBusy) return;
    this.element.ariaBusy = this.#isBusy = true;
    await run(this.#row);
    this.element.ariaBusy = this.#isBusy = false;
  }
}
