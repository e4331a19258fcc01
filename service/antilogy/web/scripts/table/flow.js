import { fill } from "../dom.js";
import { offerSamples, onSubmit } from "../forms.js";
import { Outcome } from "../outcome.js";
import { recall, remember } from "../session.js";
import { acceptDrops } from "./dropping.js";
import { finished, submit } from "./job.js";
import { ProgressBar } from "./progress.js";
import { pointToField, readingOptions } from "./reading.js";
import { announcement, campsResult } from "./result.js";
import { SAMPLES } from "./samples.js";

export function startTable(panel) {
  const form = panel.querySelector("form");
  const view = new TableView(form, new Outcome(panel));
  offerSamples(panel, SAMPLES);
  acceptDrops(panel, form.elements);
  onSubmit(form, () => view.upload());
  view.resume();
}

class TableView {
  #form;
  #outcome;
  #progress = new ProgressBar(() => this.#cancel());

  constructor(form, outcome) {
    this.#form = form;
    this.#outcome = outcome;
  }

  upload() {
    const { file, context } = Object.fromEntries(new FormData(this.#form));
    const options = { context, ...readingOptions(this.#form) };
    this.#watch(`Uploading ${file.name}…`, async (signal) => {
      const { id } = await submit(file, options, signal).catch((error) => this.#refused(error));
      return { id, context, name: file.name };
    });
    this.#outcome.reveal();
  }

  /** A large table takes long enough for the page to be reloaded meanwhile. */
  resume() {
    const upload = recall("upload");
    if (upload) this.#watch(`Returning to ${upload.name}…`, async () => upload);
  }

  #watch(waiting, begin) {
    this.#outcome.result.hidden = true;
    this.#outcome.run({
      waiting,
      load: (signal) => this.#load(begin, signal),
      show: (found) => {
        fill(this.#outcome.result, campsResult(found));
        return announcement(found);
      },
    });
  }

  async #load(begin, signal) {
    // The signal fires however the run ends: with a result, an error, a cancel or a newer run.
    signal.addEventListener("abort", () => {
      this.#progress.hide();
      remember("upload", null);
    });
    this.#progress.show();
    const upload = await begin(signal);
    remember("upload", upload);
    this.#outcome.say(`Sorting ${upload.name}…`);
    const job = await finished(upload.id, signal, (each) => this.#progress.update(each));
    return { upload, job };
  }

  #cancel() {
    this.#outcome.stop("Cancelled.");
    this.#form.querySelector(".primary").focus();
  }

  #refused(error) {
    if (error.status === 422) pointToField(this.#form, error);
    throw error;
  }
}
