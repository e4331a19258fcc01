import { rove } from "../roving.js";

/** A proposition that is pointed at or focused in one pane lights up in both. */
export function linkPanes(...panes) {
  const light = (id) => {
    for (const each of panes.flatMap((pane) => within(pane, ".lit"))) each.classList.remove("lit");
    for (const each of panes.flatMap((pane) => showing(pane, id))) each.classList.add("lit");
  };
  panes.forEach((pane, place) => {
    const other = panes[1 - place];
    const enter = ({ target }) => {
      const id = idOf(target) ?? idOf(document.activeElement);
      light(id);
      if (idOf(target)) scrollWithin(other, showing(other, id)[0]);
    };
    pane.addEventListener("pointerover", enter);
    pane.addEventListener("focusin", enter);
    pane.addEventListener("pointerleave", () => light(idOf(document.activeElement)));
    pane.addEventListener("focusout", () => light(undefined));
    rove(pane, within(pane, "[data-id]"));
  });
}

const within = (pane, selector) => [...pane.querySelectorAll(selector)];

const showing = (pane, id) => within(pane, `[data-id="${id}"]`);

function idOf(element) {
  const data = element?.closest("[data-id], [data-source]")?.dataset;
  return data?.id ?? data?.source;
}

/** `scrollIntoView` would move the page too, and with it whatever is under the pointer. */
function scrollWithin(pane, element) {
  const [outer, inner] = [pane, element].map((each) => each.getBoundingClientRect());
  if (inner.top < outer.top || inner.bottom > outer.bottom) {
    pane.scrollTop += inner.top - outer.top - outer.height / 3;
  }
}
