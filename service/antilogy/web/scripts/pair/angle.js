import { html, svg } from "../dom.js";

const RAY = 100;
const WEDGE = 44;

/** The score is one minus the cosine of this angle. */
export function angleFigure({ score, relation, stance }) {
  const half = Math.acos(Math.min(1, Math.max(-1, 1 - score))) / 2;
  const degrees = `${Math.round((360 * half) / Math.PI)}°`;
  // As on the gauges, the statement that is more against lies to the left.
  const [left, right] = stance.x <= stance.y ? "AB" : "BA";
  const label = `A and B are ${degrees} apart`;
  const drawing = svg(
    "svg",
    { class: `drawing ${relation}`, viewBox: "-135 -126 270 158", role: "img", "aria-label": label },
    svg("path", { class: "guide", d: `M${arc(Math.PI / 2, RAY)}Z` }),
    svg("path", { class: "wedge", d: `M0 0L${arc(half, WEDGE)}Z` }),
    ray(left, -half, -8),
    ray(right, half, 8),
    svg("text", { class: "name", y: 22 }, degrees),
  );
  const caption = `Score ${score.toFixed(2)}, from 0 (the same side, 0°) to 2 (opposite sides, 180°).`;
  return html("figure", {}, drawing, html("figcaption", {}, caption, discord(relation, score)));
}

/** The angle reads each statement alone, and the verdict also reads the two together. */
function discord(relation, score) {
  const reason = "The angle compares only how each stands to the context. The verdict also reads them together";
  if (relation === "opposed" && score < 1) return ` ${reason}, and finds that one contradicts the other.`;
  if (relation === "aligned" && score > 1) return ` ${reason}, and finds that they say the same.`;
  if (relation === "unrelated" && Math.abs(score - 1) > 0.5) {
    return " The angle means little here, since at least one of them takes no clear side.";
  }
  return null;
}

const point = (angle, radius) => [radius * Math.sin(angle), -radius * Math.cos(angle)];

const arc = (half, radius) =>
  `${point(-half, radius)}A${radius} ${radius} 0 0 1 ${point(half, radius)}`;

/** The nudge keeps the two names apart when the rays meet. */
function ray(name, angle, nudge) {
  const [x, y] = point(angle, RAY);
  const [nameX, nameY] = point(angle, RAY + 15);
  return [
    svg("line", { class: "ray", x2: x, y2: y }),
    svg("circle", { class: "tip", cx: x, cy: y, r: 4.5 }),
    svg("text", { class: "name", x: nameX + nudge, y: nameY + 5 }, name),
  ];
}
