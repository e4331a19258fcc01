import { ask, send } from "../api.js";
import { withQuery } from "../router.js";

/** One document of a job. The server lays its correction over the model's graph. */
export class Graph {
  /** Undefined is the job's own. */
  threshold;
  #job;
  /** The model's reply at that threshold. */
  #reread;

  constructor(job, row) {
    [this.#job, this.row] = [job, row];
  }

  /** As corrected. */
  async current() {
    return this.#reread ? this.preview(this.row.correction) : this.row;
  }

  /** As it would be with that correction. */
  async preview(correction) {
    return (await this.written("json", correction)).json();
  }

  written(format, correction = this.row.correction) {
    const { model_relations: relations, model_theses: theses, propositions, threshold, warnings, text } = this.row;
    const reply = this.#reread ?? { model: this.#job.model, propositions, relations, theses, threshold, warnings };
    const body = { text, reply, corrections: correction?.relations, theses: correction?.theses };
    return send("POST", `graphs?format=${format}`, { body });
  }

  async setThreshold(threshold, signal) {
    this.#reread = threshold === undefined ? null : await readAt(threshold, this.#job, this.row, signal);
    this.threshold = threshold;
  }

  /** The job's table or report, with every document at this threshold. */
  async exported(path, signal) {
    if (this.threshold === undefined) return send("GET", path);
    const [threshold, graphs] = [this.threshold, {}];
    for await (const row of everyRow(this.#job, signal)) {
      if (row.error) continue;
      const { relations, theses } = await readAt(threshold, this.#job, row, signal);
      graphs[row.index] = { relations, theses };
    }
    return send("POST", path, { body: { threshold, graphs } });
  }
}

/** The model's reply for a document. The version is pinned, so that a promotion changes nothing. */
async function readAt(threshold, { model }, row, signal) {
  const body = { text: row.text, threshold, model: `${model.name}:${model.version}` };
  const reply = await ask("POST", "argument-structure", { body, signal });
  const spans = ({ propositions }) => propositions.map(({ start, end }) => [start, end]).join();
  if (spans(reply) !== spans(row)) {
    throw new Error("This text would now be split differently. Map it again to change the threshold.");
  }
  return reply;
}

async function* everyRow(job, signal) {
  let cursor = null;
  do {
    const page = await ask("GET", withQuery(`jobs/${job.id}/rows`, { cursor }), { signal });
    yield* page.items;
    cursor = page.next_cursor;
  } while (cursor);
}
