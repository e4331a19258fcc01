import { aside, html, svg, titled } from "../dom.js";
import { credit, warnings } from "../notices.js";
import { shares } from "../shares.js";
import { capitalised, percent, shortened, signed } from "../wording.js";
import { angleFigure } from "./angle.js";
import { corrector } from "./correction.js";

const MEANINGS = {
  opposed: "In this context, the two statements disagree.",
  aligned: "In this context, the two statements are on the same side.",
  unrelated: "In this context, the two statements neither agree nor disagree.",
};
const TRUNCATED = "The text was longer than the model can read at once, and was shortened.";
const SURE = 0.6;
const LONGEST_QUOTE = 160;

export function pairResult(pair, reply) {
  const chances = Object.entries(reply.probabilities).map(([name, share]) => ({ name, share }));
  return [
    verdict(reply),
    warnings([...reply.warnings, reply.truncated && TRUNCATED]),
    html(
      "div",
      { class: "halves" },
      titled("Probabilities", shares("Probabilities", chances), corrector(pair, reply.model, Object.keys(MEANINGS))),
      titled("Their sides of the context", angleFigure(reply)),
    ),
    html(
      "div",
      { class: "halves ruled" },
      stance("A", pair.x, reply.stance.x),
      stance("B", pair.y, reply.stance.y),
    ),
    credit(reply.model),
  ];
}

export function announcement({ relation, probabilities }) {
  return `Verdict: ${relation}, with a probability of ${percent(probabilities[relation])}.`;
}

function verdict({ relation, probabilities, same_point: samePoint }) {
  const word = html("h3", { class: `verdict ${relation}` }, capitalised(relation));
  const doubt = probabilities[relation] < SURE && " The model is unsure of this.";
  return html("div", {}, word, html("p", {}, MEANINGS[relation], doubt, samePoint != null && points(samePoint)));
}

function points(same) {
  const [words, chance] = same < 0.5 ? ["different points", 1 - same] : ["the same point", same];
  return ` They are about ${words} (${percent(chance)} likely).`;
}

function stance(name, text, value) {
  const ends = ["−1 against", "no side", "for +1"].map((end) => html("span", {}, end));
  return titled(
    `Stance of ${name}: ${signed(value)}`,
    html("div", {}, gauge(value), html("p", { class: "aside ends" }, ends)),
    aside(html("q", { dir: "auto" }, shortened(text, LONGEST_QUOTE))),
  );
}

function gauge(value) {
  return svg(
    "svg",
    { class: "gauge", "aria-hidden": true },
    svg("line", { x1: 0, x2: "100%", y1: "50%", y2: "50%" }),
    svg("line", { x1: "50%", x2: "50%", y1: "20%", y2: "80%" }),
    svg("circle", { cx: `${50 + 50 * value}%`, cy: "50%", r: 8 }),
  );
}
