import { send } from "../api.js";
import { aside, html } from "../dom.js";
import { downloadButton } from "../downloads.js";
import { credit } from "../notices.js";

const FORMATS = [
  ["SVG", "svg", ".svg"],
  ["JSON", "json", ".json"],
  ["AIF", "aif", ".aif.json"],
  ["xAIF", "xaif", ".xaif.json"],
  ["Argdown", "argdown", ".argdown"],
  ["DOT", "dot", ".dot"],
  ["Mermaid", "mermaid", ".mmd"],
  ["brat .ann", "brat", ".ann"],
];

export function graphDownloads(request, model) {
  // The version is pinned, so that the file matches the map even after a promotion.
  const body = { ...request, model: `${model.name}:${model.version}` };
  const problem = html("div", { class: "problem", role: "alert" });
  const offer = (label, suffix, load) =>
    downloadButton({ label, name: `argument${suffix}`, load, problem });
  const written = (format) => async () =>
    (await send("POST", `argument-structure?format=${format}`, { body })).blob();
  return html(
    "div",
    { class: "stack ruled" },
    html("h4", {}, "Download"),
    html(
      "div",
      { class: "actions", role: "group", "aria-label": "Download" },
      FORMATS.map(([label, format, suffix]) => offer(label, suffix, written(format))),
      offer("brat .txt", ".txt", async () => new Blob([request.text], { type: "text/plain" })),
    ),
    problem,
    aside("The files hold the model’s map, without your corrections. brat needs both of its files."),
    credit(model),
  );
}
