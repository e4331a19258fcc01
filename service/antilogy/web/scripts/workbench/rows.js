import { aside, button, fill, html, on, refill } from "../dom.js";
import { explained } from "../messages.js";
import { attempting, problemArea, statusLine } from "../notices.js";
import { remember, remembered } from "../returning.js";
import { noteAddress } from "../router.js";
import { isPlainKey, rove } from "../roving.js";
import { counted, rowName } from "../wording.js";
import { filterBar } from "./filters.js";
import { quoteChoices } from "./quoting.js";
import { EXCLUDE } from "./sheet.js";

const PAGE = 50;
const LARGEST_PAGE = 1000;
const ROW = "li[data-index]";
const STATES = { confirmed: "✓ Confirmed", corrected: "✎ Corrected", excluded: "Left out" };
const DECIDERS = { learned: "Learned from your labels", second_reader: "Decided by the second reader, an LLM" };
const EXCLUDED = { ...EXCLUDE, holds: (row) => row.status === "excluded" };
const RESET = { key: "r", label: "Reset", change: () => null };

/**
 * The rows that match the filters, a page at a time. A corrected row stays until they change.
 * The bench may offer rows of its own choosing instead, as `{ heading, actions, read }`.
 */
export function rowsView(bench, parts) {
  const { review, bar, params, signal } = parts;
  const offered = bench.offered?.(parts);
  const list = html("ol", { class: "statements" });
  const [problem, status] = [problemArea(), statusLine()];
  const more = button("Show more", () => load(), { hidden: true });
  const filters = filterBar(review, bench.filters(review), params, () => restart());
  const actions = [...(offered?.actions ?? [...bench.actions(review), EXCLUDED]), RESET];
  const resetTabStop = rove(list, ROW);
  let query, cursor, loading, search;

  function restart(limit) {
    if (signal.aborted) return;
    search?.abort();
    [query, cursor, loading, search] = [filters.values(), null, null, new AbortController()];
    if (!offered) noteAddress(`results/${review.job.id}`, { question: review.question || null, view: "rows", ...query });
    load(limit);
  }

  function load(limit = PAGE) {
    return (loading ??= attempting(problem, async () => {
      const current = AbortSignal.any([signal, search.signal]);
      try {
        show(await (offered?.read(current) ?? review.ask("GET", "rows", { ...query, cursor, limit, signal: current })));
      } finally {
        if (!current.aborted) loading = null;
      }
    }));
  }

  function show({ items, next_cursor: next, total }) {
    if (!cursor) {
      fill(list);
      fill(status, total ? counted(total, "row") : "No row matches.");
    }
    review.note(items);
    list.append(...items.map((row) => draw(html("li", { "data-index": row.index, tabindex: -1 }), row)));
    [cursor, more.hidden] = [next, !next];
    remember({ rows: list.children.length });
    resetTabStop();
  }

  /** Every control is always there, and no text that changes is above one, so that none moves. */
  function draw(item, row) {
    item.className = `${row.camp ?? ""} ${row.status}`;
    const correct = (change) => apply(item, change);
    if (row.error) return fill(item, text(row), aside(`${rowName(row.index)} · ${explained(row.error)}`));
    const { content, facts, controls } = bench.row(row, parts, correct, item);
    const known = [rowName(row.index), row.group && `Group: ${row.group}`, DECIDERS[row.decided_by], ...facts, row.correction?.teach && "Teaches the model"];
    const state = STATES[row.status] && html("b", { class: "state" }, STATES[row.status]);
    const quoting = quoteChoices(row.index, row.correction?.quote, bar);
    return refill(
      item,
      text(row, content),
      html("div", { class: "choices" }, actions.map((action) => choice(action, row, correct))),
      controls,
      html("div", { class: "under" }, aside(state, known.filter(Boolean).join(" · ")), quoting),
    );
  }

  async function apply(item, change) {
    if (!item.contains(document.activeElement) || document.activeElement.tabIndex < 0) {
      item.focus({ preventScroll: true });
    }
    item.ariaBusy = true;
    const isSaved = await bar.correct(Number(item.dataset.index), change);
    item.ariaBusy = null;
    item.classList.toggle("unsaved", !isSaved);
  }

  on(list, "focusin", ({ target }) => target === list.lastChild && cursor && load());
  on(list, "keydown", (event) => {
    const item = event.target.closest(ROW);
    const pressed = event.key.toLowerCase();
    const action = actions.find(({ key }) => key === pressed);
    if (!action || !item || event.repeat || !isPlainKey(event)) return;
    if (!item.matches(".failed")) apply(item, action.change);
    item.nextSibling?.focus();
  });
  const redraw = ({ detail: row }) => {
    const item = list.querySelector(`[data-index="${row.index}"]`);
    if (item) draw(item, row);
  };
  review.addEventListener("row", redraw, { signal });
  const asManyAsBefore = () => restart(Math.min(Math.max(PAGE, remembered().rows ?? 0), LARGEST_PAGE));
  review.addEventListener("recoded", asManyAsBefore, { signal });
  asManyAsBefore();
  const tools = html("div", { class: "actions" }, !offered && bench.tools?.(parts, filters.values), status);
  return [offered?.heading ?? filters.element, html("div", { class: "under" }, tools, keyHelp(actions)), list, problem, more];
}

function text(row, content = row.text) {
  return html("p", { class: "words", dir: "auto" }, row.text ? content : html("i", {}, "(empty)"));
}

/** The keys reach these, so they are no tab stops. */
function choice({ label, change, camp, holds }, row, correct) {
  const isIdle = label === RESET.label && row.status === "unread";
  const attributes = { class: camp, tabindex: -1, "aria-pressed": holds && `${holds(row)}`, "aria-disabled": isIdle && "true" };
  return button(label, () => isIdle || correct(change), attributes);
}

function keyHelp(actions) {
  const keys = [["↑↓", "move"], ...actions.map(({ key, label }) => [key, label]), ["u", "undo"]];
  const help = ([key, label]) => html("span", {}, html("kbd", {}, key.toUpperCase()), ` ${label.toLowerCase()}`);
  return html("p", { class: "aside keys" }, "On a row:", keys.map(help));
}
