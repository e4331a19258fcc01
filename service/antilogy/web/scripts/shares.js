import { html, svg } from "./dom.js";
import { capitalised, number, percent } from "./wording.js";

export const CAMPS = ["for", "against", "neutral"];

/** A bar for each `{ name, share }`, with its `count` if it has one. */
export function shares(label, rows) {
  return html("table", { class: "shares", "aria-label": label }, rows.map(row));
}

function row({ name, share, count }) {
  return html(
    "tr",
    { class: name },
    html("th", { scope: "row" }, capitalised(name)),
    count !== undefined && html("td", {}, html("b", {}, number(count))),
    html("td", {}, percent(share)),
    html("td", { "aria-hidden": true }, bar([{ from: 0, to: share }])),
  );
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
