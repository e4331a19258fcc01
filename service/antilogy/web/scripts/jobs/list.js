import { aside, button, fill, html, refill } from "../dom.js";
import { explained } from "../messages.js";
import { attempting, problemArea, statusLine } from "../notices.js";
import { counted, moment } from "../wording.js";
import { hasResult, jobActions, jobName, taskName } from "./actions.js";
import { polled } from "./polling.js";
import { ProgressBar } from "./progress.js";

const PAGE = 50;
const MOST = 1000;

export function showList({ panel, signal }) {
  const list = html("ul", { class: "jobs" });
  const [problem, status] = [problemArea(), statusLine()];
  const items = new Map();
  let limit = PAGE;
  let watching;
  const more = button("Show older ones", () => watch((limit = Math.min(MOST, 2 * limit))), { hidden: true });
  fill(panel, html("h2", {}, "Your results"), problem, status, list, more);

  function draw({ items: jobs, next_cursor: next }) {
    for (const job of jobs) {
      if (!items.has(job.id)) items.set(job.id, new Item(watch));
      items.get(job.id).update(job);
    }
    const wanted = jobs.map((job) => items.get(job.id).element);
    const isSame = wanted.length === list.children.length && wanted.every((item, place) => item === list.children[place]);
    if (!isSame) fill(list, wanted);
    more.hidden = !next || limit === MOST;
    fill(status, !jobs.length && "There are none yet. Each table or document that you analyse is listed here.");
  }

  /** Until no job is open. */
  function watch() {
    watching?.abort();
    watching = new AbortController();
    const pages = polled(`jobs?limit=${limit}`, AbortSignal.any([signal, watching.signal]));
    attempting(problem, async () => {
      for await (const page of pages) {
        if (page) draw(page);
        else fill(status, "The server is not answering. Still trying…");
        if (page?.items.every((job) => job.finished_at)) return;
      }
    });
  }
  watch();
}

/** Drawn again only when more than its progress has changed, so that a click never misses. */
class Item {
  element = html("li", { class: "card" });
  #progress = new ProgressBar();
  #problem = problemArea();
  #drawn;
  #onChange;

  constructor(onChange) {
    this.#onChange = onChange;
  }

  update(job) {
    if (!job.finished_at) this.#progress.update(job);
    const state = JSON.stringify([job.name, job.keep, job.finished_at, hasResult(job)]);
    if (state === this.#drawn) return;
    this.#drawn = state;
    const facts = [taskName(job), job.column, counted(job.progress.total, "text"), moment(job.created_at)];
    refill(
      this.element,
      html(
        "div",
        {},
        html("a", { href: `#results/${job.id}`, dir: "auto" }, jobName(job)),
        aside([...facts, ending(job)].filter(Boolean).join(" · ")),
      ),
      html("div", { class: "actions" }, jobActions(job, this.#problem, () => this.#onChange())),
      !job.finished_at && this.#progress.element,
      this.#problem,
    );
  }
}

function ending(job) {
  if (job.error) return `Failed: ${explained(job.error)}`;
  return job.status === "cancelled" && "Cancelled";
}
