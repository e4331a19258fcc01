import { svg } from "../dom.js";
import { number } from "../wording.js";

const WIDTH = 352;
const TALLEST = 100;
const BASE = 116;
const COMPACT = new Intl.NumberFormat("en", { notation: "compact" });

export function histogram(bins) {
  const label = `Statements by stance, from against to for: ${bins.map(number).join("; ")}`;
  return svg(
    "svg",
    { class: "drawing", viewBox: `0 0 ${WIDTH} ${BASE + 24}`, role: "img", "aria-label": label },
    bins.map(column),
    svg("line", { class: "axis", x2: WIDTH, y1: BASE, y2: BASE }),
    svg("text", { class: "start", y: BASE + 18 }, "−1 against"),
    svg("text", { x: WIDTH / 2, y: BASE + 18 }, "no side"),
    svg("text", { class: "end", x: WIDTH, y: BASE + 18 }, "for +1"),
  );
}

function column(count, place, bins) {
  if (count === 0) return null;
  const step = WIDTH / bins.length;
  const height = Math.max(1, (TALLEST * count) / Math.max(...bins));
  const side = ["against", "neutral", "for"][1 + Math.sign(place - (bins.length - 1) / 2)];
  const [x, y] = [place * step, BASE - height];
  return [
    svg("rect", { class: `column ${side}`, x: x + 2, y, width: step - 4, height, rx: 2 }),
    svg("text", { class: "count", x: x + step / 2, y: y - 4 }, COMPACT.format(count)),
  ];
}
