// One job's screen: its progress, and then its result.

import { ask, send } from "../api.js";
import { CAMPS_BENCH } from "../camps/bench.js";
import { showDocument } from "../document/view.js";
import { aside, fill, html, refill } from "../dom.js";
import { downloadButton } from "../downloads.js";
import { explained } from "../messages.js";
import { attempting, problemArea, statusLine } from "../notices.js";
import { setTitle, withQuery } from "../router.js";
import { showContradictions } from "../sources/contradictions.js";
import { showEvidence } from "../sources/evidence.js";
import { THEMES_BENCH } from "../themes/bench.js";
import { showWorkbench } from "../workbench/workbench.js";
import { fileName, hasResult, jobActions, jobName, taskName } from "./actions.js";
import { polled } from "./polling.js";
import { ProgressBar } from "./progress.js";

/**
 * Each gets the element to fill, the job and the visit. After a change it calls `visit.refreshJob`,
 * and it may set `visit.fetchResult` to download from a path in its own way.
 */
const RESULTS = {
  polarization: (...place) => showWorkbench(CAMPS_BENCH, ...place),
  themes: (...place) => showWorkbench(THEMES_BENCH, ...place),
  evidence: showEvidence,
  contradictions: showContradictions,
  "argument-structure": showDocument,
};
const TABLES = { CSV: "csv", Excel: "xlsx" };

export function showJob(visit) {
  const [heading, body] = [html("header", { class: "heading" }), html("div", { class: "result" })];
  const [problem, status, progress] = [problemArea(), statusLine(), new ProgressBar()];
  // The one record of the job on this screen. Its parts change it in place.
  const job = {};
  const changed = (now) => {
    if (!now) return void (location.hash = "results");
    const isNew = now.name !== job.name || now.keep !== job.keep || now.finished_at !== job.finished_at || hasResult(now) !== hasResult(job);
    Object.assign(job, now);
    setTitle(jobName(job));
    if (isNew) refill(heading, title(job, jobActions(now, problem, changed)), downloads(job, problem, visit));
  };
  visit.refreshJob = async () => changed(await ask("GET", `jobs/${visit.id}`, { signal: visit.signal }));
  fill(visit.panel, heading, problem, status, body);
  attempting(problem, async () => {
    for await (const now of polled(`jobs/${visit.id}`, visit.signal)) {
      if (now) changed(now);
      if (now && (now.finished_at || hasResult(now))) break;
      if (!body.firstChild) fill(body, waiting(progress));
      progress.update(now);
    }
    fill(body);
    fill(problem);
    if (job.error) throw new Error(explained(job.error));
    if (!hasResult(job)) fill(status, "Cancelled.");
    else await (RESULTS[job.task] ?? withoutScreen)(body, job, visit);
  });
}

function title(job, actions) {
  const read = job.provenance?.tables.length === 1 && job.provenance.tables[0].description;
  return html(
    "div",
    {},
    html("h2", { dir: "auto" }, jobName(job)),
    aside([taskName(job), read?.replace?.(/\.$/, "")].filter(Boolean).join(" · ")),
    html("div", { class: "actions" }, actions),
  );
}

function downloads(job, problem, visit) {
  if (!hasResult(job)) return null;
  const offer = ([label, format]) =>
    downloadButton({
      label,
      problem,
      name: () => fileName(job, `${taskName(job).toLowerCase()}.${format}`),
      async load() {
        const path = withQuery(`jobs/${job.id}/result`, { format, group_by: job.group_by });
        return (await (visit.fetchResult?.(path) ?? send("GET", path))).blob();
      },
    });
  const formats = Object.entries({ ...TABLES, ...(job.task in RESULTS && { Report: "html" }) });
  const group = { class: "actions", role: "group", "aria-label": "Download" };
  return html("div", group, html("span", { class: "aside" }, "Download"), formats.map(offer));
}

function waiting(progress) {
  const note = aside("It goes on if you leave this page, and is listed under Results.");
  return html("div", { class: "card stack" }, progress.element, note);
}

function withoutScreen(body) {
  fill(body, aside("This kind of result has no screen. Download it as a table."));
}
