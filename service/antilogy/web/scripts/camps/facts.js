import { aside, html, titled } from "../dom.js";
import { explained } from "../messages.js";
import { counted, number, rowName, shortened } from "../wording.js";

const MOST_REPEATED = 5;
const QUOTED_CHARACTERS = 120;

export function facts(review) {
  const coverage = [failures(review), trimming(review.summary), aside("The shares describe this table, not the public.")];
  return [
    titled("Duplicates and form letters", duplicates(review.summary)),
    titled("What the counts cover", coverage),
  ];
}

export function trimming({ trimmed }) {
  const words = "Quoted mail, signatures, greetings or links were passed over in";
  return trimmed > 0 && aside(`${words} ${counted(trimmed, "statement")}, so that only the writer’s own words count.`);
}

function duplicates({ duplicates: total, repeated = [] }) {
  if (!total) return aside("No statement repeats another.");
  const line = ({ index, text, count }) =>
    `${rowName(index)} occurs ${number(count)} times. “${shortened(text, QUOTED_CHARACTERS)}”`;
  return [
    html("p", {}, `The counts include ${counted(total, "exact or near duplicate")}.`),
    list(repeated.slice(0, MOST_REPEATED).map(line)),
  ];
}

function failures(review) {
  const { failures: first = [] } = review.summary;
  if (!first.length) return aside("Every row was sorted. Rows count from 1, below the header.");
  const link = html("a", { href: review.link({ view: "rows", status: "failed" }) }, "rows that could not be read");
  return [
    html("p", {}, "They leave out the ", link, "."),
    list(first.map(({ index, error }) => `${rowName(index)}: ${explained(error)}`)),
  ];
}

const list = (lines) => html("ul", { class: "rows" }, lines.map((line) => html("li", {}, line)));
