import { button, fill, html, labelled, on } from "../dom.js";
import { dropZone } from "./dropping.js";
import { ReadingOptions } from "./reading.js";

const TABLE = /\.(csv|tsv|xlsx?|ods|jsonl?|ndjson)$/i;

/** Gathers documents. Those of the last job stay for another run, until a new one is given. */
export class DocumentPicker {
  files = [];
  reading = new ReadingOptions();
  #list = html("ul", { class: "files", "aria-label": "Chosen files" });
  #column = html("input", { autocomplete: "off" });
  #ofTables = labelled("Text column", this.#column, "A table’s, if it is not obvious");
  #input;
  #pasted;
  #adding = Promise.resolve();
  #wasSent = false;

  constructor(panel, title) {
    const zone = dropZone(panel, {
      title,
      hint: "PDF, Word, web pages or text, or a table with a text in each row",
      multiple: true,
      take: (files) => (this.#adding = this.#adding.then(() => this.#add(files))),
    });
    this.#input = zone.querySelector("input");
    this.#pasted = on(panel.querySelector("[name=text]"), "input", () => this.#wasSent && this.take([]));
    fill(panel.querySelector(".picker"), zone, this.#list, this.#ofTables, this.reading.element);
    this.take([]);
  }

  /** In place of those that it has. */
  take(files) {
    this.#wasSent = false;
    this.reading.reset(files.length > 0);
    this.#show(files);
  }

  /** The files, with pasted text as one more. */
  async chosen(pasted) {
    await this.#adding;
    const files = [...this.files, ...(pasted.trim() ? [new File([pasted], "Pasted text.txt")] : [])];
    if (!files.length) throw new Error("Choose a file, or paste some text.");
    const column = (!this.#ofTables.hidden && this.#column.value.trim()) || undefined;
    const renamed = distinctNames(files).map((name, place) => new File([files[place]], name));
    return { files: renamed, options: { ...this.reading.values, column } };
  }

  noteSent() {
    this.#wasSent = true;
  }

  async #add(files) {
    if (this.#wasSent) this.#pasted.value = "";
    if (this.#wasSent || !this.files.length) return this.take(files);
    const repeated = await Promise.all(this.files.map((file) => isAmong(file, files)));
    this.#show([...this.files.filter((_, place) => !repeated[place]), ...files]);
  }

  #show(files) {
    this.files = files;
    this.#ofTables.hidden = !files.some((file) => TABLE.test(file.name));
    fill(this.#list, distinctNames(files).map((name, place) => this.#item(name, files[place])));
  }

  #item(name, file) {
    const remove = () => {
      this.take(this.files.filter((other) => other !== file));
      this.#input.focus();
    };
    const attributes = { class: "slight", "aria-label": `Remove ${name}` };
    return html("li", {}, html("bdi", {}, name), button("Remove", remove, attributes));
  }
}

/** A second report.pdf is report (2).pdf, so that each can be cited. */
function distinctNames(files) {
  const names = new Set();
  for (const { name } of files) {
    let own = name;
    for (let copy = 2; names.has(own); copy += 1) own = name.replace(/(\.[^.]*)?$/, ` (${copy})$1`);
    names.add(own);
  }
  return [...names];
}

/** Whether it was chosen again. A browser can no longer read a file that has been edited since. */
async function isAmong(file, files) {
  const bytesOf = async (blob) => new Uint8Array(await blob.arrayBuffer());
  const isCopy = async (other) => {
    const [own, others] = await Promise.all([file, other].map(bytesOf));
    return own.length === others.length && own.every((byte, place) => byte === others[place]);
  };
  const namesakes = files.filter(({ name }) => name === file.name);
  return (await Promise.all(namesakes.map((other) => isCopy(other).catch(() => true)))).includes(true);
}
