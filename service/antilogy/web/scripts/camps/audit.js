import { Corrections } from "../corrections.js";
import { aside, button, fill, html, labelled, refill } from "../dom.js";
import { onSubmit } from "../forms.js";
import { attempting, problemArea } from "../notices.js";
import { isPlainKey } from "../roving.js";
import { CAMPS } from "../shares.js";
import { UndoBar } from "../undo.js";
import { capitalised, counted, number, rowName } from "../wording.js";

const USUAL_SIZE = 100;
const LARGEST = 10_000;
const LABELS = [
  ...CAMPS.map((camp) => ({ key: camp[0], words: capitalised(camp), correction: { camp } })),
  { key: "x", words: "Leave out", correction: { excluded: true } },
];

const WORDS = {
  name: rowName,
  state: ({ index, correction }) =>
    `${rowName(index)} ${correction?.camp ? `is ${correction.camp}` : correction?.excluded ? "is left out" : "has no label"}.`,
};

/** Shows one sampled row at a time. The counts would give away the model's answer, so they wait. */
export function auditView({ review, hideCounts, signal }) {
  const [card, problem] = [html("div", { class: "card stack audit", tabindex: -1 }), problemArea()];
  let [items, labels, isWhole, isSaving] = [[], {}, false, false];
  const current = () => items.find((item) => !labels[item.index]);
  const corrections = new Corrections((index) => review.path(`rows/${index}`, { blind: true }), received);
  const bar = new UndoBar(corrections, WORDS, signal);

  function draw() {
    const item = current();
    hideCounts(Boolean(item));
    if (item) refill(card, question(item, items.indexOf(item), items.length, label));
    else fill(card, items.length ? finished(items.length, isWhole, load) : introduction(load));
  }

  function load(count) {
    return attempting(problem, async () => {
      ({ items, labels } = await review.ask("POST", "audit", { body: { count }, signal }));
      corrections.note(items.map((item) => ({ ...item, correction: labels[item.index] })));
      isWhole = items.length < count || count === LARGEST;
      review.refresh();
      draw();
      card.focus({ preventScroll: true });
    });
  }

  /** A row that someone else has changed may or may not have its audit label. The server knows. */
  function received(row, isSaved) {
    if (signal.aborted) return void review.refresh();
    if (!isSaved) return load(items.length);
    labels[row.index] = (row.correction?.camp || row.correction?.excluded) && row.correction;
    if (!current()) review.refresh();
    draw();
  }

  /** The next row waits for the save, or a failure would put the wrong text under the next key. */
  async function label(correction) {
    if (isSaving || !current()) return;
    card.ariaBusy = isSaving = true;
    const teach = review.teaches && Boolean(correction.camp);
    await bar.correct(current().index, () => ({ ...correction, teach }));
    card.ariaBusy = isSaving = false;
  }

  const pressed = (event) => {
    const chosen = LABELS.find(({ key }) => key === event.key.toLowerCase());
    if (chosen && !event.repeat && isPlainKey(event)) label(chosen.correction);
  };
  signal.addEventListener("abort", () => review.refresh());
  addEventListener("keydown", pressed, { signal });
  const sampled = review.summary.review?.sampled;
  hideCounts(sampled > 0);
  if (sampled) load(sampled);
  else draw();
  return [problem, card, bar.element];
}

function introduction(load) {
  return [
    html("h3", {}, "How far can you trust the counts?"),
    html(
      "p",
      {},
      "Label a random sample, without seeing the model’s answers. Antilogy then estimates each camp’s ",
      "share of the whole table with a 95% interval, and the report says so.",
    ),
    aside("100 rows give at most about ±10 points, and 300 about ±6. The better the model, the narrower."),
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

function question({ text }, place, count, label) {
  const choice = ({ key, words, correction }) =>
    button([`${words} `, html("kbd", { "aria-hidden": true }, key.toUpperCase())], () => label(correction), {
      class: correction.camp,
      "data-focus": key,
    });
  return [
    html(
      "div",
      { class: "toolbar" },
      html("progress", { max: count, value: place, "aria-label": "Rows labelled" }),
      html("span", {}, `${number(place + 1)} of ${number(count)}`),
    ),
    html("div", { class: "actions", role: "group", "aria-label": "Its camp" }, LABELS.map(choice)),
    html("blockquote", { dir: "auto", role: "status" }, text),
    aside("Neutral is for anything that takes no side, or is off topic. Leave out what should not count at all."),
  ];
}
