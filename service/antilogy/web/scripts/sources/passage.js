import { html, quotation } from "../dom.js";

/** A quotation in its surroundings, with where it stands. With `changed`, those words stand out. */
export function passage(found, { remark, changed = [], beneath } = {}) {
  const { source, page, section, start, text, lead_in, before, after } = found;
  const facts = [page && `page ${page}`, section, remark];
  const differing = (words) => words && html("mark", { class: "changed" }, words);
  const own = html("strong", { class: changed.length > 0 && "edited" }, marked(text, changed, differing, start));
  const words = lead_in ? [`${lead_in.replace(/(?<![:.?])$/, ":")} `, own] : [before && `${before} `, own, after && ` ${after}`];
  return quotation("passage", words, [html("bdi", {}, `${source}`), facts.filter(Boolean).map((fact) => ` · ${fact}`)], beneath);
}

/** The text, with each extent drawn by `mark`. Extents are in order, and count code points from `offset`. */
export function marked(text, extents, mark, offset = 0) {
  const points = Array.from(text);
  const between = (start, end) => points.slice(start - offset, end - offset).join("");
  const pieces = extents.map((extent, place) => [
    between(extents[place - 1]?.end ?? offset, extent.start),
    mark(between(extent.start, extent.end), extent),
  ]);
  return [pieces, between(extents.at(-1)?.end ?? offset, Infinity)];
}
