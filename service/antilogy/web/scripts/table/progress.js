import { counted, number } from "../wording.js";

export class ProgressBar {
  #area = document.getElementById("job");
  #bar = this.#area.querySelector("progress");
  #words = this.#area.querySelector("span");

  constructor(onCancel) {
    this.#area.querySelector("button").addEventListener("click", onCancel);
  }

  show() {
    this.#area.hidden = false;
    this.#wait("Uploading");
  }

  hide() {
    this.#area.hidden = true;
  }

  update(job) {
    if (!job) return this.#wait("The server is not answering. Still trying");
    const { done, total } = job.progress;
    if (job.status === "queued") return this.#wait(`${counted(total, "row")} in the queue`);
    if (done === total) return this.#wait("Summing up");
    Object.assign(this.#bar, { max: total, value: done });
    this.#words.textContent = `${number(done)} of ${counted(total, "row")}`;
  }

  #wait(words) {
    this.#bar.removeAttribute("value");
    this.#words.textContent = `${words}…`;
  }
}
