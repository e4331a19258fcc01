import { aside, button, html, quotation } from "../dom.js";
import { CAMPS } from "../shares.js";
import { capitalised, counted, rowName } from "../wording.js";

export const REASONS = { no_side: "On topic, but no side", off_topic: "Off topic", no_answer: "Not an answer" };

export function campQuotes(name, parts) {
  const { count, representatives } = parts.review.summary.camps[name];
  const all = html("a", { href: parts.review.link({ view: "rows", camp: name }) }, counted(count, "statement"));
  return html(
    "div",
    { class: `stack camp ${name}` },
    html("h4", {}, `${capitalised(name)} `, html("small", {}, all)),
    representatives.map((each) => quote(each, name, parts)),
    count === 0 && aside("No statement is in this camp."),
  );
}

function quote({ index, text, count, reason, moved }, camp, { review, bar }) {
  const linked = (words) =>
    review.summary.untraced ? words : html("a", { href: review.link({ view: "rows", representative: index }) }, words);
  if (reason === "no_answer") return aside("This includes ", linked(counted(count, "non-answer")), ".");
  const facts = [reason === "off_topic" && REASONS[reason], rowName(index)].filter(Boolean);
  const move = (to) => button(capitalised(to), () => bar.correct(index, () => ({ camp: to })));
  const standing = ["Stands for ", linked(counted(count, "statement")), moved && " that you moved here"];
  const moves = html("div", { class: "actions" }, CAMPS.filter((each) => each !== camp).map(move));
  const correction = html("details", { class: "correction" }, html("summary", {}, "Correct its camp"), moves);
  return quotation("", text, [standing, facts.map((each) => ` · ${each}`)], correction);
}
