// An address is #screen, or #screen/id, with perhaps a query. Browsers send none of it to a server.

import { returnToPlace, startRemembering } from "./returning.js";

/**
 * Calls a screen with a visit: `{ panel, id, params, signal, onParams }`. The signal fires when the
 * user leaves. Returns a function that starts the current visit afresh.
 */
export function startRouter(screens) {
  let current;
  const go = ({ afresh } = {}) => {
    const { name, id, params } = place(screens);
    const path = `${name}/${id}`;
    const isReturn = returnToPlace();
    if (!afresh && current?.path === path && current.visit.onParams?.(params, isReturn)) return;
    current?.controller.abort();
    const controller = new AbortController();
    const visit = { panel: reveal(name), id, params, signal: controller.signal };
    if (current && !afresh && !isReturn) scrollTo(0, 0);
    current = { path, controller, visit };
    screens[name](visit);
  };
  startRemembering();
  addEventListener("hashchange", () => go());
  go();
  return () => go({ afresh: true });
}

/** A list repeats its name. */
export function withQuery(path, params) {
  const pairs = Object.entries(params).flatMap(([name, values]) => [values].flat().map((value) => [name, value]));
  const given = pairs.filter(([, value]) => (value ?? "") !== "");
  return given.length ? `${path}?${new URLSearchParams(given)}` : path;
}

/** Changes the address without a new visit, and without a step for the Back button. */
export function noteAddress(path, params) {
  history.replaceState(history.state, "", withQuery(`#${path}`, params));
}

export function setTitle(title) {
  document.title = `${title} · Antilogy`;
}

function place(screens) {
  const [, name, id, query] = location.hash.match(/^#(\w+)(?:\/(\w+))?(?:\?(.*))?$/) ?? [];
  if (!Object.hasOwn(screens, name)) return { name: Object.keys(screens)[0], params: {} };
  return { name, id, params: Object.fromEntries(new URLSearchParams(query)) };
}

function reveal(name) {
  for (const link of document.querySelectorAll("#screens a")) {
    const isChosen = link.hash === `#${name}`;
    link.ariaCurrent = isChosen ? "page" : null;
    document.querySelector(`${link.hash}-panel`).hidden = !isChosen;
    if (isChosen) setTitle(link.textContent);
  }
  return document.getElementById(`${name}-panel`);
}
