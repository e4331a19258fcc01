import { ask, send } from "./api.js";
import { aside, button, fill, html } from "./dom.js";
import { showProblem } from "./notices.js";
import { capitalised } from "./wording.js";

/** One thing's label. Saving again replaces it, so that no model is taught both. */
export class Correction {
  #id = null;
  #last = Promise.resolve();

  save(model, example) {
    return this.#inTurn(async () => {
      await this.#remove();
      const body = { model: model.name, examples: [example] };
      [this.#id] = (await ask("POST", "examples", { body })).ids;
    });
  }

  withdraw() {
    return this.#inTurn(() => this.#remove());
  }

  #inTurn(step) {
    this.#last = this.#last.then(step, step);
    return this.#last;
  }

  async #remove() {
    if (this.#id === null) return;
    await send("DELETE", `examples/${this.#id}`).catch((error) => {
      if (error.status !== 404) throw error;
    });
    this.#id = null;
  }
}

/** A folded row of buttons, one for each label. `example` makes what a label teaches. */
export function corrector({ title, labels, model, example }) {
  const correction = new Correction();
  const summary = html("summary", {}, title);
  const saved = html("p", { class: "saved", role: "status" });
  const problem = html("div", { class: "problem", role: "alert" });
  const report = (work, ...words) => {
    fill(problem);
    fill(saved, "Saving…");
    work.then(
      () => fill(saved, words),
      (error) => {
        fill(saved);
        showProblem(problem, error);
      },
    );
  };
  const withdraw = () => {
    summary.focus();
    report(correction.withdraw(), "Your correction was withdrawn.");
  };
  const choose = (label) => {
    const undo = button("Undo", withdraw, { class: "slight" });
    report(correction.save(model, example(label)), `Saved as “${label}”. `, undo);
  };
  const choices = labels.map((label) => button(capitalised(label), () => choose(label)));
  return html(
    "details",
    { class: "correction" },
    summary,
    aside("The server keeps the text with your answer, for the model’s next training."),
    html("div", { class: "actions", role: "group", "aria-label": "It should be" }, choices),
    saved,
    problem,
  );
}
