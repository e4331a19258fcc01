import { button, fill, html } from "../dom.js";
import { polled } from "../jobs/polling.js";
import { counted } from "../wording.js";
import { callsInWords } from "./server.js";

/**
 * A line with the second reader's progress. It keeps its height, and the result is drawn again only
 * when the user asks, so that nothing moves under the pointer when the reading ends.
 */
export class ReadingLine {
  #review;
  #bar;
  #signal;
  #isFollowing = false;
  #words = html("span", { role: "status" });
  #progress = html("progress", { "aria-label": "The second reader’s progress" });
  element = html("div", { class: "reading", hidden: true }, this.#progress, this.#words);
  /** Whether the view on show may be drawn again at once. */
  isWatched = false;

  constructor(review, bar, signal) {
    [this.#review, this.#bar, this.#signal] = [review, bar, signal];
    review.addEventListener("summary", () => this.#follow());
    this.#follow();
  }

  async #follow() {
    if (this.#isFollowing) return;
    if (!this.#review.job.second_reading) return this.#end(this.#review.summary);
    this.#isFollowing = true;
    this.element.hidden = false;
    this.#show(this.#review.job.second_reading);
    try {
      for await (const job of polled(`jobs/${this.#review.job.id}`, this.#signal)) {
        if (job && !job.second_reading) return this.#finish(job);
        if (job) this.#show(job.second_reading);
      }
    } catch (error) {
      this.#bar.warn(error, "The second reader’s progress is unknown.");
    } finally {
      this.#isFollowing = false;
    }
  }

  #show(calls) {
    Object.assign(this.#progress, { max: calls.total || 1, value: calls.done });
    fill(this.#words, calls.total ? `${callsInWords(calls)}. You can go on meanwhile.` : "The second reader is starting…");
  }

  #finish({ summary }) {
    if (this.isWatched) return void this.#review.reload();
    const show = button("Show its answers", () => this.#review.reload(), { class: "slight" });
    this.#end(summary.questions?.[this.#review.question] ?? summary, show);
  }

  #end({ second_reader: { answered = 0, failed = 0 } = {} }, action) {
    Object.assign(this.#progress, { max: answered + failed || 1, value: answered });
    const failures = failed > 0 && [", and ", html("a", { href: this.#review.link({ view: "reader" }) }, `failed on ${failed.toLocaleString("en")}`)];
    fill(this.#words, `The second reader has answered ${counted(answered, "row")}`, failures, ". ", action);
  }
}
