import { html, on } from "../dom.js";

// A near miss would otherwise leave the page for the file.
for (const type of ["dragover", "drop"]) {
  addEventListener(type, (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
}

/** A place to choose files. While its panel shows, the whole window takes a drop. */
export function dropZone(panel, { title, hint, accept, multiple, take }) {
  const input = html("input", { type: "file", name: "file", accept, multiple, class: "unseen" });
  on(input, "change", () => {
    if (input.files.length) take([...input.files]);
    input.value = ""; // So that the same file can be chosen again once it is mended.
  });
  const follow = ({ type, dataTransfer }) => {
    if (panel.hidden || !dataTransfer.types.includes("Files")) return;
    panel.classList.toggle("dragging", type === "dragover");
    if (type === "drop" && dataTransfer.files.length) take([...dataTransfer.files]);
  };
  for (const type of ["dragover", "dragleave", "drop"]) addEventListener(type, follow);
  return html("label", { class: "drop" }, html("span", {}, title), html("small", {}, hint), input);
}
