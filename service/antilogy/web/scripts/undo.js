import { Conflict } from "./corrections.js";
import { button, fill, html } from "./dom.js";
import { problemArea, showProblem, statusLine } from "./notices.js";
import { isPlainKey } from "./roving.js";
import { Saves } from "./saves.js";

/** Makes changes in turn, says what became of each, and offers to take the last one back. */
export class UndoBar {
  #corrections;
  #words;
  #saves = new Saves();
  #status = statusLine();
  #problem = problemArea();
  #undo = button(["Undo ", html("kbd", { "aria-hidden": true }, "U")], () => this.undo());
  element = html("div", { class: "undo unused" }, this.#problem, this.#status, this.#undo);

  /**
   * `words.name` names a row by its index, and `words.state` says how a saved row now stands.
   * `words.undone` words what Undo gives, where that is more than a row.
   */
  constructor(corrections, words, signal) {
    [this.#corrections, this.#words] = [corrections, { undone: words.state, ...words }];
    const isUndo = (event) => event.key.toLowerCase() === "u" && !event.repeat && isPlainKey(event);
    addEventListener("keydown", (event) => isUndo(event) && !this.element.hidden && this.undo(), { signal });
  }

  /** Resolves to the row, or to nothing if it could not be saved. `say` words the outcome. */
  correct(index, change, { isAsShown, say = this.#words.state } = {}) {
    const retry = (error) => {
      const [label, test] = error instanceof Conflict ? ["Save mine instead"] : ["Try again", isAsShown];
      return button(label, () => this.correct(index, change, { isAsShown: test, say }), { class: "slight" });
    };
    const lead = `${this.#words.name(index)} was not saved.`;
    return this.perform(() => this.#corrections.correct(index, change, isAsShown), say, lead, retry);
  }

  undo() {
    const say = (undone) => (undone ? `Undone. ${this.#words.undone(undone)}` : "There is nothing to undo.");
    return this.perform(() => this.#corrections.undo(), say, "It was not undone.");
  }

  /** Resolves to what `work` gives, which `say` words, or to nothing if it fails. */
  perform(work, say, lead, retry) {
    this.say("Saving…");
    return this.#saves.inTurn(async () => {
      try {
        const outcome = await work();
        this.#settle(await say(outcome));
        return outcome;
      } catch (error) {
        this.warn(error, lead);
        if (retry) this.#problem.append(" ", retry(error));
      }
    });
  }

  say(words) {
    this.element.classList.remove("unused");
    fill(this.#problem);
    this.#settle(words);
  }

  /** The bar stays in sight, so it also shows what goes wrong elsewhere on the screen. */
  warn(error, lead) {
    if (error.name === "AbortError") return;
    this.say();
    showProblem(this.#problem, error, lead);
  }

  #settle(words) {
    fill(this.#status, words);
    this.#undo.ariaDisabled = !this.#corrections.canUndo;
  }
}
