import { fill, html } from "../dom.js";
import { counted } from "../wording.js";
import { secondReader, whatIsSent } from "./server.js";

/** A form's offer of the second reader. Consent is for the table on show, so another table clears it. */
export class ReaderOffer {
  #task;
  #picker;
  #reader;
  #files;
  #box = html("input", { type: "checkbox" });
  #words = html("small", {});
  #element = html("label", { class: "check reader-offer", hidden: true }, this.#box, html("span", {}, "Also ask the second reader, an LLM", this.#words));

  constructor(panel, task, picker) {
    [this.#task, this.#picker] = [task, picker];
    panel.querySelector(".launch").before(this.#element);
    picker.onChange = () => this.#draw();
  }

  /** The job's `second_reader`. */
  get asked() {
    return (!this.#element.hidden && this.#box.checked) || undefined;
  }

  async visit({ signal }) {
    this.#reader = await secondReader(signal);
    this.#draw();
  }

  #draw() {
    const { files, rowCount, questions } = this.#picker;
    if (files !== this.#files) this.#box.checked = false;
    this.#files = files;
    this.#element.hidden = !this.#reader || !rowCount;
    if (this.#element.hidden) return;
    const { share, most } = this.#reader.defaults[this.#task];
    const rows = Math.min(most, Math.max(1, Math.round(share * rowCount))) * (1 + questions.columns.length);
    fill(this.#words, whatIsSent(this.#reader, `up to ${counted(rows, "row")}`, this.#task === "themes" && "each theme"));
  }
}
