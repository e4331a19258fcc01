import { ask, upload } from "../api.js";
import { aside, fill, html, labelled, offer, on } from "../dom.js";
import { problemArea, showProblem, statusLine } from "../notices.js";
import { shortened } from "../wording.js";
import { dropZone } from "./dropping.js";

const LONGEST_NAME = 70;
const MENDABLE = /“(Sheet|Header row|Encoding)”/;

/** Takes a table, shows its first rows, and lets the user say which sheet and columns to use. */
export class TablePicker {
  files = [];
  #preview;
  #loading;
  #controller;
  #problem = problemArea();
  #status = statusLine();
  #rows = html("div", { class: "preview", role: "region", tabindex: 0, "aria-label": "First rows" });
  #sheet = on(html("select", { name: "sheet" }), "change", () => this.#reread());
  #column = on(html("select", { name: "column" }), "change", () => this.#showRows());
  #grouping = html("select", { name: "grouping" });
  #mends = {
    header_row: html("input", { type: "number", min: 0 }),
    encoding: html("input", { autocomplete: "off" }),
    sheet: html("input", { autocomplete: "off" }),
  };
  #details = html(
    "details",
    { hidden: true },
    html("summary", {}, "If the file is read wrongly"),
    html(
      "div",
      { class: "fields" },
      labelled("Header row", this.#mends.header_row, "Its number, or 0 if there is none"),
      labelled("Encoding", this.#mends.encoding, "Such as mac-roman or cp1250"),
      labelled("Sheet", this.#mends.sheet, "A hidden sheet’s name, or a JSON list’s"),
    ),
  );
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
      hint: "CSV, TSV, Excel, ODS or JSON, with a comment in each row",
      accept: ".csv,.tsv,.xlsx,.xls,.ods,.json,.jsonl,.ndjson,.txt",
      take: (files) => this.take(files),
    });
    on(this.#details, "change", () => this.#reread());
    fill(panel.querySelector(".picker"), zone, this.#problem, this.#status, this.#shown, this.#details);
  }

  take([file]) {
    return (this.#loading = this.#read(file, {}));
  }

  /** What a job needs of it. Throws if the user has yet to choose something. */
  async chosen() {
    await this.#loading;
    if (!this.#preview) throw new Error("Choose a table first.");
    if (!this.#column.value) {
      this.#column.focus();
      throw new Error("Choose the column that holds the text.");
    }
    const options = { ...this.#options(), column: this.#column.value };
    return { files: this.files, options, grouping: this.#grouping.value };
  }

  #options() {
    const { header_row: row, encoding, sheet } = this.#mends;
    return {
      sheet: sheet.value.trim() || this.#sheet.value || undefined,
      header_row: row.value ? row.valueAsNumber : undefined,
      encoding: encoding.value.trim() || undefined,
    };
  }

  #reread() {
    this.#loading = this.#read(this.files[0], this.#options());
  }

  async #read(file, options) {
    this.#controller?.abort();
    const { signal } = (this.#controller = new AbortController());
    fill(this.#problem);
    fill(this.#status, `Reading ${file.name}…`);
    try {
      this.#show(file, await ask("POST", "tables/preview", { body: upload([file], { options }), signal }));
    } catch (error) {
      if (!signal.aborted) this.#refused(file, error);
    }
  }

  /** Unless a setting could mend it, a refused file leaves the one before in its place. */
  #refused(file, error) {
    const isMendable = MENDABLE.test(error.message);
    if (isMendable || file === this.files[0]) this.#show(file, null);
    else fill(this.#status, this.#preview?.table.description);
    this.#details.open ||= isMendable;
    showProblem(this.#problem, error);
  }

  #show(file, preview) {
    const isNew = file !== this.files[0];
    if (isNew) for (const field of Object.values(this.#mends)) field.value = "";
    [this.files, this.#preview] = [[file], preview];
    [this.#details.hidden, this.#shown.hidden] = [false, !preview];
    fill(this.#status, preview?.table.description);
    if (isNew || preview) offer(this.#sheet, named(preview?.sheets ?? []), preview?.sheet);
    if (!preview) return;
    const { columns, column, groupings } = preview;
    const kept = (list) => (!isNew && columns.includes(list.value) ? list.value : null);
    const unchosen = column ? [] : [["", "Choose one…"]];
    offer(this.#column, [...unchosen, ...named(columns)], kept(this.#column) ?? column);
    const others = columns.filter((name) => !groupings.includes(name));
    offer(this.#grouping, [["", "Nothing"], ...named([...groupings, ...others])], kept(this.#grouping));
    this.#sheet.parentElement.hidden = preview.sheets.length < 2;
    this.#showRows();
  }

  #showRows() {
    const { columns, rows } = this.#preview;
    const chosen = columns.indexOf(this.#column.value);
    const line = (tag, cells) => {
      const cell = (text, place) =>
        html(tag, { class: place === chosen && "chosen" }, html("span", { dir: "auto" }, text));
      return html("tr", {}, cells.map(cell));
    };
    const body = rows.length ? rows.map((row) => line("td", row)) : aside("It has no rows.");
    fill(this.#rows, html("table", {}, line("th", columns), body));
    const { offsetLeft = 0, offsetWidth = 0 } = this.#rows.querySelector(".chosen") ?? {};
    this.#rows.scrollLeft = offsetLeft + offsetWidth - this.#rows.clientWidth;
  }
}

const named = (names) => names.map((name) => [name, shortened(name, LONGEST_NAME)]);
