import { button, fill, html, labelled } from "../dom.js";
import { dropZone } from "./dropping.js";

const TABLE = /\.(csv|tsv|xlsx?|ods|jsonl?|ndjson)$/i;

/** Gathers documents. One with the name of an earlier one replaces it. */
export class DocumentPicker {
  files = [];
  #list = html("ul", { class: "files", "aria-label": "Chosen files" });
  #column = html("input", { autocomplete: "off" });
  #ofTables = labelled("Text column", this.#column, "A table’s, if it is not obvious");
  #input;

  constructor(panel, title) {
    const zone = dropZone(panel, {
      title,
      hint: "PDF, Word, web pages or text, or a table with a text in each row",
      multiple: true,
      take: (files) => this.take([...this.files, ...files]),
    });
    this.#input = zone.querySelector("input");
    fill(panel.querySelector(".picker"), zone, this.#list, this.#ofTables);
    this.take([]);
  }

  take(files) {
    this.files = [...new Map(files.map((file) => [file.name, file])).values()];
    this.#ofTables.hidden = !files.some((file) => TABLE.test(file.name));
    fill(this.#list, this.files.map((file) => this.#item(file)));
  }

  /** The files, with pasted text as one more. */
  chosen(pasted) {
    const files = [...this.files, ...(pasted.trim() ? [new File([pasted], "Pasted text.txt")] : [])];
    if (!files.length) throw new Error("Choose a file, or paste some text.");
    const column = (!this.#ofTables.hidden && this.#column.value.trim()) || undefined;
    return { files, options: { column } };
  }

  #item(file) {
    const remove = () => {
      this.take(this.files.filter((each) => each !== file));
      this.#input.focus();
    };
    const name = { class: "slight", "aria-label": `Remove ${file.name}` };
    return html("li", {}, html("bdi", {}, file.name), button("Remove", remove, name));
  }
}
