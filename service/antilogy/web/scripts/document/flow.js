import { ask } from "../api.js";
import { fill } from "../dom.js";
import { offerSamples, onSubmit } from "../forms.js";
import { Outcome } from "../outcome.js";
import { counted } from "../wording.js";
import { LinkEditor } from "./editor.js";
import { graphDownloads } from "./formats.js";
import { Graph } from "./graph.js";
import { graphResult } from "./result.js";
import { SAMPLES } from "./samples.js";
import { ThresholdSlider } from "./threshold.js";

export function startDocument(panel) {
  const form = panel.querySelector("form");
  const view = new DocumentView(new Outcome(panel));
  offerSamples(panel, SAMPLES);
  // Offsets refer to the text as it is sent, whose line ends the textarea has normalised.
  onSubmit(form, () => view.analyse(form.elements.text.value));
}

class DocumentView {
  #outcome;
  #graph;
  #text;
  #add = document.getElementById("link-add");
  #editor = new LinkEditor((link) => this.#corrected(link));
  #slider = new ThresholdSlider(() => this.#load({ inPlace: true }));

  constructor(outcome) {
    this.#outcome = outcome;
    this.#add.addEventListener("click", () => this.#editor.open(this.#graph));
  }

  analyse(text) {
    this.#text = text;
    this.#slider.reset();
    this.#load({ inPlace: false });
  }

  #load({ inPlace }) {
    const request = { text: this.#text, threshold: this.#slider.value };
    this.#outcome.run({
      inPlace,
      waiting: "Reading the document…",
      load: (signal) => ask("POST", "argument-structure", { body: request, signal }),
      show: (reply) => this.#show(request, reply),
    });
  }

  #show(request, reply) {
    this.#graph = new Graph(request.text, reply, this.#graph);
    this.#slider.rest(reply.threshold);
    this.#add.hidden = reply.propositions.length < 2;
    this.#draw();
    fill(document.getElementById("graph-downloads"), graphDownloads(request, reply.model));
    const links = counted(reply.relations.length, "link");
    return `Found ${counted(reply.propositions.length, "proposition")} and ${links}.`;
  }

  #draw() {
    const edit = (link) => this.#editor.open(this.#graph, link);
    fill(document.getElementById("graph"), graphResult(this.#graph, edit));
  }

  #corrected({ source, target, type }) {
    this.#draw();
    // The button that opened the editor went with the old map.
    (document.querySelector(`[data-link="${source}-${target}"]`) ?? this.#add).focus();
    const verb = { support: "supports", attack: "attacks", none: "has no link to" }[type];
    this.#outcome.say(`Saved your correction: ${source} ${verb} ${target}.`);
  }
}
