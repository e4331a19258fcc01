import { aside, html, titled } from "../dom.js";
import { bar } from "../shares.js";
import { counted, number, percent } from "../wording.js";
import { groupLink, largest } from "../workbench/groups.js";
import { themeName } from "./names.js";

const MOST_GROUPS = 12;

/** A row for each theme, and in it a bar for each group: the share of its answers that raise the theme. */
export function themesByGroup(review, groups) {
  const { themes } = review.summary;
  const [shown, note] = largest(groups, MOST_GROUPS);
  const share = (group, { id }) => (group.themes[id] ?? 0) / (group.answers || 1);
  const longest = Math.max(...shown.flatMap((group) => themes.map((theme) => share(group, theme)))) || 1;
  const differences = groups.differences.filter(({ column }) => column === groups.column);
  const cell = (theme, group) => {
    const difference = differences.find((found) => found.theme === theme.id && found.group === group.name);
    const sign = difference && (difference.share > difference.rest_share ? " ▲" : " ▼");
    const href = review.link({ view: "rows", theme: theme.id, group: group.name });
    const title = `${number(group.themes[theme.id] ?? 0)} of ${counted(group.answers, "answer")}`;
    const length = bar([{ from: 0, to: share(group, theme) / longest, kind: "for" }]);
    return html("td", { class: difference && "differs" }, html("a", { href, title }, percent(share(group, theme)), sign, length));
  };
  const heading = (group) => html("th", { scope: "col" }, groupLink(review, group.name), html("small", {}, counted(group.answers, "answer")));
  const line = (theme) => html("tr", {}, html("th", { scope: "row", class: theme.parent != null && "part" }, themeName(theme)), shown.map((group) => cell(theme, group)));
  const head = html("thead", {}, html("tr", {}, html("th", { scope: "col" }, "Theme"), shown.map(heading)));
  return titled(
    "Themes by group",
    aside("The share of each group’s answers that raise a theme. ▲ and ▼ mark what chance does not explain."),
    html("div", { class: "scrolls" }, html("table", { class: "by-group", "aria-label": "Themes by group" }, head, themes.map(line))),
    note,
  );
}
