import { html, refill } from "../dom.js";
import { rove } from "../roving.js";

/** The document, with each proposition marked. */
export class MarkedText {
  element = html("div", { class: "pane text", role: "group", "aria-label": "Highlighted text" });
  #resetTabStop = rove(this.element, "[data-id]");

  show(text, { propositions, theses }) {
    // Offsets count code points, where a string's own indices count UTF-16 units.
    const points = Array.from(text);
    const slice = (start, end) => points.slice(start, end).join("");
    const pieces = propositions.map(({ id, start, end, role }) => [
      slice(propositions[id - 1]?.end ?? 0, start),
      html(
        "mark",
        { class: theses.includes(id) ? "claim" : role, "data-id": id, "data-focus": id },
        html("sup", {}, `${id}`),
        slice(start, end),
      ),
    ]);
    refill(this.element, pieces, slice(propositions.at(-1)?.end ?? 0));
    this.#resetTabStop();
  }

  nearest(id) {
    return this.element.querySelector(`[data-id="${id}"]`);
  }
}
