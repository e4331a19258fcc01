import { ask } from "../api.js";
import { Corrections } from "../corrections.js";
import { aside, button, fill, html, refill, titled } from "../dom.js";
import { explained } from "../messages.js";
import { attempting, credit, problemArea, showProblem, statusLine, warnings } from "../notices.js";
import { noteAddress, withQuery } from "../router.js";
import { teachingChoice } from "../teaching.js";
import { UndoBar } from "../undo.js";
import { capitalised, counted, number } from "../wording.js";
import { linkInWords, lostLinks, pairOf, settingLink, settingTeach, settingTheses, thesesInWords } from "./changes.js";
import { askForLink, askForTheses } from "./editor.js";
import { graphDownloads } from "./formats.js";
import { Graph } from "./graph.js";
import { linkPanes } from "./linking.js";
import { ArgumentMap } from "./map.js";
import { MarkedText } from "./text.js";
import { thresholdIn, thresholdSlider } from "./threshold.js";

export async function showDocument(body, job, visit) {
  const rows = (query) => ask("GET", withQuery(`jobs/${job.id}/rows`, query), { signal: visit.signal });
  const index = Number(visit.params.document ?? 0);
  const { items: [row], total } = await rows({ limit: 1, cursor: index ? index - 1 : null });
  if (!row) throw new Error("This result has no such document.");
  const failed = total > 1 && job.progress.failed > 0 ? (await rows({ status: "failed" })).items : [];
  const unread = failed.map((other) => `Left out: ${documentName(other)}. ${explained(other.error)}`);
  const pager = html("nav", { class: "toolbar", "aria-label": "Documents" });
  const noteThreshold = (threshold) => {
    noteAddress(`results/${job.id}`, { document: index || null, threshold });
    fill(pager, pagerParts(job, row, total, threshold));
  };
  const threshold = thresholdIn(visit.params.threshold);
  noteThreshold(threshold);
  fill(body, warnings([...job.summary.warnings, ...unread]), total > 1 && pager);
  if (row.error) throw new Error(explained(row.error));
  const view = new DocumentView(job, row, visit, noteThreshold);
  body.append(view.element);
  await view.setThreshold(threshold);
}

const documentName = ({ id, index }) => id ?? `Document ${number(index + 1)}`;

function pagerParts(job, row, total, threshold) {
  const link = (words, document) => {
    const href = document >= 0 && document < total && withQuery(`#results/${job.id}`, { document, threshold });
    return html("a", { href, "aria-disabled": !href && "true" }, words);
  };
  return [
    link("Previous", row.index - 1),
    link("Next", row.index + 1),
    html("h3", { dir: "auto" }, `${documentName(row)} `, html("small", {}, `${number(row.index + 1)} of ${number(total)}`)),
  ];
}

class DocumentView {
  #makeThesis = (id) => this.#setTheses([id]);
  #text = new MarkedText();
  #map = new ArgumentMap({ editLink: (link) => this.#editLink(link), makeThesis: this.#makeThesis });
  #add = button("Add a link", () => this.#editLink());
  #corrections = html("div", { class: "stack" });
  #problem = problemArea();
  #status = statusLine();
  #graph;
  #bar;
  #slider;
  #noteThreshold;
  #shown;
  #drawing;
  #controller;

