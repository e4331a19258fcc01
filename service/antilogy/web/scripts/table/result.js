import { send } from "../api.js";
import { corrector } from "../corrections.js";
import { aside, html, titled } from "../dom.js";
import { downloadButton } from "../downloads.js";
import { credit, warnings } from "../notices.js";
import { shares } from "../shares.js";
import { capitalised, counted, number } from "../wording.js";
import { histogram } from "./histogram.js";
import { duplicates, failures, rowName } from "./rows.js";

const CAMPS = ["for", "against", "neutral"];
const REASONS = { no_side: "On topic, but no side", off_topic: "Off topic" };

export function campsResult({ upload, job }) {
  const { summary } = job;
  return [
    heading(upload, job),
    warnings([...summary.warnings, truncation(summary.shortened)]),
    html(
      "div",
      { class: "thirds ruled" },
      titled("Camps", campShares(summary.camps), addressed(summary)),
      titled("Polarization index", polarization(summary.polarization)),
      titled("Spread of stances", histogram(summary.histogram ?? [])),
    ),
    html("div", { class: "thirds" }, CAMPS.map((name) => camp(name, job, upload.context))),
    html(
      "div",
      { class: "halves ruled" },
      titled("Duplicates and form letters", duplicates(summary)),
      titled("Rows that failed", failures(summary.failures ?? [], job.progress.failed)),
    ),
    html(
      "div",
      {},
      aside("Rows count from 1, below the header. The shares describe this table, not the public."),
      credit(job.model),
    ),
  ];
}

export function announcement({ job: { summary, progress } }) {
  const counts = CAMPS.map((name) => `${number(summary.camps[name].count)} ${name}`);
  if (progress.failed) counts.push(`${number(progress.failed)} failed`);
  return `Sorted ${counted(progress.total, "row")}: ${counts.join(", ")}.`;
}

function heading({ id, name, context }, { progress, provenance }) {
  const problem = html("div", { class: "problem", role: "alert" });
  const download = downloadButton({
    label: "Download every row (CSV)",
    name: `${name.replace(/\.[^.]*$/, "")}.camps.csv`,
    load: async () => (await send("GET", `jobs/${id}/result?format=csv`)).blob(),
    problem,
  });
  // A job from before an upgrade has no provenance.
  const read = provenance?.tables[0]?.description;
  const source = aside(read ?? `${counted(progress.total, "row")} from ${name}`);
  const title = html("div", {}, html("h3", { dir: "auto" }, context), source);
  return html("div", {}, html("div", { class: "heading" }, title, download), problem);
}

function truncation(count) {
  return count > 0 && `The text of ${counted(count, "row")} was too long, and was shortened.`;
}

function campShares(camps) {
  const total = CAMPS.reduce((sum, name) => sum + camps[name].count, 0) || 1;
  const row = (name) => ({ name, count: camps[name].count, share: camps[name].count / total });
  return shares("Camps", CAMPS.map(row));
}

function addressed({ addressed: count }) {
  return count != null && aside(`${counted(count, "statement")} on this subject.`);
}

function polarization(index) {
  return [
    html("p", { class: "index" }, index.toFixed(2)),
    aside("From 0, where there is only one camp, to 1, where two equal camps are firmly opposed."),
  ];
}

function camp(name, { summary, model }, context) {
  const { count, representatives } = summary.camps[name];
  return html(
    "div",
    { class: `stack camp ${name}` },
    html("h4", {}, `${capitalised(name)} `, html("small", {}, counted(count, "statement"))),
    representatives.map((each) => quote(each, model, context)),
    count === 0 && aside("No statement is in this camp."),
  );
}

function quote({ index, text, count, reason }, model, context) {
  if (reason === "no_answer") return aside(`This includes ${counted(count, "non-answer")}.`);
  const facts = [`Stands for ${counted(count, "statement")}`, REASONS[reason], rowName(index)];
  const example = (label) => ({ context, text, camp: label });
  return html(
    "figure",
    { class: "quote" },
    html("blockquote", { dir: "auto" }, text),
    html("figcaption", {}, facts.filter(Boolean).join(" · ")),
    corrector({ title: "Correct its camp", labels: CAMPS, model, example }),
  );
}
