import { aside, button, html, refill } from "../dom.js";
import { rove } from "../roving.js";
import { counted, number, percent, shortened } from "../wording.js";
import { pairOf } from "./changes.js";
import { beneath, forest } from "./forest.js";

const VERBS = { support: "+ supports", attack: "× attacks" };
const LONGEST = { first: 240, again: 50 };
const LONG = 12;
const UNLINKED = "unlinked";

/** Nested lists, which a screen reader can walk and a phone can wrap. A long one opens folded. */
export class ArgumentMap {
  element = html("div", { class: "pane map", role: "group", "aria-label": "Argument map" });
  #resetTabStop = rove(this.element, "[data-id]");
  /** What the user has folded or unfolded, which outlasts a correction. */
  #isOpen = new Map();
  #parents;
  #graph;
  #corrected;
  #actions;

  /** `actions` are `editLink`, which gets a link, and `makeThesis`, which gets an id. */
  constructor(actions) {
    this.#actions = actions;
  }

  show(graph, corrections) {
    [this.#graph, this.#corrected] = [graph, new Set(corrections.map(pairOf))];
    this.#draw();
  }

  /** A proposition's node or, if that is folded away, what holds it. */
  nearest(id) {
    if (id === UNLINKED) return this.element.querySelector(`[data-focus="fold-${UNLINKED}"]`);
    return this.element.querySelector(`[data-id="${id}"]`) ?? this.nearest(this.#parents.get(id) ?? UNLINKED);
  }

  unfoldTo(id) {
    if (this.element.querySelector(`[data-id="${id}"]`)) return;
    for (let at = this.#parents.get(id); at !== undefined; at = this.#parents.get(at)) this.#isOpen.set(at, true);
    this.#draw();
  }

  #draw() {
    const { propositions, theses } = this.#graph;
    const trees = forest(this.#graph);
    const unlinked = propositions.filter(({ id, role }) => role === "none" && !theses.includes(id));
    const links = trees.flatMap(beneath).filter(({ isRepeat }) => !isRepeat);
    this.#parents = new Map([
      ...links.map(({ id, link }) => [id, link.target]),
      ...unlinked.map(({ id }) => [id, UNLINKED]),
    ]);
    const split = theses.length ? trees.findIndex(({ id }) => !theses.includes(id)) : -1;
    const [main, others] = split < 0 ? [trees, []] : [trees.slice(0, split), trees.slice(split)];
    const list = (some) => some.length > 0 && html("ul", {}, some.map((tree) => this.#item(tree)));
    refill(
      this.element,
      list(main),
      this.#graph.relations.length === 0 && aside("No links were found. A lower threshold may show some."),
      others.length > 0 && [html("h4", {}, "Other claims"), list(others)],
      unlinked.length > 0 && this.#unlinked(unlinked),
    );
    this.#resetTabStop();
  }

  #item(tree) {
    const { id, link, branches, isRepeat } = tree;
    const { relations, theses } = this.#graph;
    const leads = !link && (theses.includes(id) || !theses.length);
    const isOpen = this.#isOpen.get(id) ?? (leads || relations.length <= LONG);
    return html(
      "li",
      { class: link && `branch ${link.type}` },
      link && this.#linkLabel(link),
      this.#node(id, isRepeat),
      branches.length > 0 && this.#fold(id, isOpen, folded(tree), `beneath ${id}`),
      branches.length > 0 && isOpen && html("ul", {}, branches.map((branch) => this.#item(branch))),
    );
  }

  #unlinked(propositions) {
    const isOpen = this.#isOpen.get(UNLINKED) ?? false;
    const words = `${counted(propositions.length, "passage")} with no link`;
    const items = isOpen && html("ul", {}, propositions.map(({ id }) => html("li", {}, this.#node(id))));
    return html("div", { class: UNLINKED }, this.#fold(UNLINKED, isOpen, words, "in the text"), items);
  }

  #fold(id, isOpen, words, where) {
    const toggle = () => {
      this.#isOpen.set(id, !isOpen);
      this.#draw();
    };
    const state = { "aria-expanded": `${isOpen}`, "aria-label": `${words}, ${where}` };
    return button(words, toggle, { class: "slight fold", "data-focus": `fold-${id}`, ...state });
  }

  #node(id, isRepeat) {
    const { text, role } = this.#graph.propositions[id];
    const isThesis = this.#graph.theses.includes(id);
    const shown = shortened(text, isRepeat ? LONGEST.again : LONGEST.first);
    return html(
      "div",
      { class: `node ${isRepeat ? "again" : isThesis ? "claim thesis" : role}`, "data-id": id, "data-focus": `node-${id}` },
      html("b", {}, `${id}`),
      html("span", {}, isThesis && html("small", {}, "Thesis"), html("bdi", {}, shown), isRepeat && html("i", {}, " (also above)")),
      !isThesis && button("Make this the thesis", () => this.#actions.makeThesis(id), { class: "promote", tabindex: -1 }),
    );
  }

  #linkLabel(link) {
    const { source, target, type, probability } = link;
    const certainty = this.#corrected.has(pairOf(link)) ? "your correction" : `${percent(probability)} likely`;
    return html(
      "div",
      { class: "link", "data-source": source },
      html("strong", {}, `${VERBS[type] ?? type} ${target}`),
      html("span", { class: "aside" }, certainty),
      button("Change", () => this.#actions.editLink(link), {
        class: "slight",
        "aria-label": `Change the link from ${source} to ${target}`,
        "data-focus": `link-${pairOf(link)}`,
      }),
    );
  }
}

/** Its own branches, apart from what is deeper: a rebuttal is no attack on the thesis. */
function folded({ branches }) {
  const attacks = (some) => some.filter(({ link }) => link.type === "attack").length;
  const own = { supporting: branches.length - attacks(branches), attacking: attacks(branches) };
  const deeper = branches.flatMap(beneath);
  const more = `and ${number(deeper.length)} deeper`;
  return [
    ...Object.entries(own).map(([words, count]) => count && `${number(count)} ${words}`),
    deeper.length && (attacks(deeper) ? `${more} with ${counted(attacks(deeper), "attack")}` : more),
  ].filter(Boolean).join(", ");
}
