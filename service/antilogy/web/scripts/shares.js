import { html, svg } from "./dom.js";
import { capitalised, number, percent } from "./wording.js";

/** A bar for each `{ name, share }`, with its `count` if it has one. */
export function shares(label, rows) {
  return html("table", { class: "shares", "aria-label": label }, rows.map(row));
}

function row({ name, share, count }) {
  const filled = svg("rect", { width: `${100 * share}%`, height: "100%" });
  return html(
    "tr",
    { class: name },
    html("th", { scope: "row" }, capitalised(name)),
    count !== undefined && html("td", {}, html("b", {}, number(count))),
    html("td", {}, percent(share)),
    html("td", { "aria-hidden": true }, svg("svg", { class: "bar" }, filled)),
  );
}
