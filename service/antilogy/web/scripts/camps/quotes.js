import { aside, button, html, quotation } from "../dom.js";
import { capitalised, counted, rowName } from "../wording.js";
import { quoteChoices } from "../workbench/quoting.js";
import { CHOICES, REASONS } from "./choices.js";

export function campQuotes(name, parts) {
  const { count, representatives } = parts.review.summary.camps[name];
  const all = html("a", { href: parts.review.link({ view: "rows", camp: name }) }, counted(count, "statement"));
  return html(
    "div",
    { class: `stack camp ${name}` },
    html("h4", {}, `${capitalised(name)} `, html("small", {}, all)),
    representatives.map((representative) => quote(representative, name, parts)),
    count === 0 && aside("No statement is in this camp."),
  );
}

function quote({ index, text, count, reason, moved, pinned }, camp, { review, bar }) {
  const linked = (words) => html("a", { href: review.link({ view: "rows", representative: index }) }, words);
  if (reason === "no_answer") return aside("This includes ", linked(counted(count, "non-answer")), ".");
  const facts = [reason === "off_topic" && REASONS[reason], rowName(index)].filter(Boolean);
  const isAsShown = (row) => row.camp === camp;
  const move = ({ label, change }) => button(label, () => bar.correct(index, change, { isAsShown }));
  // Of two pins among the same statements, only the first stands for them.
  const standing = count ? ["Stands for ", linked(counted(count, "statement")), moved && " that you moved here"] : "Pinned";
  const moves = html("div", { class: "actions" }, CHOICES.filter(({ holds }) => !holds({ camp, reason })).map(move));
  const correction = html("details", { class: "correction" }, html("summary", {}, "Correct its camp"), moves);
  const caption = [standing, facts.map((fact) => ` · ${fact}`)];
  return quotation("", text, caption, quoteChoices(index, pinned || null, bar), correction);
}
