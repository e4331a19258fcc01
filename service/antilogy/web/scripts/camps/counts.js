import { aside, html } from "../dom.js";
import { bar, CAMPS, shares, sharesTable } from "../shares.js";
import { counted, interval, number, percent } from "../wording.js";
import { certainty } from "../workbench/audit.js";
import { histogram } from "./histogram.js";

const MARK = 0.007;

export function campCounts(review) {
  const { camps, estimates, review: done } = review.summary;
  const total = CAMPS.reduce((sum, name) => sum + camps[name].count, 0);
  const row = (name) => ({ name, count: camps[name].count, share: camps[name].count / (total || 1) });
  return [
    html("h4", {}, counted(total, "statement")),
    shares("Camps", CAMPS.map(row)),
    changes(done),
    certainty(review, estimates && audited(estimates)),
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

function audited(estimates) {
  const cells = ({ share, low, high }) => {
    const parts = [{ from: low, to: high, kind: "range" }, { from: share - MARK, to: share + MARK }];
    return [html("b", {}, percent(share)), interval({ low, high }), bar(parts)].map((cell) => html("td", {}, cell));
  };
  return [
    sharesTable("Audited shares", CAMPS.map((name) => ({ name, ...estimates[name] })), cells),
    aside("What you would find by reading every row, with 95% intervals. Quote these."),
  ];
}
