import { button, fill, html } from "../dom.js";
import { problemArea, showProblem, statusLine } from "../notices.js";
import { rowName } from "../wording.js";

/** Makes corrections, says what became of each, and offers to take the last one back. */
export class UndoBar {
  #review;
  #describe;
  #status = statusLine();
  #problem = problemArea();
  #undo = button(["Undo ", html("kbd", { "aria-hidden": true }, "U")], () => this.undo());
  element = html("div", { class: "undo unused" }, this.#problem, this.#status, this.#undo);
  /** During an audit, nothing may give away what the model said. */
  isBlind = false;

  constructor(review, describe) {
    [this.#review, this.#describe] = [review, describe];
  }

  /** Resolves to the row, or to nothing if it could not be saved. */
  correct(index, change) {
    const saved = (row) => `${rowName(index)} ${this.#state(row)}.`;
    return this.#report(this.#review.correct(index, change), saved, `${rowName(index)} was not saved.`);
  }

  undo() {
    const undone = (row) =>
      row ? `Undone. ${rowName(row.index)} ${this.#state(row)}.` : "There is nothing to undo.";
    return this.#report(this.#review.undo(), undone, "It was not undone.");
  }

  #state(row) {
    if (this.isBlind && !row.correction) return "has no label";
    return row.status === "excluded" ? "is left out" : this.#describe(row, this.#review);
  }

  async #report(work, words, lead) {
    this.element.classList.remove("unused");
    fill(this.#problem);
    fill(this.#status, "Saving…");
    try {
      const row = await work;
      fill(this.#status, words(row));
      return row;
    } catch (error) {
      fill(this.#status);
      return showProblem(this.#problem, error, lead);
    } finally {
      this.#undo.ariaDisabled = !this.#review.canUndo;
    }
  }
}
