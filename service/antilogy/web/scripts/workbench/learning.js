import { aside, button, fill, html, on, quotation, svg } from "../dom.js";
import { attempting, problemArea } from "../notices.js";
import { counted, number, rowName } from "../wording.js";
import { live } from "./live.js";

const MOST_MOVES = 8;
const MOST_EXAMPLES = 5;
const CURVE = { width: 300, height: 48, most: 40 };

/** What the labels have moved so far. `onLearn` is called when the user recodes or withdraws it. */
export function learningCard(bench, parts, onLearn) {
  const { review, bar } = parts;
  const withdraw = () => {
    const say = ({ changed }) => `${counted(changed, "row")} went back to the model’s answer. Your own labels stand.`;
    if (review.summary.learning) bar.perform(() => review.change("DELETE", "learn"), say, "It was not withdrawn.");
    else bar.say("Nothing has been learned yet.");
  };
  const actions = html("div", { class: "actions" }, recodeButton(parts, { class: "slight" }), button("Withdraw what was learned", withdraw, { class: "slight" }));
  const draw = () => {
    const { learning } = review.summary;
    if (!learning) return aside("Nothing yet. Your labels teach only this result, and are never overruled.");
    return [review.moved && moves(bench, review), curve(learning.curve), learning.settled && nextStep(review)];
  };
  const heading = html("div", { class: "under" }, html("h4", {}, "What moved"), on(actions, "click", onLearn));
  return html("div", { class: "card stack learning" }, heading, live(html("div", { class: "stack" }), parts, draw));
}

export function recodeButton({ review, bar }, attributes) {
  const say = () => {
    const { taught, changed } = review.moved;
    return taught ? `Learned from ${counted(taught, "row")}, and moved ${counted(changed, "row")}.` : "Label some rows first.";
  };
  return button("Code the other rows again", () => bar.perform(() => review.learn(), say, "They were not coded again."), attributes);
}

function moves(bench, review) {
  const { changed, moves: all, rows } = review.moved;
  if (!changed) return html("p", {}, "The last recoding moved no row.");
  const line = (move) => html("li", {}, bench.describeMove(move, review));
  const more = all.length > MOST_MOVES && html("li", {}, `and ${counted(all.length - MOST_MOVES, "smaller change")}`);
  return [html("ul", { class: "rows moves" }, all.slice(0, MOST_MOVES).map(line), more), examples(bench, review, rows)];
}

function examples(bench, review, indexes) {
  const [quotes, problem] = [html("div", { class: "stack" }), problemArea()];
  const details = html("details", {}, html("summary", {}, "Some of the rows that moved"), problem, quotes);
  const load = async () => {
    const rows = await Promise.all(indexes.slice(0, MOST_EXAMPLES).map((index) => review.ask("GET", `rows/${index}`)));
    fill(quotes, rows.map((row) => quotation(row.camp ?? "", row.text, `${rowName(row.index)} now ${bench.describe(row, review)}.`)));
  };
  return on(details, "toggle", () => details.open && attempting(problem, load));
}

function curve(all) {
  const steps = all.slice(-CURVE.most);
  if (steps.length < 2) return null;
  const [width, tallest] = [CURVE.width / CURVE.most, Math.max(1, ...steps.map(({ changed }) => changed))];
  const column = ({ taught, changed }, place) => {
    const height = Math.max(1, (CURVE.height * changed) / tallest);
    const title = svg("title", {}, `${number(changed)} moved after ${counted(taught, "label")}`);
    return svg("rect", { class: "column for", x: place * width, y: CURVE.height - height, width: width - 1.5, height }, title);
  };
  const label = `Rows moved by each recoding: ${steps.map(({ changed }) => number(changed)).join("; ")}`;
  return [
    svg("svg", { class: "drawing", viewBox: `0 0 ${CURVE.width} ${CURVE.height}`, role: "img", "aria-label": label }, steps.map(column)),
    aside(`Rows moved by each recoding, up to ${number(tallest)}. When the bars stay low, more labels no longer help.`),
  ];
}

function nextStep(review) {
  return html("p", {}, "You can stop here, and ", html("a", { href: review.link({ view: "audit" }) }, "audit the counts"), ".");
}
