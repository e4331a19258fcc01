import { aside, html, titled } from "../dom.js";
import { warnings } from "../notices.js";
import { linkPanes } from "./linking.js";
import { argumentMap } from "./map.js";

export function graphResult(graph, edit) {
  const { propositions } = graph;
  const pane = (name, label, content) =>
    html("div", { class: `pane ${name}`, role: "group", "aria-label": label }, content);
  const text = pane("text", "Highlighted text", highlighted(graph.text, propositions));
  const map = pane("map", "Argument map", argumentMap(propositions, graph.links, edit));
  linkPanes(text, map);
  return html(
    "div",
    { class: "stack ruled" },
    warnings([...graph.reply.warnings, truncation(propositions)]),
    html("div", { class: "split" }, titled("Text", text), titled("Argument map", map)),
    legend(),
  );
}

function highlighted(text, propositions) {
  // Offsets count code points, where a string's own indices count UTF-16 units.
  const points = Array.from(text);
  const slice = (start, end) => points.slice(start, end).join("");
  const pieces = propositions.map(({ id, start, end, role }, place) => [
    slice(propositions[place - 1]?.end ?? 0, start),
    html("mark", { class: role, "data-id": id }, html("sup", {}, `${id}`), slice(start, end)),
  ]);
  return [pieces, slice(propositions.at(-1)?.end ?? 0)];
}

function truncation(propositions) {
  const ids = propositions.filter((each) => each.truncated).map((each) => each.id);
  return ids.length > 0 && `The model read only the start of proposition ${ids.join(", ")}.`;
}

function legend() {
  return aside(
    "A ",
    html("mark", { class: "claim" }, "claim"),
    " is only supported or attacked. A ",
    html("mark", { class: "premise" }, "premise"),
    " supports or attacks something. Point at one, or move with the arrow keys, to find it on " +
      "the other side.",
  );
}
