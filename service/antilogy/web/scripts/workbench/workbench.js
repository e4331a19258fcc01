// The frame that camps and themes share: counts at the side, and one of several views.

import { aside, bringIntoView, fill, html, labelled, on, refill, select } from "../dom.js";
import { credit, problemArea, showProblem, warnings } from "../notices.js";
import { teachingChoice } from "../teaching.js";
import { UndoBar } from "../undo.js";
import { counted, rowName } from "../wording.js";
import { Review } from "./review.js";
import { rowsView } from "./rows.js";

const HIDDEN_COUNTS = "The counts are hidden while you label, since they would give away the model’s answers.";

/**
 * `bench` has what differs: `counts` and `chart` draw the side, `views` lists those beyond the rows,
 * and `filters`, `actions` and `row` serve the rows. A view gets
 * `{ review, bar, hideCounts, params, signal }`.
 */
export async function showWorkbench(bench, body, job, visit) {
  const question = Number(visit.params.question ?? 0);
  const review = new Review(job, question, visit);
  if (question !== 0 && !job.summary.questions?.[question]) throw new Error("This result has no such question.");
  const [counts, chart] = ["counts", "chart"].map((name) => html("div", { class: `card stack ${name}` }));
  const [tabs, view] = [html("nav", { class: "tabs", "aria-label": "Views" }), html("div", { class: "view" })];
  const state = (row) => `${rowName(row.index)} ${row.status === "excluded" ? "is left out" : bench.describe(row)}.`;
  const [stale, bar] = [problemArea(), new UndoBar(review, { name: rowName, state }, visit.signal)];
  const { overview, ...later } = bench.views;
  const views = { overview, rows: (parts) => rowsView(bench, parts), ...later };
  let areCountsHidden = false;
  const drawSide = () => {
    refill(stale);
    refill(counts, areCountsHidden ? aside(HIDDEN_COUNTS) : bench.counts(review));
    refill(chart, !areCountsHidden && bench.chart(review), credit(job.model));
  };
  const hideCounts = (isHidden) => {
    areCountsHidden = isHidden;
    drawSide();
  };
  on(review, "summary", drawSide);
  on(review, "trouble", ({ detail }) => showProblem(stale, detail, "The counts may be out of date."));

  let leaving;
  const open = (params) => {
    const name = Object.hasOwn(views, params.view) ? params.view : "overview";
    leaving?.abort();
    leaving = new AbortController();
    refill(tabs, Object.keys(views).map((other) => tab(review, other, other === name)));
    bar.element.hidden = name === "audit"; // It has a bar of its own, which tells less.
    review.forget();
    hideCounts(false);
    const signal = AbortSignal.any([visit.signal, leaving.signal]);
    fill(view, views[name]({ review, bar, hideCounts, params, signal }));
  };
  visit.onParams = (params) => {
    if (Number(params.question ?? 0) !== question) return false;
    open(params);
    bringIntoView(tabs);
    return true;
  };

  const teaching = review.context && teachingChoice((isOn) => (review.teaches = isOn));
  fill(
    body,
    subject(review),
    warnings([...review.summary.warnings, truncation(review.summary)]),
    stale,
    html(
      "div",
      { class: "workbench" },
      html("aside", { "aria-label": "Counts" }, counts, chart, html("div", { class: "teaching" }, teaching)),
      html("div", { class: "desk" }, tabs, view, bar.element),
    ),
  );
  open(visit.params);
}

function tab(review, name, isChosen) {
  const words = { overview: "Overview", rows: "Read the rows", audit: "Audit" }[name];
  const href = review.link({ view: name === "overview" ? null : name });
  return html("a", { href, "aria-current": isChosen && "page", "data-focus": name }, words);
}

function subject({ job, question, context }) {
  const columns = job.provenance?.questions ?? [];
  const choice = on(select({}, [...columns.entries()], question), "change", () => {
    location.hash = `results/${job.id}?question=${choice.value}`;
  });
  const proposal = context && html("h3", { dir: "auto" }, context);
  return html("div", { class: "subject" }, columns.length > 0 && labelled("Question", choice), proposal);
}

function truncation({ shortened }) {
  return shortened > 0 && `The text of ${counted(shortened, "row")} was too long, and was shortened.`;
}
