import { ask, send } from "../api.js";
import { Corrections } from "../corrections.js";
import { withQuery } from "../router.js";
import { tabToken } from "../tab.js";

/**
 * One question of a job, and the changes that the user makes to it. It sends the events `summary`
 * when the counts have changed, `row` with a row that has, `recoded` when many rows may have, and
 * `trouble` if the counts may be stale. The server keeps this tab's steps for Undo.
 */
export class Review extends EventTarget {
  teaches = false;
  canUndo = false;
  /** What the last `learn` moved. */
  moved;
  #corrections = new Corrections(
    (index) => this.#stepPath(`rows/${index}`, { blind: false }),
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

  /** The column whose groups are shown. A program may have named several. */
  get grouping() {
    return [this.job.group_by].flat()[0];
  }

  theme(id) {
    return this.summary.themes.find((theme) => theme.id === id);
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
    // Also after a failure: a save whose answer was lost may still have arrived.
    return this.#undoable(this.#corrections.correct(index, correction, isAsShown)).finally(() => void this.refresh());
  }

  /** Resolves to the step that was taken back, if there was one. What it taught is unlearned. */
  async undo() {
    const step = await ask("POST", this.#stepPath("undo")).finally(() => void this.refresh());
    this.canUndo = step.more;
    if (step.undone !== "correction") return step.undone && this.reload().then(() => step);
    this.note(step.rows);
    for (const row of step.rows) this.#tell("row", row);
    if (this.summary.learning) await this.learn().catch((error) => this.#tell("trouble", error));
    return step;
  }

  /** Codes the other rows again from the labels. This is no step of its own, since Undo repeats it. */
  async learn() {
    this.moved = await ask("POST", this.path("learn"));
    await this.refresh();
  }

  /** A step that may change many rows, such as a merge. Resolves to the reply. */
  async change(method, route, body) {
    const response = await this.#undoable(send(method, this.#stepPath(route), { body }));
    await this.reload();
    return response.status === 204 ? {} : response.json();
  }

  /** Has the counts and the rows read again. */
  async reload() {
    this.moved = null;
    this.forget();
    await this.refresh();
    this.#tell("recoded");
  }

  /** Rows that have just been read, so that a correction need not fetch them again. */
  note(rows) {
    this.#corrections.note(rows);
  }

  /** The rows that were noted are no longer on the screen. */
  forget() {
    this.#corrections.forget();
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

  #stepPath(route, params) {
    return this.path(route, { session: tabToken, ...params });
  }

  async #undoable(saving) {
    const outcome = await saving;
    this.canUndo = true;
    return outcome;
  }

  #tell(type, detail) {
    this.dispatchEvent(new CustomEvent(type, { detail }));
  }
}
