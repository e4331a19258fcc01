import { button, html, quotation } from "../dom.js";
import { number, percent } from "../wording.js";

const PAGE = 50;

/** A quotation between the sentences that surround it, with where it stands. */
export function passage({ source, page, start, end, text, before, after, probability }) {
  const place = [page && `page ${page}`, `characters ${number(start)}–${number(end)}`];
  const facts = [...place, probability !== undefined && `${percent(probability)} likely`];
  const words = [before && `${before} `, html("strong", {}, text), after && ` ${after}`];
  return quotation("passage", words, [html("bdi", {}, `${source}`), facts.filter(Boolean).map((each) => ` · ${each}`)]);
}

/** Draws the first of many results, and more when asked. */
export function gradually(results, draw) {
  const list = html("div", { class: "stack findings" });
  const extend = () => {
    const drawn = list.children.length;
    list.append(...results.slice(drawn, drawn + PAGE).map((each, place) => draw(each, drawn + place)));
    more.hidden = list.children.length === results.length;
  };
  const more = button("Show more", extend);
  extend();
  return [list, more];
}
