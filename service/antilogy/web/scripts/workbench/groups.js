import { aside, html, labelled, on, refill, select, titled } from "../dom.js";
import { CAMPS, campsBar } from "../shares.js";
import { capitalised, number, percent, shortened } from "../wording.js";

const MOST_SHOWN = 30;
const LONGEST_NAME = 60;

/** The groups of a column, which the user can change. `chart` draws more of them than their camps. */
export function groupsCard({ review, bar, signal }, chart) {
  if (!review.job.columns) return null;
  const body = html("div", { class: "stack" });
  const list = select({}, columnChoices(review), review.grouping);
  on(list, "change", () =>
    review.groupBy(list.value).catch((error) => {
      list.value = review.grouping ?? "";
      bar.warn(error, "The groups were not changed.");
    }),
  );
  const draw = (groups) => [differences(review, groups), chart?.(review, groups), groupsTable(review, groups)];
  let latest;
  const load = async () => {
    const asked = (latest = review.grouping && review.ask("GET", "groups", { signal }));
    const groups = await asked;
    if (asked === latest) refill(body, groups ? draw(groups) : aside("Choose a column, such as a ward or an age, to see how its groups differ."));
  };
  const update = () => load().catch((error) => bar.warn(error, "The groups may be out of date."));
  review.addEventListener("summary", update, { signal });
  update();
  const heading = html("div", { class: "under" }, html("h4", {}, "Groups"), labelled("Compare groups by", list));
  return html("div", { class: "card stack groups" }, heading, body);
}

/** The largest, in the order in which they came. */
export function largest({ items, total }, most) {
  const kept = new Set(items.toSorted((one, other) => other.count - one.count).slice(0, most));
  const note = total > kept.size && aside(`These are the largest ${kept.size} of ${number(total)} groups.`);
  return [items.filter((group) => kept.has(group)), note];
}

export function groupLink(review, name, filter) {
  return html("a", { href: review.link({ view: "rows", group: name, ...filter }), dir: "auto" }, shortened(name, LONGEST_NAME));
}

/** A heading may be blank or repeated, and then its number names it. */
function columnChoices({ job: { columns }, grouping }) {
  const isPlain = (name) => name.trim() && columns.indexOf(name) === columns.lastIndexOf(name);
  const choices = new Map([["", "Nothing"]]);
  columns.forEach((name, place) => {
    const own = isPlain(name) ? name : name.trim() ? `${name} (column ${place + 1})` : `column ${place + 1}`;
    choices.set(own, shortened(own, LONGEST_NAME));
  });
  if (grouping && !choices.has(grouping)) choices.set(grouping, grouping);
  return [...choices];
}

function differences(review, groups) {
  if (!groups.differences.length) return html("p", {}, "No difference between these groups is larger than chance would give.");
  const line = ({ column, group, theme, camp, share, rest_share: rest }) =>
    html(
      "li",
      {},
      "The group ",
      column === groups.column ? groupLink(review, group, { theme, camp }) : html("bdi", {}, `${column}: ${group}`),
      camp ? ` is ${camp}` : [" raises ", html("q", { dir: "auto" }, review.theme(theme)?.name)],
      ` ${share > rest ? "more" : "less"} often than the others: ${percent(share)} against ${percent(rest)}.`,
    );
  return titled("Differences that chance does not explain", html("ul", { class: "rows differences" }, groups.differences.map(line)));
}

function groupsTable(review, groups) {
  const camps = review.context ? CAMPS : [];
  const line = ({ name, count, camps: counts }) =>
    html(
      "tr",
      {},
      html("th", { scope: "row" }, groupLink(review, name)),
      html("td", {}, number(count)),
      camps.map((camp) => html("td", {}, count ? percent(counts[camp] / count) : "–")),
      html("td", {}, camps.length > 0 && campsBar(counts, count)),
    );
  const names = ["Group", "Rows", ...camps.map(capitalised)].map((name) => html("th", { scope: "col" }, name));
  const [shown, note] = largest(groups, MOST_SHOWN);
  const table = html("table", { class: "shares", "aria-label": "Groups" }, html("thead", {}, html("tr", {}, names)), shown.map(line));
  return [html("div", { class: "scrolls" }, table), note];
}
