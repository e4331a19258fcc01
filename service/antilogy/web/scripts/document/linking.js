import { button, fill, html, on } from "../dom.js";
import { shortened } from "../wording.js";

const SIDE_BY_SIDE = matchMedia("(min-width: 56rem)");
const LONGEST_QUOTE = 110;

/**
 * A proposition that is pointed at, focused or tapped in one pane lights up in both. Where the other
 * pane is off screen, the returned card says how it is linked, leads there, and can make it the thesis.
 */
export function linkPanes(text, map, graph, makeThesis) {
  const card = html("div", { class: "peek", role: "status" });
  const panes = [text, map];
  let lit;

  function light(id) {
    lit = id;
    for (const pane of panes) {
      for (const node of pane.element.querySelectorAll(".lit")) node.classList.remove("lit");
      if (id !== undefined) pane.nearest(id)?.classList.add("lit");
    }
  }

  function follow(id, other) {
    light(id);
    if (SIDE_BY_SIDE.matches) scrollWithin(other.element, other.nearest(id));
  }

  function choose(id, other) {
    if (SIDE_BY_SIDE.matches) map.unfoldTo(id);
    else fill(card, peek(id, graph()), html("div", { class: "actions" }, actions(id, other)));
    follow(id, other);
  }

  function actions(id, other) {
    const promote = () => {
      fill(card);
      makeThesis(id);
    };
    return [
      button(`Show in the ${other === map ? "map" : "text"}`, () => go(id, other)),
      !graph().theses.includes(id) && button("Make this the thesis", promote),
      button("Close", () => fill(card), { class: "slight" }),
    ];
  }

  function go(id, pane) {
    map.unfoldTo(id);
    fill(card);
    pane.nearest(id).focus({ preventScroll: true });
    pane.nearest(id).scrollIntoView({ block: "center" });
  }

  panes.forEach(({ element }, place) => {
    const other = panes[1 - place];
    const withId = (handle) => (event) => {
      const id = idOf(event.target);
      if (id !== undefined) handle(id, event);
    };
    // Not pointerover, which also fires under a swipe, and when the page moves beneath the mouse.
    on(element, "pointermove", withId((id, { pointerType }) => pointerType === "mouse" && id !== lit && follow(id, other)));
    on(element, "pointerleave", () => light(idOf(document.activeElement)));
    on(element, "focusin", withId((id, { target }) => (target.dataset.id ? follow(id, other) : light(id))));
    on(element, "click", withId((id, { target }) => !target.closest("button") && choose(id, other)));
    on(element, "keydown", withId((id, { key, target }) => key === "Enter" && target.dataset.id && go(id, other)));
  });
  return card;
}

function idOf(element) {
  const data = element?.closest("[data-id], [data-source]")?.dataset;
  return data && Number(data.id ?? data.source);
}

/** `scrollIntoView` would move the page too, and with it whatever is under the pointer. */
function scrollWithin(pane, element) {
  if (!element) return;
  const [outer, inner] = [pane, element].map((box) => box.getBoundingClientRect());
  if (inner.top < outer.top || inner.bottom > outer.bottom) {
    pane.scrollTop += inner.top - outer.top - outer.height / 3;
  }
}

function peek(id, { propositions, relations, theses }) {
  const line = ({ type, target }) =>
    html(
      "p",
      { class: type },
      html("strong", {}, `${id} ${type}s ${target}: `),
      html("bdi", {}, shortened(propositions[target].text, LONGEST_QUOTE)),
    );
  const own = relations.filter(({ source }) => source === id).map(line);
  const standing = theses.includes(id) ? "is the thesis" : propositions[id].role === "claim" ? "is a claim" : "has no link";
  return own.length ? own : html("p", {}, html("strong", {}, `${id} ${standing}.`));
}
