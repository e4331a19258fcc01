import { ask, send } from "../api.js";
import { save, Saves } from "../saves.js";
import { pairOf } from "./map.js";

/** One document of a job. The server keeps its corrections, and lays them over the model's graph. */
export class Graph {
  #saves = new Saves();
  #job;
  #row;
  /** The model's reply at another threshold than the job's. */
  #other;

  constructor(job, row) {
    [this.#job, this.#row] = [job, row];
  }

  get text() {
    return this.#row.text;
  }

  get corrections() {
    return this.#row.correction?.relations ?? [];
  }

  get teaches() {
    return Boolean(this.#row.correction?.teach);
  }

  /** As corrected. */
  async current(signal) {
    if (!this.#other) return { theses: [], ...this.#row };
    return (await this.written("json", signal)).json();
  }

  written(format, signal) {
    const { model_relations: relations, model_theses: theses, propositions, threshold, warnings } = this.#row;
    const own = { model: this.#job.model, propositions, relations, theses, threshold, warnings };
    const body = { text: this.text, reply: this.#other ?? own, corrections: this.corrections };
    return send("POST", `graphs?format=${format}`, { body, signal });
  }

  /** Undefined is the job's own. The version is pinned, so that a promotion changes nothing. */
  async setThreshold(threshold, signal) {
    const { name, version } = this.#job.model;
    const body = { text: this.text, threshold, model: `${name}:${version}` };
    const reply = threshold === undefined ? null : await ask("POST", "argument-structure", { body, signal });
    const spans = ({ propositions }) => propositions.map(({ start, end }) => [start, end]).join();
    if (reply && spans(reply) !== spans(this.#row)) {
      throw new Error("This text would now be split differently. Map it again to change the threshold.");
    }
    this.#other = reply;
  }

  /** A link with no type withdraws the correction of its pair. `takeBack` waits for `saved`. */
  correct(link, teach = this.teaches) {
    let before;
    const saved = this.#saves.inTurn(() => {
      before = this.#row.correction;
      const relations = this.corrections.filter((each) => pairOf(each) !== pairOf(link));
      if (link.type) relations.push(link);
      return this.#save(relations.length ? { relations, teach } : null);
    });
    return { saved, takeBack: () => this.#saves.inTurn(() => this.#save(before)) };
  }

  async #save(correction) {
    this.#row = await save(`jobs/${this.#job.id}/rows/${this.#row.index}`, correction);
  }
}
