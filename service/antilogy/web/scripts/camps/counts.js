import { aside, html } from "../dom.js";
import { bar, CAMPS, shares, sharesTable } from "../shares.js";
import { counted, number, percent } from "../wording.js";
import { histogram } from "./histogram.js";

const MARK = 0.007;

export function campCounts(review) {
  const { camps, estimates, review: done } = review.summary;
  const total = CAMPS.reduce((sum, name) => sum + camps[name].count, 0);
  const row = (name) => ({ name, count: camps[name].count, share: camps[name].count / (total || 1) });
  const certainty = done?.unread === 0 ? exact() : estimates ? audited(estimates, done) : unaudited(review);
  return [
    html("h4", {}, counted(total, "statement")),
    shares("Camps", CAMPS.map(row)),
    changes(done),
    html("div", { class: "stack ruled audited" }, certainty),
  ];
}

export function campsChart({ summary }) {
  const index = html("b", { class: "index" }, summary.polarization.toFixed(2));
  return [
    html("h4", {}, "Spread of stances"),
    histogram(summary),
    aside("Polarization is ", index, ", from 0 for a single camp to 1 for two equal and firm ones."),
  ];
}

export function changes(done = {}) {
  const words = { corrected: "corrected", confirmed: "confirmed", excluded: "left out" };
  const parts = Object.entries(words).flatMap(([key, verb]) => (done[key] ? `${verb} ${number(done[key])}` : []));
  return aside(parts.length ? `You ${parts.join(", ")}.` : "You have checked no row yet.");
}

function audited(estimates, { audited: count }) {
  const cells = ({ share, low, high }) => {
    const parts = [{ from: low, to: high, kind: "range" }, { from: share - MARK, to: share + MARK }];
    // Rounded outwards, so that the interval as printed is never narrower than it is.
    const ends = [Math.floor(100 * low + 1e-9), Math.ceil(100 * high - 1e-9)];
    return [html("b", {}, percent(share)), `${ends.join("–")}%`, bar(parts)].map((cell) => html("td", {}, cell));
  };
  return [
    html("h4", {}, `Audited on ${counted(count, "row")}`),
    sharesTable("Audited shares", CAMPS.map((name) => ({ name, ...estimates[name] })), cells),
    aside("What you would find by reading every row, with 95% intervals. Quote these."),
  ];
}

function exact() {
  return [html("h4", {}, "Every row was checked"), aside("These counts are exact, and need no estimate.")];
}

function unaudited(review) {
  const link = html("a", { href: review.link({ view: "audit" }), "data-focus": "audit" }, "Label a random sample");
  return [html("h4", {}, "Not audited"), aside("The model makes mistakes. ", link, " to see how far to trust these counts.")];
}
