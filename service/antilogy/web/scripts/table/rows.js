import { aside, html } from "../dom.js";
import { counted, number } from "../wording.js";

const MOST_REPEATED = 5;
const QUOTED_CHARACTERS = 120;

/** Counted from 1, like `duplicate_of_row` in the CSV. */
export const rowName = (index) => `Row ${number(index + 1)}`;

export function duplicates({ duplicates: total, repeated }) {
  if (!total) return aside("No statement repeats another.");
  const line = ({ index, text, count }) =>
    `${rowName(index)} occurs ${number(count)} times. “${opening(text)}”`;
  return [
    html("p", {}, `The counts include ${counted(total, "exact or near duplicate")}.`),
    list(repeated.slice(0, MOST_REPEATED).map(line)),
  ];
}

function opening(text) {
  const characters = [...text];
  const rest = characters.length > QUOTED_CHARACTERS ? "…" : "";
  return characters.slice(0, QUOTED_CHARACTERS).join("") + rest;
}

export function failures(first, total) {
  if (total === 0) return aside("Every row was sorted.");
  return [
    html("p", {}, `The counts leave out ${counted(total, "row")}.`),
    list(first.map(({ index, error }) => `${rowName(index)}: ${error.detail}`), total),
  ];
}

function list(lines, total = lines.length) {
  const more = total - lines.length;
  return [
    html("ul", { class: "rows" }, lines.map((line) => html("li", {}, line))),
    more > 0 && aside(`The download marks these and ${number(more)} more.`),
  ];
}
