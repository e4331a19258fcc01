import { ask, upload } from "../api.js";
import { aside, fill, html, labelled, offer, on } from "../dom.js";
import { problemArea, showProblem, statusLine } from "../notices.js";
import { counted, shortened } from "../wording.js";
import { dropZone } from "./dropping.js";
import { MoreQuestions } from "./questions.js";
import { ReadingOptions } from "./reading.js";

const LONGEST_NAME = 70;

/** Takes a table, shows its first rows, and lets the user say which sheet and columns to use. */
export class TablePicker {
  /** One table, or e-mails that are a row each and need no choices. */
  files = [];
  reading = new ReadingOptions();
  /** Called when the files or the questions have changed. */
  onChange;
  #preview;
  #loading;
  #controller;
  #problem = problemArea();
  #status = statusLine();
  #rows = html("div", { class: "preview", role: "region", tabindex: 0, "aria-label": "First rows" });
  #sheet = on(html("select", { name: "sheet" }), "change", () => this.#reread());
  #column = on(html("select", { name: "column" }), "change", () => this.#showRows());
  questions = new MoreQuestions(this.#column, () => this.#showRows());
  #grouping = html("select", { name: "grouping" });
  #shown = html(
    "div",
    { hidden: true },
    this.#rows,
    html(
      "div",
      { class: "fields" },
      labelled("Sheet", this.#sheet),
      labelled("Text column", this.#column),
      labelled("Compare groups by", this.#grouping),
    ),
  );

  constructor(panel) {
    const zone = dropZone(panel, {
      title: "Drop a table here, or choose one",
      hint: "CSV, TSV, Excel, ODS or JSON with a comment in each row, or e-mails",
      accept: ".csv,.tsv,.xlsx,.xls,.ods,.json,.jsonl,.ndjson,.txt,.eml,.vtt,.srt",
      multiple: true,
      take: (files) => this.take(files),
    });
    on(this.reading.element, "change", () => this.#reread());
    fill(panel.querySelector(".picker"), zone, this.#problem, this.#status, this.#shown, this.reading.element);
    panel.querySelector("[name=context]").parentElement.after(this.questions.element);
  }

  get rowCount() {
    return this.files.some(isEmail) ? this.files.length : this.#preview?.table.rows;
  }

  take(files) {
    if (files.length === 1 || files.every(isEmail)) return (this.#loading = this.#read(files, {}));
    showProblem(this.#problem, new Error("Choose one table, or any number of e-mails."));
  }

  /** What a job needs of it. Throws if the user has yet to choose something. */
  async chosen() {
    await this.#loading;
    if (this.files.some(isEmail)) return { files: this.files, options: this.reading.values };
    if (!this.#preview) throw new Error(this.files.length ? "The table could not be read. See the message above." : "Choose a table first.");
    if (!this.#column.value) {
      this.#column.focus();
      throw new Error("Choose the column that holds the text.");
    }
    const column = this.#textColumns();
    if (new Set(column).size < column.length) throw new Error("Choose a different column for each question.");
    const options = { ...this.#options(), column };
    return { files: this.files, options, grouping: this.#grouping.value };
  }

  #textColumns() {
    return [this.#column.value, ...this.questions.columns];
  }

  #options() {
    return { sheet: this.#sheet.value || undefined, ...this.reading.values };
  }

  #reread() {
    this.#loading = this.#read(this.files, this.#options());
  }

  async #read(files, options) {
    const [file] = files;
    this.#controller?.abort();
    const { signal } = (this.#controller = new AbortController());
    fill(this.#problem);
    if (isEmail(file)) return this.#show(files, null);
    fill(this.#status, `Reading ${file.name}…`);
    try {
      this.#show(files, await ask("POST", "tables/preview", { body: upload([file], { options }), signal }));
    } catch (error) {
      if (!signal.aborted) this.#refused(files, error);
    }
  }

  /** Unless a setting could mend it, a refused file leaves the one before in its place. */
  #refused(files, error) {
    if (this.reading.canMend(error) || files === this.files) this.#show(files, null);
    else fill(this.#status, this.#description());
    this.reading.offerRemedy(error);
    showProblem(this.#problem, error);
  }

  #show(files, preview) {
    const isNew = files !== this.files;
    if (isNew) this.reading.reset(true);
    [this.files, this.#preview] = [files, preview];
    this.#shown.hidden = !preview;
    fill(this.#status, this.#description());
    if (isNew || preview) offer(this.#sheet, named(preview?.sheets ?? []), preview?.sheet);
    if (isNew || preview) this.questions.offer(named(preview?.columns ?? []), !isNew);
    if (!preview) return this.onChange?.();
    const { columns, column, groupings } = preview;
    const kept = (list) => (!isNew && columns.includes(list.value) ? list.value : null);
    const unchosen = column ? [] : [["", "Choose one…"]];
    offer(this.#column, [...unchosen, ...named(columns)], kept(this.#column) ?? column);
    const others = columns.filter((name) => !groupings.includes(name));
    offer(this.#grouping, [["", "Nothing"], ...named([...groupings, ...others])], kept(this.#grouping));
    this.#sheet.parentElement.hidden = preview.sheets.length < 2;
    this.#showRows();
  }

  #description() {
    return this.files.some(isEmail) ? `${counted(this.files.length, "e-mail")}, a row each.` : this.#preview?.table.description;
  }

  #showRows() {
    const { columns, rows } = this.#preview;
    const chosen = this.#textColumns();
    const line = (tag, cells) => {
      const cell = (text, place) =>
        html(tag, { class: chosen.includes(columns[place]) && "chosen" }, html("span", { dir: "auto" }, text));
      return html("tr", {}, cells.map(cell));
    };
    const body = rows.length ? rows.map((row) => line("td", row)) : aside("It has no rows.");
    fill(this.#rows, html("table", {}, line("th", columns), body));
    const { offsetLeft = 0, offsetWidth = 0 } = [...this.#rows.querySelectorAll("th.chosen")].at(-1) ?? {};
    this.#rows.scrollLeft = offsetLeft + offsetWidth - this.#rows.clientWidth;
    this.onChange?.();
  }
}

const isEmail = ({ name }) => name.toLowerCase().endsWith(".eml");

const named = (names) => names.map((name) => [name, shortened(name, LONGEST_NAME)]);
