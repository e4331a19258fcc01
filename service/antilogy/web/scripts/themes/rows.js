// A theme's part in the list of rows.

import { aside, button, html, on, select } from "../dom.js";
import { capitalised } from "../wording.js";
import { recodeButton } from "../workbench/learning.js";
import { live } from "../workbench/live.js";
import { keyCap } from "../workbench/sheet.js";
import { addTheme } from "./adding.js";
import { idsOf, isWithin, themeChoices, themeName } from "./names.js";

const NEW_THEME = "new";

/** A correction replaces the last one whole, so a new camp must carry the themes along. */
export const relabelled = (change) => (row) => ({ camp: row.correction?.camp, themes: row.correction?.themes, ...change(row) });

const adding = (id) => relabelled((row) => ({ themes: [...new Set([...idsOf(row), id])] }));

const removing = (review, id) => relabelled((row) => ({ themes: idsOf(row).filter((other) => !isWithin(review, other, id)) }));

export const campAction = (camp) => ({
  key: camp[0],
  label: capitalised(camp),
  camp,
  change: relabelled(() => ({ camp })),
  holds: (row) => row.camp === camp,
});

/** In place of a filter's rows, those that resemble the theme `like`, each with a key that adds it. */
export function resembling(parts) {
  const { review, params } = parts;
  const id = parseInt(params.like);
  if (!review.theme(id)) return null;
  const title = () => ["Rows that resemble ", html("q", {}, review.theme(id) ? themeName(review.theme(id)) : "a theme that is gone")];
  return {
    heading: html(
      "div",
      { class: "card stack resembling" },
      live(html("h3", {}), parts, title),
      aside("Add those that belong. Then have the other rows coded again, so that the theme finds the rest."),
      html("div", { class: "actions" }, recodeButton(parts), button("Offer others", () => review.reload())),
    ),
    actions: [
      { key: "y", label: "Belongs", change: adding(id), holds: (row) => idsOf(row).includes(id) },
      { key: "d", label: "Does not belong", change: removing(review, id), holds: (row) => row.status !== "unread" && !idsOf(row).includes(id) },
    ],
    async read(signal) {
      const items = review.theme(id) ? (await review.ask("GET", `themes/${id}/similar`, { signal })).similar : [];
      return { items, total: items.length };
    },
  };
}

/** The text, with the spans that raise a theme marked where they are less than all of it. */
export function marked({ text, themes }) {
  const points = Array.from(text);
  const spans = themes.filter(({ start, end }) => end - start < points.length).sort((a, b) => a.start - b.start);
  let at = 0;
  const upTo = (end) => points.slice(at, (at = Math.max(at, end))).join("");
  return [spans.map(({ start, end }) => [upTo(start), html("mark", { class: "premise" }, upTo(end))]), upTo(points.length)];
}

/** A theme that was removed keeps its place in the `item`, struck out, so that no other moves. */
export function chips(row, parts, correct, item) {
  const { review } = parts;
  const own = idsOf(row);
  const drawn = [...item.querySelectorAll("[data-theme]")].map((chip) => Number(chip.dataset.theme));
  const chip = (theme) => {
    const isOwn = own.includes(theme.id);
    return button([themeName(theme), " ×"], () => isOwn && correct(removing(review, theme.id)), {
      "aria-label": `${isOwn ? "Remove" : "Removed"} the theme ${theme.name}`,
      "aria-disabled": !isOwn && "true",
      "data-theme": theme.id,
      "data-focus": `theme-${theme.id}`,
    });
  };
  const shown = [...new Set([...drawn, ...own])].flatMap((id) => review.theme(id) ?? []);
  const add = (value) => (value === NEW_THEME ? addTheme(parts, { rows: [row] }) : correct(adding(Number(value))));
  const others = themeChoices(review).filter(([id]) => !own.includes(id));
  return html("div", { class: "chips" }, row.text && themeAdder(others, add), shown.map(chip));
}

/** Each arrow key or letter changes a list's value, so a choice by keyboard waits for Enter. */
function themeAdder(choices, add) {
  const list = select({ "aria-label": "Add a theme", "data-focus": "add" }, [["", "Add a theme…"], ...choices, [NEW_THEME, "A new theme…"]]);
  let isByKeyboard = false;
  const accept = () => {
    add(list.value);
    [list.value, confirm.hidden] = ["", true];
  };
  const confirm = button(["Add ", keyCap("Enter")], accept, { hidden: true });
  on(list, "pointerdown", () => (isByKeyboard = false));
  on(list, "keydown", (event) => {
    isByKeyboard = true;
    if (event.key !== "Enter" || !list.value) return;
    event.preventDefault();
    accept();
  });
  on(list, "change", () => (list.value && !isByKeyboard ? accept() : (confirm.hidden = !list.value)));
  return [list, confirm];
}
