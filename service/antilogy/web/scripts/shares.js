import { html, svg } from "./dom.js";
import { capitalised, number, percent } from "./wording.js";

export const CAMPS = ["for", "against", "neutral"];

/** A bar for each `{ name, share }`, with its `count` if it has one. */
export function shares(label, rows) {
  return sharesTable(label, rows, ({ share, count }) => [
    count !== undefined && html("td", {}, html("b", {}, number(count))),
    html("td", {}, percent(share)),
    html("td", { "aria-hidden": true }, bar([{ from: 0, to: share }])),
  ]);
}

/** Each row is headed by its `name`, and `cells` gives the rest of it. */
export function sharesTable(label, rows, cells) {
  const line = (row) => html("tr", { class: row.name }, html("th", { scope: "row" }, capitalised(row.name)), cells(row));
  return html("table", { class: "shares", "aria-label": label }, rows.map(line));
}

/** Each part runs `from` one share `to` another. */
export function bar(parts) {
  const rect = ({ from, to, kind }) =>
    svg("rect", { class: kind, x: `${100 * from}%`, width: `${100 * (to - from)}%`, height: "100%" });
  return svg("svg", { class: "bar", "aria-hidden": true }, parts.map(rect));
}

/** The camps end to end, in a bar whose full length stands for `whole`. */
export function campsBar(counts, whole) {
  let to = 0;
  return bar(CAMPS.map((kind) => ({ kind, from: to, to: (to += counts[kind] / (whole || 1)) })));
}

export const campsInWords = (counts) => CAMPS.map((name) => `${number(counts[name])} ${name}`).join(", ");
