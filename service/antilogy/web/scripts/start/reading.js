import { html, labelled, select } from "../dom.js";

const HIDDEN_ROWS = [["", "Choose…"], ["skip", "Leave them out"], ["read", "Count them too"]];

/** What a user may say about how to read a file. A refusal that one of them could mend opens it. */
export class ReadingOptions {
  #fields = {
    hidden_rows: select({}, HIDDEN_ROWS),
    header_row: html("input", { type: "number", min: 0 }),
    encoding: html("input", { autocomplete: "off" }),
    sheet: html("input", { autocomplete: "off" }),
  };
  #hiddenRows = labelled("Rows that a filter hides", this.#fields.hidden_rows, "They are still in the spreadsheet");
  #details = html(
    "details",
    {},
    html("summary", {}, "If a file is read wrongly"),
    html(
      "div",
      { class: "fields" },
      labelled("Header row", this.#fields.header_row, "Its number, or 0 if there is none"),
      labelled("Encoding", this.#fields.encoding, "Such as mac-roman or cp1250"),
      labelled("Sheet", this.#fields.sheet, "A sheet’s name, or a JSON list’s"),
    ),
  );
  element = html("div", { hidden: true }, this.#hiddenRows, this.#details);

  get values() {
    const given = Object.entries(this.#fields).filter(([, field]) => field.value.trim());
    const valueOf = (field) => (field.type === "number" ? field.valueAsNumber : field.value.trim());
    return Object.fromEntries(given.map(([name, field]) => [name, valueOf(field)]));
  }

  /** They were about other files. */
  reset(hasFiles) {
    for (const field of Object.values(this.#fields)) field.value = "";
    [this.element.hidden, this.#hiddenRows.hidden] = [!hasFiles, true];
  }

  canMend({ remedy }) {
    return Object.hasOwn(this.#fields, remedy?.option);
  }

  offerRemedy(error) {
    if (!this.canMend(error)) return;
    if (error.remedy.option === "hidden_rows") this.#hiddenRows.hidden = false;
    else this.#details.open = true;
  }
}
