import { aside, fill, html } from "../dom.js";
import { counted } from "../wording.js";
import { learningCard } from "./learning.js";
import { live } from "./live.js";
import { EXCLUDE, Sheet } from "./sheet.js";

const LABELS_BETWEEN_RECODINGS = 5;
const READ_AHEAD = 10;
const LARGEST_PAGE = 1000;

/** Offers the rows that would teach most, and has the rest coded again after every few labels. */
export function teachView(bench, parts) {
  const { review, bar, signal } = parts;
  const card = html("div", { class: "card stack teach" }, aside("Choosing the rows that would teach most…"));
  const [labelled, skipped] = [new Set(), new Set()];
  let [coming, unlearned] = [[], 0];
  let current, advancing, recoding;
  const { choices, picker, hint } = bench.teach(review);
  const actions = [...choices, EXCLUDE].map((choice) => ({ ...choice, run: (row) => label(row, choice.change) }));
  const heading = live(html("p", { class: "lesson", role: "status" }), parts, () => standing(review));
  const sheet = new Sheet({ heading, actions: [...actions, { key: "s", label: "Skip", run: skip }], picker, hint: aside(hint) }, signal);

  function show(row) {
    current = row;
    if (!row) return fill(card, html("p", {}, "No row is left to teach with."));
    review.note([row]);
    sheet.show(row);
    if (sheet.element.isConnected) return;
    fill(card, sheet.element);
    sheet.enter();
  }

  async function readAhead() {
    const limit = Math.min(READ_AHEAD + skipped.size, LARGEST_PAGE);
    coming = (await review.ask("GET", "rows", { order: "teach", limit, signal })).items;
  }

  async function advance() {
    const next = () => coming.find(({ index }) => !labelled.has(index) && !skipped.has(index));
    try {
      if (!next()) await readAhead();
      show(next());
    } catch (error) {
      bar.warn(error, "The next row could not be read.");
    }
  }

  /** The user goes on meanwhile, and the row on the screen keeps the answer that it showed. */
  function recode() {
    unlearned = 0;
    const learning = review.learn().then(readAhead).catch((error) => bar.warn(error, "The other rows were not coded again."));
    recoding = learning.finally(() => {
      recoding = null;
      recodeIfDue();
    });
  }

  function recodeIfDue() {
    if (unlearned >= (signal.aborted ? 1 : LABELS_BETWEEN_RECODINGS) && !recoding) recode();
  }

  /** The labels are those on the screen when the key was pressed, whatever the row has become since. */
  async function label(row, change) {
    const labels = change(row);
    await bar.correct(row.index, () => labels);
    await advancing;
  }

  function skip({ index }) {
    skipped.add(index);
    return advance();
  }

  /** A row has been saved, by a key or by Try again, or Undo has brought it back. */
  function changed({ detail: row }) {
    if (row.status === "unread") return labelled.delete(row.index) && show(row);
    if (row.index !== current?.index) return;
    labelled.add(row.index);
    unlearned += 1;
    recodeIfDue();
    advancing = advance();
  }

  function restart() {
    coming = [];
    advance();
  }

  review.addEventListener("row", changed, { signal });
  review.addEventListener("recoded", restart, { signal });
  signal.addEventListener("abort", recodeIfDue);
  advance();
  return [card, learningCard(bench, parts, () => (unlearned = 0))];
}

function standing({ summary: { learning }, moved }) {
  if (!learning) return `Accept or change each answer. After every ${LABELS_BETWEEN_RECODINGS}, the other rows are coded again.`;
  const taught = `Learned from ${counted(learning.taught, "row")}.`;
  if (learning.settled) return [html("b", {}, "More labels have stopped helping. "), taught];
  return [taught, moved && ` The last recoding moved ${counted(moved.changed, "row")}.`];
}