  constructor(job, row, visit, noteThreshold) {
    [this.#graph, this.#noteThreshold] = [new Graph(job, row), noteThreshold];
    const corrections = new Corrections((index) => `jobs/${job.id}/rows/${index}`, (now) => {
      this.#graph.row = now;
      this.#draw();
      if (!job.keep) visit.refreshJob().catch(() => {}); // Only its heading would be out of date.
    });
    corrections.note([row]);
    const state = ({ correction }) => (correction ? "Your earlier corrections stand." : "The map is the model’s.");
    this.#bar = new UndoBar(corrections, { name: () => "Your correction", state }, visit.signal);
    this.#slider = thresholdSlider(row.threshold, (value) => this.setThreshold(value));
    visit.fetchResult = (path) => this.#graph.exported(path, visit.signal);
    const choose = button("Choose the thesis", async () => this.#setTheses(await askForTheses(this.#shown)));
    const tools = html("div", { class: "actions", hidden: row.propositions.length < 2 }, choose, this.#add);
    const peek = linkPanes(this.#text, this.#map, () => this.#shown, this.#makeThesis);
    this.element = html(
      "div",
      { class: "card result" },
      html("div", { class: "under" }, this.#slider.element, tools),
      html("div", {}, this.#problem, this.#status, warnings([...(row.warnings ?? []), truncation(row)])),
      html("div", { class: "split panes" }, titled("Argument map", this.#map.element), titled("Text", this.#text.element)),
      legend(),
      this.#corrections,
      graphDownloads(this.#graph),
      credit(job.model),
      html("div", { class: "dock" }, peek, this.#bar.element),
    );
  }

  /** If it fails, the slider and the address go back to the threshold of the map that is shown. */
  async setThreshold(value) {
    this.#controller?.abort();
    const { signal } = (this.#controller = new AbortController());
    this.#slider.show(value);
    fill(this.#status, "Reading the document…");
    await attempting(this.#problem, () => this.#graph.setThreshold(value, signal), "The threshold was not changed.");
    if (signal.aborted || !this.element.checkVisibility()) return;
    if (value !== this.#graph.threshold) this.#slider.show(this.#graph.threshold);
    this.#noteThreshold(this.#graph.threshold);
    await this.#draw();
  }

  /** Of several that are under way, only the last is shown. */
  #draw() {
    const drawing = this.#graph.current().then(
      (graph) => drawing === this.#drawing && this.#show(graph),
      (error) => showProblem(this.#problem, error, "The map may be out of date."),
    );
    return (this.#drawing = drawing);
  }

  #show(graph) {
    const { text, correction } = this.#graph.row;
    this.#shown = graph;
    this.#text.show(text, graph);
    this.#map.show(graph, correction?.relations ?? []);
    fill(this.#status, `Found ${counted(graph.propositions.length, "proposition")} and ${counted(graph.relations.length, "link")}.`);
    refill(this.#corrections, correction && this.#listed(correction));
  }

  #listed({ relations = [], theses, teach }) {
    const item = (words, change) => {
      const withdraw = () => this.#correct(change, "Your correction was undone.");
      return html("li", {}, words, button("Undo", withdraw, { class: "slight", "aria-label": `Undo: ${words}` }));
    };
    const setTeach = (isOn) => this.#correct(settingTeach(isOn), `Your corrections ${isOn ? "now" : "no longer"} teach the model.`);
    return [
      html("h4", {}, "Your corrections"),
      html(
        "ul",
        { class: "files" },
        theses && item(capitalised(thesesInWords(theses)), settingTheses(null)),
        relations.map((link) => item(linkInWords(link), settingLink({ ...link, type: null }))),
      ),
      teachingChoice(setTeach, Boolean(teach)),
    ];
  }

  async #editLink(existing) {
    const link = await askForLink(this.#graph, this.#shown, existing);
    if (!link) return;
    await this.#correct(settingLink(link), `Saved your correction: ${linkInWords(link)}.`, link);
    if (link.type !== "none") this.#map.unfoldTo(link.source);
    // The button that had the focus may have gone with the old map.
    const next = this.#map.element.querySelector(`[data-focus="link-${pairOf(link)}"]`) ?? this.#add;
    if (document.activeElement === document.body) next.focus({ preventScroll: true });
  }

  async #setTheses(theses) {
    if (!theses) return;
    await this.#correct(settingTheses(theses), `Saved your correction: ${thesesInWords(theses)}.`);
    this.#map.element.scrollTop = 0;
  }

  /** Whatever else the change does to the map is said with it. */
  #correct(change, words, link) {
    const before = this.#shown;
    const say = async () => {
      await this.#drawing;
      const lost = lostLinks(before, this.#shown, link).map(linkInWords);
      const lostThesis = link && before.theses.length > 0 && this.#shown.theses.length === 0;
      const others = [lost.length > 0 && `Removed: ${lost.join(", ")}.`, lostThesis && "The map now has no thesis."];
      return [words, ...others].filter(Boolean).join(" ");
    };
    return this.#bar.correct(this.#graph.row.index, change, { say });
  }
}

function truncation({ propositions }) {
  const ids = propositions.filter(({ truncated }) => truncated).map(({ id }) => id);
  return ids.length > 0 && `The model read only the start of proposition ${ids.join(", ")}.`;
}

function legend() {
  return aside(
    "A ",
    html("mark", { class: "claim" }, "claim"),
    " is only supported or attacked. A ",
    html("mark", { class: "premise" }, "premise"),
    " supports or attacks something. Point at one or tap it to find it on the other side, or to make it " +
      "the thesis. With a keyboard, use the arrows and Enter.",
  );
}
