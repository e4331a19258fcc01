import { aside, button, fill, html, on } from "../dom.js";
import { keyCap } from "../workbench/sheet.js";
import { idsOf, innermost, themeName } from "./names.js";

const MOST_KEYS = 9;

/**
 * Chooses one row's themes. Every theme keeps its place in the list, whatever the row and the counts,
 * and one that is switched off keeps its place and its key among the row's own.
 */
export class ThemePicker {
  #review;
  #chosen = new Set();
  #listed = [];
  #names;
  #own = html("div", { class: "chips own", role: "group", "aria-label": "Its themes" });
  #all = html("div", { class: "chips all", role: "group", "aria-label": "All themes" });
  #search = html("input", { type: "search", placeholder: "Find a theme", "aria-label": "Find a theme", autocomplete: "off" });
  element = html("div", { class: "stack picking" }, this.#own, html("div", { class: "finder" }, this.#search, keyCap("/")), this.#all);

  constructor(review) {
    this.#review = review;
    on(this.#search, "input", () => this.#filter());
    on(this.#search, "keydown", (event) => this.#typed(event));
  }

  get ids() {
    return [...this.#chosen];
  }

  show(row) {
    this.#offer();
    this.#listed = innermost(this.#review, idsOf(row)).filter((id) => this.#review.theme(id));
    this.#chosen = new Set(this.#listed);
    this.#search.value = "";
    fill(this.#own, this.#listed.map((id, place) => this.#chip(id, place)), aside("No theme"));
    this.#filter();
    this.#mark();
  }

  /** Returns whether the key was one of its own. */
  press(key) {
    const id = this.#listed[Number(key) - 1];
    if (id !== undefined) this.#toggle(id);
    else if (key === "/") this.#search.focus({ preventScroll: true });
    return id !== undefined || key === "/";
  }

  #offer() {
    const themes = this.#review.summary.themes.toSorted((one, other) => one.name.localeCompare(other.name));
    const names = JSON.stringify(themes.map(({ id, name }) => [id, name]));
    if (names !== this.#names) fill(this.#all, themes.map(({ id }) => this.#chip(id)));
    this.#names = names;
  }

  #chip(id, place = MOST_KEYS) {
    const theme = this.#review.theme(id);
    const title = theme.description ?? theme.keywords.join(", ");
    return button([place < MOST_KEYS && [keyCap(`${place + 1}`), " "], themeName(theme)], () => this.#toggle(id), { "data-theme": id, title });
  }

  #toggle(id) {
    if (!this.#chosen.delete(id)) this.#chosen.add(id);
    if (!this.#listed.includes(id)) this.#own.lastChild.before(this.#chip(id, this.#listed.push(id) - 1));
    this.#mark();
  }

  #mark() {
    for (const chip of this.element.querySelectorAll("[data-theme]")) chip.ariaPressed = this.#chosen.has(Number(chip.dataset.theme));
    this.#own.lastChild.hidden = this.#chosen.size > 0;
  }

  /** By name, and only if no name fits, by keywords and description. */
  #filter() {
    const wanted = this.#search.value.trim().toLowerCase();
    const chips = [...this.#all.children];
    const having = (field) => chips.filter((chip) => chip[field].toLowerCase().includes(wanted));
    const found = [having("textContent"), having("title")].find((some) => some.length) ?? [];
    for (const chip of chips) chip.hidden = !found.includes(chip);
    this.#all.classList.toggle("searched", Boolean(wanted));
  }

  #typed(event) {
    if (!["Enter", "Escape"].includes(event.key) || event.isComposing) return;
    const first = this.#search.value.trim() && this.#all.querySelector(":scope > :not([hidden])");
    if (event.key === "Enter" && first === null) return;
    if (event.key === "Enter" && first) this.#toggle(Number(first.dataset.theme));
    this.#search.value = "";
    this.#filter();
    this.element.closest("[tabindex]").focus({ preventScroll: true });
  }
}
