import { aside, html } from "../dom.js";
import { downloadButton } from "../downloads.js";
import { problemArea } from "../notices.js";

const FORMATS = [
  ["Outline", "outline", ".md"],
  ["SVG", "svg", ".svg"],
  ["JSON", "json", ".json"],
  ["AIF", "aif", ".aif.json"],
  ["xAIF", "xaif", ".xaif.json"],
  ["Argdown", "argdown", ".argdown"],
  ["DOT", "dot", ".dot"],
  ["Mermaid", "mermaid", ".mmd"],
  ["brat .ann", "brat", ".ann"],
];

export function graphDownloads(graph) {
  const problem = problemArea();
  const offer = (label, suffix, load) => downloadButton({ label, name: () => `argument${suffix}`, load, problem });
  const written = (format) => async () => (await graph.written(format)).blob();
  return html(
    "div",
    { class: "stack ruled" },
    html("h4", {}, "Download this map"),
    html(
      "div",
      { class: "actions", role: "group", "aria-label": "Download this map" },
      FORMATS.map(([label, format, suffix]) => offer(label, suffix, written(format))),
      offer("brat .txt", ".txt", async () => new Blob([graph.row.text], { type: "text/plain" })),
    ),
    problem,
    aside("These hold the map at this threshold, with your corrections. brat needs both of its files."),
  );
}
