import { fill, html } from "../dom.js";
import { counted, percent } from "../wording.js";
import { gradually, passage } from "./passage.js";
import { omissions, searched } from "./reading.js";

export function showContradictions(body, job) {
  const { results } = job.summary;
  const found = results.length ? `${counted(results.length, "contradiction")}, likeliest first` : "No contradiction was found";
  const caveat = "The model can miss one, or take two different facts for one. Read each pair.";
  fill(body, omissions(job), html("h3", {}, found), html("div", {}, gradually(results, pairCard)), html("div", {}, searched(job, caveat)));
}

function pairCard({ x, y, probability }, place) {
  return html(
    "article",
    { class: "card stack" },
    html("h4", {}, `${place + 1}. `, html("small", {}, `${percent(probability)} likely`)),
    html("div", { class: "halves" }, html("div", { class: "for" }, passage(x)), html("div", { class: "against" }, passage(y))),
  );
}
