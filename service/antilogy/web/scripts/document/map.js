import { aside, button, html } from "../dom.js";
import { percent, shortened } from "../wording.js";
import { forest } from "./forest.js";

const VERBS = { support: "+ supports", attack: "× attacks" };
const LONGEST = { first: 240, again: 50 };

/** Nested lists, which a screen reader can walk and a phone can wrap. */
export function argumentMap(propositions, links, edit) {
  const item = ({ id, link, branches, note }) =>
    html(
      "li",
      link ? { class: `branch ${link.type}` } : {},
      link && linkLabel(link, edit),
      node(propositions[id], note),
      branches.length > 0 && html("ul", {}, branches.map(item)),
    );
  const unlinked = propositions.filter((each) => each.role === "none");
  return [
    links.length > 0
      ? html("ul", {}, forest(links).map(item))
      : aside("No links were found. A lower threshold may show some."),
    unlinked.length > 0 && [
      html("h4", {}, "Not linked"),
      html("ul", {}, unlinked.map((each) => html("li", {}, node(each)))),
    ],
  ];
}

function node({ id, text, role }, note) {
  const shown = shortened(text, note ? LONGEST.again : LONGEST.first);
  return html(
    "div",
    { class: `node ${note ? "again" : role}`, "data-id": id },
    html("b", {}, `${id}`),
    html("span", {}, html("bdi", {}, shown), note && html("i", {}, ` (${note})`)),
  );
}

function linkLabel(link, edit) {
  const { source, target, type } = link;
  const certainty = link.corrected ? "your correction" : `${percent(link.probability)} likely`;
  return html(
    "div",
    { class: "link", "data-source": source },
    html("strong", {}, `${VERBS[type] ?? type} ${target}`),
    html("span", { class: "aside" }, certainty),
    button("Change", () => edit(link), {
      class: "slight",
      "aria-label": `Change the link from ${source} to ${target}`,
      "data-link": `${source}-${target}`,
    }),
  );
}
