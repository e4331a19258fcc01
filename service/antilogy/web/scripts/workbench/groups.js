import { aside, html, labelled, on, refill, select } from "../dom.js";
import { attempting, problemArea } from "../notices.js";
import { CAMPS, campsBar } from "../shares.js";
import { capitalised, number, percent, shortened } from "../wording.js";

const MOST_SHOWN = 30;
const LONGEST_NAME = 60;

/** The camps side by side for each value of a column, which the user can change. */
export function groupsCard({ review, signal }) {
  const { columns, group_by: chosen } = review.job;
  if (!columns) return null;
  const [table, problem] = [html("div", { class: "scrolls" }), problemArea()];
  // A heading may be blank or repeated, and then its number names it.
  const isPlain = (name) => name.trim() && columns.indexOf(name) === columns.lastIndexOf(name);
  const choices = new Map([["", "Nothing"]]);
  columns.forEach((name, place) => {
    const own = isPlain(name) ? name : name.trim() ? `${name} (column ${place + 1})` : `column ${place + 1}`;
    choices.set(own, shortened(own, LONGEST_NAME));
  });
  if (chosen && !choices.has(chosen)) choices.set(chosen, chosen);
  const list = select({}, [...choices], chosen);
  on(list, "change", () => attempting(problem, () => review.groupBy(list.value)));
  let latest;
  const load = () =>
    attempting(problem, async () => {
      const asked = (latest = review.job.group_by && review.ask("GET", "groups", { signal }));
      const groups = await asked;
      if (asked === latest) refill(table, groups && groupsTable(review, groups));
    });
  review.addEventListener("summary", load, { signal });
  load();
  const heading = html("div", { class: "under" }, html("h4", {}, "Groups"), labelled("Compare groups by", list));
  return html("div", { class: "card stack groups" }, heading, problem, table);
}

function groupsTable(review, { items, total }) {
  const camps = review.context ? CAMPS : [];
  const line = ({ name, count, camps: counts }) =>
    html(
      "tr",
      {},
      html(
        "th",
        { scope: "row" },
        html("a", { href: review.link({ view: "rows", group: name }), dir: "auto" }, shortened(name, LONGEST_NAME)),
      ),
      html("td", {}, number(count)),
      camps.map((camp) => html("td", {}, count ? percent(counts[camp] / count) : "–")),
      html("td", {}, camps.length > 0 && campsBar(counts, count)),
    );
  const names = ["Group", "Rows", ...camps.map(capitalised)].map((name) => html("th", { scope: "col" }, name));
  const shown = items.slice(0, MOST_SHOWN);
  return [
    html("table", { class: "shares", "aria-label": "Groups" }, html("thead", {}, html("tr", {}, names)), shown.map(line)),
    total > shown.length && aside(`These are the largest ${shown.length} of ${number(total)} groups.`),
  ];
}
