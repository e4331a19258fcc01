import { svg } from "../dom.js";
import { CAMPS, campsInWords } from "../shares.js";
import { number } from "../wording.js";

const WIDTH = 300;
const TALLEST = 90;
const BASE = 106;
const APART = 66;
const COMPACT = new Intl.NumberFormat("en", { notation: "compact" });

/** Coloured by camp, with a column apart for what is off topic, so each colour adds up to its count. */
export function histogram({ camps, histograms, histogram: totals }) {
  const others = camps.neutral.count - histograms.neutral.reduce((sum, count) => sum + count, 0);
  const width = others ? WIDTH - APART : WIDTH;
  const [step, scale] = [width / totals.length, TALLEST / Math.max(1, others, ...totals)];
  const counts = Object.fromEntries(CAMPS.map((name) => [name, camps[name].count]));
  const label = `${campsInWords(counts)}. By stance, from against to for: ${totals.map(number).join("; ")}`;
  const bin = (_, place) => column(CAMPS.map((name) => [name, histograms[name][place]]), place * step, step, scale);
  const middle = WIDTH - APART / 2 + 6;
  return svg(
    "svg",
    { class: "drawing", viewBox: `0 0 ${WIDTH} ${BASE + 22}`, role: "img", "aria-label": label },
    totals.map(bin),
    svg("line", { class: "axis", x2: width, y1: BASE, y2: BASE }),
    svg("text", { class: "start", y: BASE + 17 }, "−1 against"),
    svg("text", { x: width / 2, y: BASE + 17 }, "no side"),
    svg("text", { class: "end", x: width, y: BASE + 17 }, "for +1"),
    others > 0 && [
      column([["neutral", others]], middle - step / 2, step, scale),
      svg("text", { x: middle, y: BASE + 17 }, "other", svg("title", {}, "Off topic, or no answer")),
    ],
  );
}

function column(parts, x, width, scale) {
  let [y, total] = [BASE, 0];
  const piece = ([name, count]) => {
    const height = Math.max(1, scale * count);
    [y, total] = [y - height, total + count];
    const title = svg("title", {}, `${number(count)} ${name}`);
    return svg("rect", { class: `column ${name}`, x: x + 1.5, y, width: width - 3, height }, title);
  };
  const pieces = parts.filter(([, count]) => count > 0).map(piece);
  return [pieces, total > 0 && svg("text", { class: "count", x: x + width / 2, y: y - 4 }, COMPACT.format(total))];
}
