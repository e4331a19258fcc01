import { ask } from "../api.js";
import { aside, button, fill, html, refill, titled } from "../dom.js";
import { plain } from "../messages.js";
import { attempting, credit, problemArea, statusLine, warnings } from "../notices.js";
import { noteAddress, withQuery } from "../router.js";
import { counted, number } from "../wording.js";
import { editLink, VERBS } from "./editor.js";
import { graphDownloads } from "./formats.js";
import { Graph } from "./graph.js";
import { linkPanes } from "./linking.js";
import { ArgumentMap, pairOf } from "./map.js";
import { MarkedText } from "./text.js";
import { thresholdSlider } from "./threshold.js";

export async function showDocument(body, job, { params, signal }) {
  const index = Number(params.document ?? 0);
  const path = withQuery(`jobs/${job.id}/rows`, { limit: 1, cursor: index ? index - 1 : null });
  const { items: [row], total } = await ask("GET", path, { signal });
  if (!row) throw new Error("This result has no such document.");
  fill(body, total > 1 && pager(job, row, total));
  if (row.error) throw new Error(plain(row.error.detail));
  const view = new DocumentView(job, row, params.threshold && Number(params.threshold));
  body.append(view.element);
  await view.start();
}

function pager(job, { index, id }, total) {
  const link = (words, to) => html("a", { href: `#results/${job.id}?document=${to}` }, words);
  return html(
    "nav",
    { class: "toolbar", "aria-label": "Documents" },
    html("h3", { dir: "auto" }, `${id ?? "Document"} `, html("small", {}, `${number(index + 1)} of ${number(total)}`)),
    index > 0 && link("Previous", index - 1),
    index + 1 < total && link("Next", index + 1),
  );
}

class DocumentView {
  #text = new MarkedText();
  #map = new ArgumentMap((link) => this.#edit(link));
  #add = button("Add a link", () => this.#edit(), { id: "link-add" });
  #corrections = html("div", { class: "stack" });
  #problem = problemArea();
  #status = statusLine();
  #graph;
  #shown;
  #controller;

  constructor(job, row, threshold) {
    this.#graph = new Graph(job, row);
    this.#add.hidden = row.propositions.length < 2;
    const change = (value) => {
      noteAddress(`results/${job.id}`, { document: row.index || null, threshold: value });
      return this.#setThreshold(value);
    };
    this.start = () => change(threshold);
    this.element = html(
      "div",
      { class: "card result" },
      html("div", { class: "toolbar" }, thresholdSlider(row.threshold, threshold, change), this.#add),
      html("div", {}, this.#problem, this.#status, warnings([...(row.warnings ?? []), truncation(row)])),
      html("div", { class: "split panes" }, titled("Argument map", this.#map.element), titled("Text", this.#text.element)),
      legend(),
      this.#corrections,
      graphDownloads(this.#graph),
      credit(job.model),
      linkPanes(this.#text, this.#map, () => this.#shown),
    );
  }

  #setThreshold(value) {
    this.#controller?.abort();
    const { signal } = (this.#controller = new AbortController());
    return this.#report("Reading the document…", async () => {
      await this.#graph.setThreshold(value, signal);
      const { propositions, relations } = await this.#draw(signal);
      return `Found ${counted(propositions.length, "proposition")} and ${counted(relations.length, "link")}.`;
    });
  }

  async #draw(signal) {
    const { corrections, text } = this.#graph;
    this.#shown = await this.#graph.current(signal);
    this.#text.show(text, this.#shown);
    this.#map.show(this.#shown, corrections);
    const item = (link) =>
      html("li", {}, said(link), button("Undo", () => this.#withdraw(link), { class: "slight", "aria-label": `Undo: ${said(link)}` }));
    const list = html("ul", { class: "files" }, corrections.map(item));
    refill(this.#corrections, corrections.length > 0 && [html("h4", {}, "Your corrections"), list]);
    return this.#shown;
  }

  #edit(link) {
    editLink({
      graph: this.#graph,
      propositions: this.#shown.propositions,
      link,
      onSaved: (saved) => this.#changed(saved, null, `Saved your correction: ${said(saved)}.`),
      onCancelled: (undoing) => {
        const lead = "Your correction may have been saved all the same. Reload to see.";
        this.#report("Cancelling…", () => undoing.then(() => "Cancelled. Nothing was changed."), lead);
      },
    });
  }

  #withdraw({ source, target }) {
    this.#changed({ source, target }, this.#graph.correct({ source, target }).saved, "Your correction was undone.");
  }

  #changed(link, saving, words) {
    return this.#report("Saving…", async () => {
      await saving;
      await this.#draw();
      if (link.type && link.type !== "none") this.#map.unfoldTo(link.source);
      // The button that had the focus may have gone with the old map.
      const next = this.#map.element.querySelector(`[data-focus="link-${pairOf(link)}"]`) ?? this.#add;
      if (document.activeElement === document.body) next.focus({ preventScroll: true });
      return words;
    });
  }

  async #report(waiting, work, lead) {
    fill(this.#status, waiting);
    const words = await attempting(this.#problem, work, lead);
    if (words || this.#problem.firstChild) fill(this.#status, words);
  }
}

const said = ({ source, type, target }) => `${source} ${VERBS[type]} ${target}`;

function truncation({ propositions }) {
  const ids = propositions.filter((each) => each.truncated).map((each) => each.id);
  return ids.length > 0 && `The model read only the start of proposition ${ids.join(", ")}.`;
}

function legend() {
  return aside(
    "A ",
    html("mark", { class: "claim" }, "claim"),
    " is only supported or attacked. A ",
    html("mark", { class: "premise" }, "premise"),
    " supports or attacks something. Point at one or tap it to find it on the other side. With a " +
      "keyboard, use the arrows and Enter.",
  );
}
