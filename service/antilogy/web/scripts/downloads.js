import { button, html } from "./dom.js";
import { attempting } from "./notices.js";

const KEPT_MILLISECONDS = 60_000;

/** A plain link could not carry the key, so `load` fetches the file as a blob. */
export function downloadButton({ label, name, load, problem }) {
  const download = async () => {
    if (made.ariaBusy) return;
    made.ariaBusy = true;
    await attempting(problem, async () => save(await load(), name()));
    made.ariaBusy = null;
  };
  const made = button(label, download);
  return made;
}

function save(blob, name) {
  const href = URL.createObjectURL(blob);
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEPT_MILLISECONDS);
}
