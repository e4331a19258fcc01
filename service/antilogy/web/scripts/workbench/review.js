import { ask } from "../api.js";
import { withQuery } from "../router.js";
import { save, Saves } from "../saves.js";

/**
 * One question of a job, and the changes that the user makes to it. It sends the events `summary`
 * when the counts have changed, `row` with a saved row, and `trouble` if the counts may be stale.
 */
export class Review extends EventTarget {
  teaches = false;
  #saves = new Saves();
  #undoable = [];
  #known = new Map();
  #isStale = false;
  #refreshing;

  constructor(job, question, signal) {
    super();
    Object.assign(this, { job, question, signal });
  }

  get summary() {
    return this.job.summary.questions?.[this.question] ?? this.job.summary;
  }

  get context() {
    const { context } = this.job;
    return Array.isArray(context) ? context[this.question] : context;
  }

  get canUndo() {
    return this.#undoable.length > 0;
  }

  /** The address of one of its views. */
  link(params) {
    return withQuery(`#results/${this.job.id}`, { question: this.question || null, ...params });
  }

  ask(method, route, { body, signal = this.signal, ...params } = {}) {
    return ask(method, this.#path(route, params), { body, signal });
  }

  /** `change` makes the new labels from the row's current ones. It may give null, for none. */
  correct(index, change) {
    const { teaches } = this;
    return this.#saves.inTurn(async () => {
      const before = this.#known.get(index) ?? (await this.#fetch(index));
      const labels = change(before);
      const teach = Boolean(teaches && labels?.camp && before.text);
      const row = await this.#save(index, labels && { ...labels, teach });
      this.#undoable.push(before);
      return row;
    });
  }

  /** Resolves to the row that was put back, if there was one. */
  undo() {
    return this.#saves.inTurn(async () => {
      const before = this.#undoable.at(-1);
      const row = before && (await this.#save(before.index, before.correction));
      this.#undoable.pop();
      return row;
    });
  }

  /** Rows that have just been read, so that a correction need not fetch them again. */
  note(rows) {
    for (const row of rows) this.#known.set(row.index, row);
  }

  editTheme(id, edit) {
    return this.#saves.inTurn(async () => {
      await save(this.#path(`themes/${id}`), edit);
      this.#known.clear();
      await this.refresh();
    });
  }

  async groupBy(column) {
    await ask("PATCH", `jobs/${this.job.id}`, { body: { group_by: column || null } });
    await this.refresh();
  }

  /** However fast the user types, one request is under way, and one more follows it. */
  refresh() {
    this.#isStale = true;
    return (this.#refreshing ??= this.#catchUp());
  }

  async #catchUp() {
    try {
      while (this.#isStale) {
        this.#isStale = false;
        Object.assign(this.job, await ask("GET", `jobs/${this.job.id}`, { signal: this.signal }));
        this.#tell("summary");
      }
    } catch (error) {
      this.#tell("trouble", error);
    }
    this.#refreshing = null;
  }

  async #fetch(index) {
    const query = { limit: 1, cursor: index ? index - 1 : null, signal: null };
    return (await this.ask("GET", "rows", query)).items[0];
  }

  async #save(index, correction) {
    try {
      const row = await save(this.#path(`rows/${index}`), correction);
      this.#known.set(index, row);
      this.#tell("row", row);
      return row;
    } finally {
      this.refresh(); // A save whose answer was lost may still have arrived.
    }
  }

  #path(route, params) {
    return withQuery(`jobs/${this.job.id}/${route}`, { question: this.question || null, ...params });
  }

  #tell(type, detail) {
    this.dispatchEvent(new CustomEvent(type, { detail }));
  }
}
