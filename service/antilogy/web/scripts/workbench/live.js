import { refill } from "../dom.js";

/** Fills the element with what `draw` gives, now and whenever the counts change. */
export function live(element, { review, signal }, draw) {
  review.addEventListener("summary", () => refill(element, draw()), { signal });
  return refill(element, draw());
}
