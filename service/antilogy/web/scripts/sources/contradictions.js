import { aside, fill, html } from "../dom.js";
import { warnings } from "../notices.js";
import { counted, number, percent, signed } from "../wording.js";
import { dismissal, FindingList, isDismissed, reviewedFindings } from "./findings.js";
import { passage } from "./passage.js";
import { omissions, searched } from "./reading.js";

const KINDS = { change: "Change", judgement: "Opposite judgements" };
const [LEANS, MOST_STANCES] = [0.2, 50];
const WORDS = {
  name: (index) => `Finding ${number(index + 1)}`,
  state: (row) => `${WORDS.name(row.index)} ${isDismissed(row) ? "is dismissed, and left out of the downloads" : "stands"}.`,
};

export async function showContradictions(body, job, visit) {
  const [heading, list] = [html("h3", {}), new FindingList((row) => pairCard(row, bar))];
  const count = () => {
    const standing = rows.filter((row) => !isDismissed(row)).length;
    const dismissed = standing < rows.length && `, and ${number(rows.length - standing)} dismissed`;
    fill(heading, rows.length ? [counted(standing, "finding"), dismissed] : "No contradiction was found");
  };
  const { rows, bar } = await reviewedFindings(job, visit, WORDS, (row) => {
    list.update(row);
    count();
  });
  const { omitted, sources } = job.summary;
  const cut = omitted > 0 && `These are the likeliest, and ${number(omitted)} more were found. Compare fewer documents at once.`;
  const caveat = "The model can miss one, or take two different facts for one. A sentence that was only reworded is not listed.";
  fill(body, omissions(job), stances(sources), heading, warnings([cut]), list.element, sources.map(unmatched), bar.element, html("div", {}, searched(job, caveat)));
  list.show(rows);
  count();
}

function stances(sources) {
  const card = ({ id, stance, passage: shown }) => {
    const [side, words] = stance > LEANS ? ["for", "For"] : stance < -LEANS ? ["against", "Against"] : ["neutral", "Mixed or neutral"];
    const title = html("h4", {}, `${words} (${signed(stance)}): `, html("bdi", {}, `${id}`));
    return html("div", { class: `stack camp ${side}` }, title, shown && passage(shown));
  };
  const taken = sources.filter((source) => source.stance != null);
  const rest = taken.length > MOST_STANCES && aside(`These are the first ${MOST_STANCES} of ${number(taken.length)}.`);
  const cards = html("div", { class: "thirds" }, taken.slice(0, MOST_STANCES).map(card));
  return taken.length > 0 && html("section", { class: "card stack" }, html("h3", {}, "Where each source stands"), cards, rest);
}

function unmatched({ id, unmatched: listed = [], unmatched_count: count }) {
  const rest = count > listed.length && aside(`These are the first ${number(listed.length)} of ${number(count)}.`);
  const passages = listed.map((found) => passage({ ...found, before: "", after: "" }));
  return count > 0 && html("section", { class: "card stack" }, html("h3", {}, "Only in ", html("bdi", {}, `${id}`)), passages, rest);
}

function pairCard(row, bar) {
  const remark = isDismissed(row) ? "dismissed" : row.probability < 1 && `${percent(row.probability)} likely`;
  const title = html("h4", {}, `${number(row.index + 1)}. ${KINDS[row.kind] ?? "Contradiction"} `, html("small", {}, remark));
  const half = (key, side) => html("div", { class: side }, passage(row[key], { changed: row.differences.map((found) => found[key]) }));
  return [
    html("div", { class: "finding-title" }, title, dismissal(row, bar)),
    !isDismissed(row) && html("div", { class: "halves" }, half("x", "for"), half("y", "against")),
  ];
}
