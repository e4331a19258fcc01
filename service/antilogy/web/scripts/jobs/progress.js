import { html } from "../dom.js";
import { callsInWords } from "../reader/server.js";
import { counted, duration, number, percent } from "../wording.js";

const REMEMBERED_STEPS = 40;

export class ProgressBar {
  #bar = html("progress", { "aria-label": "Progress" });
  #words = html("span", {});
  #steps = [];
  element = html("div", { class: "toolbar progress" }, this.#bar, this.#words);

  /** The job is null while the server is away. */
  update(job) {
    if (!job) return this.#wait("The server is not answering. Still trying");
    if (job.second_reading) return this.#wait(callsInWords(job.second_reading));
    if (job.waiting) return this.#wait(job.waiting, "");
    if (job.status === "queued") return this.#wait("Waiting for a worker");
    const { done, total, number: round = 0 } = job.round ?? job.progress;
    if (done === total) return this.#wait("Summing up");
    if (total === 1) return this.#wait("Reading");
    Object.assign(this.#bar, { max: total, value: done });
    const left = this.#secondsLeft(round, done, total);
    const words = round
      ? `Step ${round + 1}: ${percent(done / total)}`
      : `${number(done)} of ${counted(total, "row")}`;
    const time = left ? `, about ${duration(left)} left${round ? " in this step" : ""}` : "";
    this.#words.textContent = words + time;
  }

  /** From the latest changes alone, since other jobs come and go. */
  #secondsLeft(round, done, total) {
    const steps = this.#steps.filter((step) => step.round === round).slice(-REMEMBERED_STEPS);
    if (done > (steps.at(-1)?.done ?? 0)) steps.push({ round, done, time: performance.now() / 1000 });
    this.#steps = steps;
    const [first, last] = [steps[0], steps.at(-1)];
    return steps.length > 1 && ((total - done) * (last.time - first.time)) / (last.done - first.done);
  }

  #wait(words, ending = "…") {
    this.#bar.removeAttribute("value");
    this.#words.textContent = words + ending;
  }
}
