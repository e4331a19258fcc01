import { Conflict } from "./corrections.js";
import { button, fill, html } from "./dom.js";
import { problemArea, showProblem, statusLine } from "./notices.js";
import { isPlainKey } from "./roving.js";

/** Makes corrections, says what became of each, and offers to take the last one back. */
export class UndoBar {
  #corrections;
  #words;
  #status = statusLine();
  #problem = problemArea();
  #undo = button(["Undo ", html("kbd", { "aria-hidden": true }, "U")], () => this.undo());
  element = html("div", { class: "undo unused" }, this.#problem, this.#status, this.#undo);

  /** `words.name` names a row by its index, and `words.state` says how a saved row now stands. */
  constructor(corrections, words, signal) {
    [this.#corrections, this.#words] = [corrections, words];
    const isUndo = (event) => event.key.toLowerCase() === "u" && !event.repeat && isPlainKey(event);
    addEventListener("keydown", (event) => isUndo(event) && !this.element.hidden && this.undo(), { signal });
  }

  /** Resolves to the row, or to nothing if it could not be saved. `say` words the outcome. */
  correct(index, change, { isAsShown, say = this.#words.state } = {}) {
    const failed = (error) => {
      showProblem(this.#problem, error, `${this.#words.name(index)} was not saved.`);
      const [label, test] = error instanceof Conflict ? ["Save mine instead"] : ["Try again", isAsShown];
      const again = () => this.correct(index, change, { isAsShown: test, say });
      this.#problem.append(" ", button(label, again, { class: "slight" }));
    };
    return this.#report(this.#corrections.correct(index, change, isAsShown), say, failed);
  }

  undo() {
    const say = (row) => (row ? `Undone. ${this.#words.state(row)}` : "There is nothing to undo.");
    const failed = (error) => showProblem(this.#problem, error, "It was not undone.");
    return this.#report(this.#corrections.undo(), say, failed);
  }

  async #report(work, say, failed) {
    this.element.classList.remove("unused");
    fill(this.#problem);
    fill(this.#status, "Saving…");
    try {
      const row = await work;
      fill(this.#status, await say(row));
      return row;
    } catch (error) {
      fill(this.#status);
      failed(error);
    } finally {
      this.#undo.ariaDisabled = !this.#corrections.canUndo;
    }
  }
}
