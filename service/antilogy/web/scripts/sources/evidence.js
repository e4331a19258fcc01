import { aside, bringIntoView, button, fill, html, on, refill, select } from "../dom.js";
import { counted, number, percent } from "../wording.js";
import { dismissal, FindingList, isDismissed, reviewedFindings } from "./findings.js";
import { marked, passage } from "./passage.js";
import { omissions, searched } from "./reading.js";

const VERDICTS = {
  supported: { words: "Supported", side: "for", sign: "✓" },
  contradicted: { words: "Contradicted", side: "against", sign: "✗" },
  disputed: { words: "Disputed", side: "disputed", sign: "±" },
  unsettled: { words: "Unsettled", side: "neutral", sign: "?" },
  not_addressed: { words: "Not addressed", side: "neutral", sign: "–" },
};
const STANDINGS = { ...VERDICTS, dismissed: { words: "Dismissed", side: "neutral", sign: "" } };
const standingOf = (row) => (isDismissed(row) ? "dismissed" : row.verdict);
const WORDS = {
  name: (index) => `Claim ${number(index + 1)}`,
  state: (row) => `${WORDS.name(row.index)} is now ${STANDINGS[standingOf(row)].words.toLowerCase()}.`,
};

export async function showEvidence(body, job, visit) {
  const { draft } = job.summary;
  const tally = html("div", { class: "actions choices", role: "group", "aria-label": "Verdicts" });
  const text = html("div", { class: "card draft", role: "group", "aria-label": "The draft" });
  const list = new FindingList((row) => claimCard(row, bar));
  let chosen = ""; // A verdict, a claim's index, or nothing for all.
  const matching = (choice) => rows.filter((row) => ["", row.index, standingOf(row)].includes(choice));
  const choose = (choice) => {
    chosen = choice;
    list.show(matching(choice));
    drawChoices();
    if (typeof choice === "number") bringIntoView(list.element);
  };
  const drawChoices = () => {
    const state = (choice) => ({ "aria-pressed": `${choice === chosen}`, "data-focus": `choice-${choice}` });
    const verdictButton = ([choice, { words, side }]) =>
      matching(choice).length > 0 &&
      button(`${words}: ${number(matching(choice).length)}`, () => choose(choice), { class: side, ...state(choice) });
    refill(tally, Object.entries({ "": { words: "All claims" }, ...STANDINGS }).map(verdictButton));
    if (draft) refill(text, marked(draft, rows, (words, row) => claimMark(words, row, state(row.index), choose)));
  };
  const { rows, bar } = await reviewedFindings(job, visit, WORDS, (row) => {
    list.update(row);
    drawChoices();
  });
  const claims = draft ? html("div", { class: "halves drafted" }, text, list.element) : list.element;
  const caveat = "A verdict describes them, and not the truth. Read the passages before you rely on it.";
  fill(body, omissions(job), rows.length > 1 && tally, claims, bar.element, html("div", {}, searched(job, caveat)));
  choose("");
}

/** A button would not wrap with the text around it. */
function claimMark(words, row, state, choose) {
  const standing = standingOf(row);
  const { words: verdict, sign } = STANDINGS[standing];
  const attributes = { class: standing, role: "button", tabindex: 0, title: verdict, ...state };
  const mark = html("mark", attributes, words, html("sup", { "aria-label": verdict }, sign));
  on(mark, "keydown", (event) => {
    if (![" ", "Enter"].includes(event.key)) return;
    event.preventDefault();
    choose(row.index);
  });
  return on(mark, "click", () => choose(row.index));
}

function claimCard(row, bar) {
  const { words, side } = STANDINGS[standingOf(row)];
  const correct = (change) => bar.correct(row.index, ({ correction }) => ({ ...correction, ...change(correction ?? {}) }));
  const own = [["", "From the passages"], ...Object.entries(VERDICTS).map(([verdict, named]) => [verdict, named.words])];
  const verdict = select({ "aria-label": "Verdict", "data-focus": "verdict" }, own, row.correction?.verdict);
  on(verdict, "change", () => correct(() => ({ verdict: verdict.value || null })));
  const controls = html("div", { class: "actions" }, !isDismissed(row) && verdict, dismissal(row, bar));
  return [
    html("div", { class: "finding-title" }, html("p", { class: `badge ${side}` }, words), controls),
    html("h3", { dir: "auto" }, row.read_as ?? row.claim),
    !isDismissed(row) && passages(row, correct),
  ];
}

function passages({ supporting, contradicting, related, correction }, correct) {
  const quoted = (found) => {
    const dismiss = () => correct(({ dismissed = [] }) => ({ dismissed: [...dismissed, found.id] }));
    const beneath = button("Dismiss this passage", dismiss, { class: "slight", "data-focus": "verdict" });
    return passage(found, { remark: remarkOn(found), beneath });
  };
  const column = (side, title, found) =>
    found.length > 0 &&
    html("div", { class: `stack camp ${side}` }, html("h4", {}, title, found[0].together && ", when read together"), found.map(quoted));
  const proofs = [column("for", "Supporting", supporting), column("against", "Contradicting", contradicting)];
  const restore = () => correct(() => ({ dismissed: null }));
  return [
    proofs.some(Boolean)
      ? html("div", { class: "halves" }, proofs)
      : column("neutral", "Related, but no proof either way", related) || aside("No passage bears on it."),
    correction?.dismissed &&
      button(`Restore ${counted(correction.dismissed.length, "passage")}`, restore, { class: "slight", "data-focus": "verdict" }),
  ];
}

function remarkOn({ probability, stance }) {
  if (probability !== undefined) return `${percent(probability)} likely`;
  return Math.abs(stance) > 0.5 && `leans ${stance > 0 ? "for" : "against"}`;
}
