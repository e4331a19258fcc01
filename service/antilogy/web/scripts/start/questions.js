import { button, html, labelled, offer, on } from "../dom.js";

/** The questions after the first: each a further column of the table, and perhaps its own proposal. */
export class MoreQuestions {
  #columns = [];
  #first;
  #onChange;
  #list = html("div", {});
  #add = button("Add another question", () => this.#append(), { class: "slight" });
  // The list comes last, so that a new question does not move the button.
  element = html("div", { class: "more-questions", hidden: true }, this.#add, this.#list);

  /** `first` is the list from which the first question's column is chosen. */
  constructor(first, onChange) {
    [this.#first, this.#onChange] = [first, onChange];
  }

  get columns() {
    return this.#values("select");
  }

  /** The form's own proposal, or one for each question if any has its own. */
  contexts(first) {
    const own = this.#values("input");
    if (!own.some(Boolean)) return first;
    if (!first) throw new Error("Give the first question a proposal too, or give none a proposal.");
    return [first, ...own.map((context) => context || first)];
  }

  /** `columns` are pairs of a name and its words. A question stays only if `isKept` and its column does. */
  offer(columns, isKept) {
    this.#columns = columns;
    this.element.hidden = columns.length < 2;
    for (const list of this.#list.querySelectorAll("select")) {
      if (isKept && columns.some(([name]) => name === list.value)) offer(list, columns, list.value);
      else list.closest(".fields").remove();
    }
  }

  #values(selector) {
    return [...this.#list.querySelectorAll(selector)].map((field) => (field.type === "text" ? field.value.trim() : field.value));
  }

  #append() {
    const names = this.#columns.map(([name]) => name);
    const last = names.indexOf([this.#first.value, ...this.columns].at(-1));
    const column = on(offer(html("select", {}), this.#columns, names[(last + 1) % names.length]), "change", this.#onChange);
    const remove = () => {
      question.remove();
      this.#add.focus();
      this.#onChange();
    };
    const question = html(
      "div",
      { class: "fields", role: "group", "aria-label": "Another question" },
      labelled("Its column", column, "It gets a result of its own"),
      labelled("Its proposal", html("input", { autocomplete: "off" }), "If it differs from the first"),
      button("Remove", remove, { class: "slight" }),
    );
    this.#list.append(question);
    column.focus();
    this.#onChange();
  }
}
