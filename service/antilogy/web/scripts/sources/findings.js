// What the screens of evidence and contradictions share: their findings, and correcting them.

import { ask } from "../api.js";
import { Corrections } from "../corrections.js";
import { button, html, refill } from "../dom.js";
import { withQuery } from "../router.js";
import { UndoBar } from "../undo.js";
import { number } from "../wording.js";

const [DRAWN_AT_ONCE, READ_AT_ONCE] = [50, 1000];

/** `onChange` gets each finding that was saved or read again, once `rows` has it. */
export async function reviewedFindings(job, visit, words, onChange) {
  const [rows, path] = [[], `jobs/${job.id}/rows`];
  for (let cursor; cursor !== null; ) {
    const page = await ask("GET", withQuery(path, { limit: READ_AT_ONCE, cursor }), { signal: visit.signal });
    rows.push(...page.items);
    cursor = page.next_cursor;
  }
  const corrections = new Corrections(
    (index) => `${path}/${index}`,
    (row) => {
      rows[row.index] = row;
      onChange(row);
      return visit.refreshJob();
    },
  );
  corrections.note(rows);
  return { rows, bar: new UndoBar(corrections, words, visit.signal) };
}

export const isDismissed = (row) => row.status === "excluded";

export function dismissal(row, bar) {
  const change = () => bar.correct(row.index, () => (isDismissed(row) ? null : { excluded: true }));
  return button(isDismissed(row) ? "Restore" : "Dismiss", change, { class: "slight", "data-focus": "dismiss" });
}

/** Cards for the first of many findings, and more when asked. `draw` gives a card's content. */
export class FindingList {
  #draw;
  #rows = [];
  #cards = new Map();
  #list = html("div", { class: "stack findings" });
  #more = button("", () => this.#extend());
  element = html("div", { class: "stack" }, this.#list, this.#more);

  constructor(draw) {
    this.#draw = draw;
  }

  show(rows) {
    this.#rows = rows;
    this.#cards.clear();
    this.#list.replaceChildren();
    this.#extend();
  }

  /** A card stays in its place, even if it no longer fits the filter. */
  update(row) {
    this.#rows = this.#rows.map((other) => (other.index === row.index ? row : other));
    if (this.#cards.has(row.index)) refill(this.#cards.get(row.index), this.#draw(row));
  }

  #extend() {
    for (const row of this.#rows.slice(this.#cards.size, this.#cards.size + DRAWN_AT_ONCE)) {
      this.#cards.set(row.index, this.#list.appendChild(html("article", { class: "card stack" }, this.#draw(row))));
    }
    const left = this.#rows.length - this.#cards.size;
    Object.assign(this.#more, { hidden: !left, textContent: `Show more (${number(left)} left)` });
  }
}
