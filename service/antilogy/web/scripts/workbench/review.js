import { ask } from "../api.js";
import { Corrections } from "../corrections.js";
import { withQuery } from "../router.js";
import { save, Saves } from "../saves.js";

/**
 * One question of a job, and the changes that the user makes to it. It sends the events `summary`
 * when the counts have changed, `row` with a row that has, and `trouble` if the counts may be stale.
 */
export class Review extends EventTarget {
  teaches = false;
  #saves = new Saves();
  #corrections = new Corrections(
    (index) => this.path(`rows/${index}`, { blind: false }),
    (row) => this.#tell("row", row),
  );
  #visit;
  #isStale = false;
  #refreshing;

  constructor(job, question, visit) {
    super();
    Object.assign(this, { job, question });
    this.#visit = visit;
  }

  get summary() {
    return this.job.summary.questions?.[this.question] ?? this.job.summary;
  }

  get context() {
    const { context } = this.job;
    return Array.isArray(context) ? context[this.question] : context;
  }

  get canUndo() {
    return this.#corrections.canUndo;
  }

  /** The address of one of its views. */
  link(params) {
    return withQuery(`#results/${this.job.id}`, { question: this.question || null, ...params });
  }

  path(route, params) {
    return withQuery(`jobs/${this.job.id}/${route}`, { question: this.question || null, ...params });
  }

  ask(method, route, { body, signal = this.#visit.signal, ...params } = {}) {
    return ask(method, this.path(route, params), { body, signal });
  }

  /** `change` makes the new labels from the row, or null for none. A pin or a bar outlasts them. */
  correct(index, change, isAsShown) {
    const { teaches } = this;
    const correction = (row) => {
      const labels = change(row);
      return { quote: row.correction?.quote, teach: Boolean(teaches && labels?.camp && row.text), ...labels };
    };
    return this.#recounted(this.#corrections.correct(index, correction, isAsShown));
  }

  undo() {
    return this.#recounted(this.#corrections.undo());
  }

  /** Rows that have just been read, so that a correction need not fetch them again. */
  note(rows) {
    this.#corrections.note(rows);
  }

  /** The rows that were noted are no longer on the screen. */
  forget() {
    this.#corrections.forget();
  }

  /** A field that is left out stays as it is, and null clears it. */
  editTheme(id, edit) {
    return this.#saves.inTurn(async () => {
      await save(this.path(`themes/${id}`), edit);
      this.forget();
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
        await this.#visit.refreshJob();
        this.#tell("summary");
      }
    } catch (error) {
      this.#tell("trouble", error);
    }
    this.#refreshing = null;
  }

  /** Also after a failure: a save whose answer was lost may still have arrived. */
  #recounted(saving) {
    return saving.finally(() => void this.refresh());
  }

  #tell(type, detail) {
    this.dispatchEvent(new CustomEvent(type, { detail }));
  }
}
