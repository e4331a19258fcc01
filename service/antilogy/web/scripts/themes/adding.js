import { openDialog } from "../dialogs.js";
import { aside, fill, html, labelled, on, select } from "../dom.js";
import { attempting, problemArea, statusLine } from "../notices.js";
import { capitalised, counted, number } from "../wording.js";
import { themeChoices } from "./names.js";

const SETTLING_MILLISECONDS = 250;
const MOST_ROWS = { searched: 1000, browsed: 100 }; // The first is the most that the server takes.

/** Asks for a new theme's name and rows, and then shows the rows that resemble it. */
export function addTheme({ review, bar }, { filters = {}, rows = [] } = {}) {
  const name = html("input", { required: true, maxlength: 200, autocomplete: "off", value: capitalised(filters.q ?? "") });
  const parent = select({}, [["", "No other theme"], ...themeChoices(review)]);
  const problem = problemArea();
  const chooser = new RowChooser(review, filters, rows, problem);
  let isSaving = false;
  const add = async (dialog) => {
    const body = { label: name.value.trim(), rows: await chooser.chosen(), parent: parent.value ? Number(parent.value) : null };
    const { theme } = await review.change("POST", "themes", body);
    dialog.close();
    bar.say(`“${theme.name}” was added, with ${counted(theme.count, "row")}.`);
    location.hash = review.link({ view: "rows", like: theme.id });
  };
  const onAccept = async (dialog) => {
    if (isSaving) return;
    isSaving = true;
    await attempting(problem, () => add(dialog), "It was not added.");
    isSaving = false;
  };
  const fields = html("div", { class: "fields" }, labelled("Name", name), labelled("Part of", parent));
  openDialog({ title: "Add a theme", content: [fields, chooser.element], action: "Add the theme", problem, onAccept }).classList.add("wide");
  name.select();
}

/** A search's hits are ticked, and other rows are not. What the user ticks or unticks outlasts a search. */
class RowChooser {
  #review;
  #filters;
  #problem;
  #given;
  #ticks;
  #hits = [];
  #loading;
  #timer;
  #search;
  #status = statusLine();
  #list = html("div", { class: "hits", role: "group", "aria-label": "Its rows" });

  constructor(review, { q, ...filters }, rows, problem) {
    [this.#review, this.#filters, this.#given, this.#problem] = [review, filters, rows, problem];
    this.#ticks = new Map(rows.map(({ index }) => [index, true]));
    this.#search = html("input", { type: "search", value: q, maxlength: 500 });
    on(this.#search, "input", () => {
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => this.#load(), SETTLING_MILLISECONDS);
    });
    on(this.#search, "keydown", (event) => event.key === "Enter" && event.preventDefault());
    this.element = [labelled("Its rows", this.#search, "Search for a word, or tick a few rows"), this.#list, this.#status];
    this.#load();
  }

  async chosen() {
    if (this.#timer) this.#load();
    await this.#loading;
    return this.#indexes();
  }

  #indexes() {
    return [...new Map([...this.#hits.map((index) => [index, true]), ...this.#ticks])].flatMap(([index, isOn]) => (isOn ? [index] : []));
  }

  #load() {
    this.#timer = clearTimeout(this.#timer);
    const q = this.#search.value.trim();
    const limit = q ? MOST_ROWS.searched - this.#ticks.size : MOST_ROWS.browsed;
    const asked = this.#review.ask("GET", "rows", { ...this.#filters, q, limit });
    const loading = attempting(this.#problem, async () => {
      const page = await asked;
      if (loading === this.#loading) this.#show(page, Boolean(q));
    });
    this.#loading = loading;
  }

  #show({ items, total }, areHits) {
    const isOffered = (row) => row.text && !["excluded", "failed"].includes(row.status) && !this.#given.some(({ index }) => index === row.index);
    const rows = items.filter(isOffered);
    this.#hits = areHits ? rows.map(({ index }) => index) : [];
    const chosen = new Set(this.#indexes());
    const rest = total > items.length && aside(`These are the first ${number(items.length)} of ${number(total)}.`);
    fill(this.#list, [...this.#given, ...rows].map((row) => this.#choice(row, chosen.has(row.index))), rest, !total && aside("No row matches."));
    this.#list.scrollTop = 0;
    this.#count();
  }

  #choice({ index, text }, isTicked) {
    const box = on(html("input", { type: "checkbox", checked: isTicked }), "change", () => {
      this.#ticks.set(index, box.checked);
      this.#count();
    });
    return html("label", { class: "check" }, box, html("span", { dir: "auto" }, text));
  }

  #count() {
    fill(this.#status, `${counted(this.#indexes().length, "row")} ticked.`);
  }
}
