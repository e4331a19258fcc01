import { Corrections } from "../corrections.js";
import { aside, fill, html, labelled } from "../dom.js";
import { onSubmit } from "../forms.js";
import { attempting, problemArea } from "../notices.js";
import { UndoBar } from "../undo.js";
import { counted, number, percent, rowName } from "../wording.js";
import { EXCLUDE, Sheet } from "./sheet.js";

const USUAL_SIZE = 100;
const LARGEST = 10_000;

const isLabel = (correction) => Boolean(correction?.camp || correction?.themes || correction?.excluded);

/** Shows one sampled row at a time. The counts would give away the model's answer, so they wait. */
export function auditView(bench, { review, hideCounts, signal }) {
  const [card, problem] = [html("div", { class: "card stack audit" }), problemArea()];
  let [items, labels, isWhole] = [[], {}, false];
  const current = () => items.find((item) => !labels[item.index]);
  const corrections = new Corrections((index) => review.path(`rows/${index}`, { blind: true }), received);
  const { choices, picker, hint, estimated, advice, describe } = bench.audit(review);
  const state = ({ index, correction }) =>
    `${rowName(index)} ${correction?.excluded ? "is left out" : isLabel(correction) ? describe(correction) : "has no label"}.`;
  const bar = new UndoBar(corrections, { name: rowName, state }, signal);
  const heading = html("div", { class: "toolbar" });
  const actions = [...choices, EXCLUDE].map((choice) => ({ ...choice, run: (row) => label(row, choice.change(row)) }));
  const sheet = new Sheet({ heading, actions, picker, hint: aside(hint, " Leave out what should not count at all.") }, signal);

  function draw() {
    const item = current();
    hideCounts(Boolean(item));
    if (!item) return fill(card, items.length ? finished(items.length, isWhole, load) : introduction(estimated, advice, load));
    fill(heading, progress(items.indexOf(item), items.length));
    sheet.show(item);
    if (sheet.element.isConnected) return;
    fill(card, sheet.element);
    sheet.enter();
  }

  function load(count) {
    return attempting(problem, async () => {
      ({ items, labels } = await review.ask("POST", "audit", { body: { count }, signal }));
      corrections.note(items.map((item) => ({ ...item, correction: labels[item.index] })));
      isWhole = items.length < count || count === LARGEST;
      review.refresh();
      draw();
    });
  }

  /** A row that someone else has changed may or may not have its audit label. The server knows. */
  function received(row, isSaved) {
    if (signal.aborted) return void review.refresh();
    if (!isSaved) return load(items.length);
    labels[row.index] = isLabel(row.correction) && row.correction;
    if (!current()) review.refresh();
    draw();
  }

  function label({ index }, correction) {
    const teach = review.teaches && Boolean(correction.camp);
    return bar.correct(index, () => ({ ...correction, teach }));
  }

  signal.addEventListener("abort", () => review.refresh());
  const sampled = review.summary.review?.sampled;
  hideCounts(sampled > 0);
  if (sampled) load(sampled);
  else draw();
  return [card, problem, bar.element];
}

/** What an audit has shown, or where to make one. `estimates` draws the former, if there is any. */
export function certainty(review, estimates) {
  const { review: done, agreement } = review.summary;
  const section = (title, ...content) => html("div", { class: "stack ruled audited" }, html("h4", {}, title), content);
  if (done?.unread === 0) return section("Every row was checked", aside("These counts are exact, and need no estimate."));
  if (estimates) {
    const agreed = agreement != null && aside(`The result agreed with you on ${percent(agreement)} of them.`);
    return section(`Audited on ${counted(done.audited, "row")}`, estimates, agreed);
  }
  const link = html("a", { href: review.link({ view: "audit" }), "data-focus": "audit" }, "Label a random sample");
  return section("Not audited", aside("The model makes mistakes. ", link, " to see how far to trust these counts."));
}

function progress(place, count) {
  const bar = html("progress", { max: count, value: place, "aria-label": "Rows labelled" });
  return [bar, html("span", {}, `${number(place + 1)} of ${number(count)}`)];
}

function introduction(estimated, advice, load) {
  return [
    html("h3", {}, "How far can you trust the counts?"),
    html(
      "p",
      {},
      `Label a random sample, without seeing the model’s answers. Antilogy then estimates each ${estimated}’s `,
      "share of the whole table with a 95% interval, and the report says so.",
    ),
    aside("100 rows give at most about ±10 points, and 300 about ±6. The better the model, the narrower. ", advice),
    sizeForm("Rows to label", USUAL_SIZE, LARGEST, "Start the audit", load),
  ];
}

function finished(count, isWhole, load) {
  return [
    html("h3", {}, `You have audited ${counted(count, "row")}.`),
    html("p", {}, "The audited shares are with the counts, and in the report."),
    !isWhole && [
      aside("For narrower intervals, label more. Decide by their width, not by whether you like the result."),
      sizeForm("More rows to label", USUAL_SIZE, LARGEST - count, "Extend the audit", (more) => load(count + more)),
    ],
  ];
}

function sizeForm(label, value, max, action, onChosen) {
  const size = html("input", { type: "number", min: 1, max, value, required: true });
  const form = html("form", { class: "launch" }, html("button", { class: "primary" }, action), labelled(label, size));
  onSubmit(form, () => onChosen(size.valueAsNumber));
  return form;
}
