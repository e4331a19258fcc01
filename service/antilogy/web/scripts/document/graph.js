import { Correction } from "../corrections.js";

const pairOf = ({ source, target }) => `${source}-${target}`;

/** A reply, overlaid with the user's corrections. These outlast a change of threshold. */
export class Graph {
  #corrections = new Map();
  #corrected = new Map();

  constructor(text, reply, previous) {
    this.text = text;
    this.reply = reply;
    this.spans = reply.propositions.map(({ start, end }) => ({ start, end }));
    if (previous?.text === text && JSON.stringify(previous.spans) === JSON.stringify(this.spans)) {
      this.#corrections = previous.#corrections;
      this.#corrected = previous.#corrected;
    }
  }

  get links() {
    const found = this.reply.relations.filter((link) => !this.#corrected.has(pairOf(link)));
    return [...found, ...this.#corrected.values()].filter((link) => link.type !== "none");
  }

  get propositions() {
    const { links } = this;
    const sources = new Set(links.map((link) => link.source));
    const targets = new Set(links.map((link) => link.target));
    const role = (id) => (sources.has(id) ? "premise" : targets.has(id) ? "claim" : "none");
    return this.reply.propositions.map((each) => ({ ...each, role: role(each.id) }));
  }

  async correct(link) {
    const pair = pairOf(link);
    if (!this.#corrections.has(pair)) this.#corrections.set(pair, new Correction());
    const example = { text: this.text, propositions: this.spans, relations: [link] };
    await this.#corrections.get(pair).save(this.reply.model, example);
    this.#corrected.set(pair, { ...link, corrected: true });
  }
}
