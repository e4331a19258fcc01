import { aside, html, titled } from "../dom.js";
import { plain } from "../messages.js";
import { counted, number, rowName, shortened } from "../wording.js";

const MOST_REPEATED = 5;
const QUOTED_CHARACTERS = 120;

export function facts(review) {
  return [
    titled("Duplicates and form letters", duplicates(review.summary)),
    titled("What the counts cover", failures(review), aside("The shares describe this table, not the public.")),
  ];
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
    list(first.map(({ index, error }) => `${rowName(index)}: ${plain(error.detail)}`)),
  ];
}

const list = (lines) => html("ul", { class: "rows" }, lines.map((line) => html("li", {}, line)));
