import { changes } from "../camps/counts.js";
import { aside, html } from "../dom.js";
import { bar, CAMPS, campsBar } from "../shares.js";
import { counted, interval, number, percent } from "../wording.js";
import { certainty } from "../workbench/audit.js";
import { unthemedLink } from "./cards.js";
import { themeName } from "./names.js";

const MOST_CHARTED = 10;

/** The largest themes, with their sub-themes counted in them. */
export function themeCounts(review) {
  const { themes, review: done } = review.summary;
  const widest = themes.filter(({ parent }) => parent == null);
  const parts = themes.length - widest.length;
  const charted = widest.toSorted((one, other) => other.count - one.count).slice(0, MOST_CHARTED);
  const most = Math.max(1, ...themes.map(({ count }) => count));
  const line = (theme) =>
    html(
      "li",
      {},
      html("a", { href: review.link({ view: "rows", theme: theme.id }) }, themeName(theme)),
      html("span", {}, theme.estimate && html("small", {}, `${percent(theme.estimate.share)} (${interval(theme.estimate)}) `), html("b", {}, number(theme.count))),
      theme.camps ? campsBar(theme.camps, most) : bar([{ from: 0, to: theme.count / most, kind: "for" }]),
    );
  const key = CAMPS.map((name) => html("span", { class: `swatch ${name}` }, name));
  const isAudited = themes.some(({ estimate }) => estimate);
  return [
    html("h4", {}, counted(widest.length, "theme"), parts > 0 && ` and ${counted(parts, "sub-theme")}`),
    html("ol", { class: "ranking" }, themes.filter((theme) => charted.includes(theme)).map(line)),
    review.context && aside(key),
    aside(themes.length > charted.length && `The overview has ${number(themes.length - charted.length)} more. `, unthemedLink(review), "."),
    changes(done),
    certainty(review, isAudited && aside("A theme’s percentage is what you would find by reading every row, with a 95% interval. Quote these.")),
  ];
}
