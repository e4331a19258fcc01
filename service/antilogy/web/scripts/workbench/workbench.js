// The frame that camps and themes share: counts at the side, and one of several views.

import { aside, bringIntoView, fill, html, on, refill } from "../dom.js";
import { credit, warnings } from "../notices.js";
import { ReadingLine } from "../reader/following.js";
import { secondReader } from "../reader/server.js";
import { readerView } from "../reader/view.js";
import { teachingChoice } from "../teaching.js";
import { UndoBar } from "../undo.js";
import { counted, rowName } from "../wording.js";
import { auditView } from "./audit.js";
import { subject } from "./questions.js";
import { Review } from "./review.js";
import { rowsView } from "./rows.js";
import { teachView } from "./teach.js";

const HIDDEN_COUNTS = "The counts are hidden while you label, since they would give away the model’s answers.";
const TABS = { overview: "Overview", rows: "Read the rows", teach: "Teach", audit: "Audit", groups: "Groups", reader: "Second reader" };
const UNDONE = {
  edit: "The theme is as it was.",
  add: "The theme that you added is gone.",
  split: "The theme is whole again.",
  learn: "What was learned applies again.",
};

/**
 * `bench` has what differs: `counts` and `chart` draw the side, `overview` and perhaps `groups` are views,
 * `filters`, `actions` and `row` serve the rows, and `teach` and `audit` say how one row is labelled.
 * A view gets `{ review, bar, hideCounts, params, signal }`.
 */
export async function showWorkbench(bench, body, job, visit) {
  const question = Number(visit.params.question ?? 0);
  if (question !== 0 && !job.summary.questions?.[question]) throw new Error("This result has no such question.");
  const reader = await secondReader(visit.signal);
  visit.signal.throwIfAborted();
  const review = new Review(job, question, visit);
  const bar = undoBar(bench, review, visit.signal);
  const [side, views] = [sideOf(bench, review), viewsOf(bench, review, reader)];
  const reading = new ReadingLine(review, bar, visit.signal);
  const [about, view] = [html("div", { class: "subject stack" }), html("div", { class: "view" })];
  const tabs = html("nav", { class: "tabs", "aria-label": "Views" });
  const frame = html("div", { class: "workbench" }, side.element, html("div", { class: "desk" }, tabs, view, bar.element));

  let leaving;
  const open = (params) => {
    const name = Object.hasOwn(views, params.view) ? params.view : "overview";
    leaving?.abort();
    leaving = new AbortController();
    frame.dataset.view = name;
    refill(about, subject(review, params.view));
    refill(tabs, Object.keys(views).map((other) => tab(review, other, other === name)));
    bar.element.hidden = name === "audit"; // It has a bar of its own, which tells less.
    reading.isWatched = name === "reader";
    review.forget();
    side.hideCounts(false);
    const signal = AbortSignal.any([visit.signal, leaving.signal]);
    fill(view, views[name]({ review, bar, hideCounts: side.hideCounts, params, signal }));
  };
  visit.onParams = (params, isReturn) => {
    if (Number(params.question ?? 0) !== question) return false;
    open(params);
    if (!isReturn) bringIntoView(tabs);
    return true;
  };
  fill(body, about, warnings([...review.summary.warnings, truncation(review.summary)]), reading.element, frame);
  open(visit.params);
}

function undoBar(bench, review, signal) {
  const state = (row) => `${rowName(row.index)} ${row.status === "excluded" ? "is left out" : bench.describe(row, review)}.`;
  const undone = (step) => UNDONE[step.undone] ?? step.rows.map(state).join(" ");
  const bar = new UndoBar(review, { name: rowName, state, undone }, signal);
  on(review, "trouble", ({ detail }) => bar.warn(detail, "The counts may be out of date."));
  return bar;
}

function sideOf(bench, review) {
  const [counts, chart] = ["counts", "chart"].map((name) => html("div", { class: `card stack ${name}` }));
  const teaching = review.context && teachingChoice((isOn) => (review.teaches = isOn));
  let areHidden = false;
  const draw = () => {
    refill(counts, areHidden ? aside(HIDDEN_COUNTS) : bench.counts(review));
    refill(chart, !areHidden && bench.chart(review), credit(review.job.model));
  };
  on(review, "summary", draw);
  return {
    element: html("aside", { "aria-label": "Counts" }, counts, chart, html("div", { class: "teaching" }, teaching)),
    hideCounts(isHidden) {
      areHidden = isHidden;
      draw();
    },
  };
}

function viewsOf(bench, { job, summary }, reader) {
  return {
    overview: bench.overview,
    rows: (parts) => rowsView(bench, parts),
    teach: (parts) => teachView(bench, parts),
    audit: (parts) => auditView(bench, parts),
    ...(bench.groups && job.columns?.length > 1 && { groups: bench.groups }),
    ...((reader || summary.second_reader) && { reader: (parts) => readerView(reader, parts) }),
  };
}

function tab(review, name, isChosen) {
  const href = review.link({ view: name === "overview" ? null : name });
  return html("a", { href, "aria-current": isChosen && "page", "data-focus": name }, TABS[name]);
}

function truncation({ shortened }) {
  return shortened > 0 && `The text of ${counted(shortened, "row")} was too long, and was shortened.`;
}
