import { changes } from "../camps/counts.js";
import { trimming } from "../camps/facts.js";
import { aside, button, html, on, select } from "../dom.js";
import { bar, CAMPS, campsBar } from "../shares.js";
import { capitalised, counted, number, shortened } from "../wording.js";
import { groupsCard } from "../workbench/groups.js";
import { themeCards } from "./cards.js";

const LONGEST_LABEL = 48;
const MOST_CHARTED = 12;
const NO_THEME = -1;

export const THEMES_BENCH = {
  counts,
  chart: ({ summary, summary: { unthemed, non_answers: none } }) => [
    aside(`Outside the themes: ${counted(unthemed, "statement")}`, none > 0 && ` and ${counted(none, "non-answer")}`, "."),
    trimming(summary),
  ],
  views: { overview: (parts) => [themeCards(parts), groupsCard(parts)] },
  describe: (row) => `${row.camp ? `is ${row.camp}, and ` : ""}has ${counted(row.themes.length, "theme")}`,
  filters: ({ summary, context }) => [
    { name: "theme", label: "Theme", choices: [...summary.themes.map(named), [NO_THEME, "No theme"]] },
    context && { name: "camp", label: "Camp", choices: CAMPS.map((name) => [name, capitalised(name)]) },
  ],
  actions: ({ context }) => (context ? CAMPS : []).map(campAction),
  row: (row, review, correct, item) => ({
    content: marked(row),
    facts: [row.model_camp && `Model: ${row.model_camp}`, row.reason === "no_answer" && "Not an answer"],
    controls: chips(row, review.summary.themes, correct, item),
  }),
};

const named = ({ id, label }) => [id, shortened(label, LONGEST_LABEL)];

const idsOf = (row) => (row.themes ?? []).map(({ id }) => id);

/** A correction replaces the last one whole, so a new camp must carry the themes along. */
const relabelled = (change) => (row) => ({ camp: row.correction?.camp, themes: row.correction?.themes, ...change(row) });

const campAction = (camp) => ({
  key: camp[0],
  label: capitalised(camp),
  camp,
  change: relabelled(() => ({ camp })),
  holds: (row) => row.camp === camp,
});

function counts(review) {
  const { themes, review: done } = review.summary;
  const most = Math.max(1, ...themes.map(({ count }) => count));
  const line = ({ id, label, count, camps }) =>
    html(
      "li",
      {},
      html("a", { href: review.link({ view: "rows", theme: id }), dir: "auto" }, shortened(label, LONGEST_LABEL)),
      html("b", {}, number(count)),
      camps ? campsBar(camps, most) : bar([{ from: 0, to: count / most, kind: "for" }]),
    );
  const key = CAMPS.map((name) => html("span", { class: `swatch ${name}` }, name));
  return [
    html("h4", {}, counted(themes.length, "theme")),
    html("ol", { class: "ranking" }, themes.slice(0, MOST_CHARTED).map(line)),
    review.context && aside(key),
    themes.length > MOST_CHARTED && aside(`The overview has ${number(themes.length - MOST_CHARTED)} more.`),
    changes(done),
  ];
}

/** The text, with the spans that raise a theme marked where they are less than all of it. */
function marked({ text, themes }) {
  const points = Array.from(text);
  const spans = themes.filter(({ start, end }) => end - start < points.length).sort((a, b) => a.start - b.start);
  let at = 0;
  const upTo = (end) => points.slice(at, (at = Math.max(at, end))).join("");
  return [spans.map(({ start, end }) => [upTo(start), html("mark", { class: "premise" }, upTo(end))]), upTo(points.length)];
}

/** A theme that was removed keeps its place in the `item`, struck out, so that no other moves. */
function chips(row, themes, correct, item) {
  const own = idsOf(row);
  const drawn = [...item.querySelectorAll("[data-theme]")].map((chip) => Number(chip.dataset.theme));
  const chip = ({ id, label }) => {
    const isOwn = own.includes(id);
    const without = relabelled((now) => ({ themes: idsOf(now).filter((other) => other !== id) }));
    return button(`${shortened(label, LONGEST_LABEL)} ×`, () => isOwn && correct(without), {
      "aria-label": `${isOwn ? "Remove" : "Removed"} the theme ${label}`,
      "aria-disabled": !isOwn && "true",
      "data-theme": id,
      "data-focus": `theme-${id}`,
    });
  };
  const shown = [...new Set([...drawn, ...own])].flatMap((id) => themes.filter((theme) => theme.id === id));
  const add = (id) => correct(relabelled((now) => ({ themes: [...new Set([...idsOf(now), id])] })));
  return html("div", { class: "chips" }, themeAdder(themes.filter(({ id }) => !own.includes(id)), add), shown.map(chip));
}

/** Each arrow key or letter changes a list's value, so a choice by keyboard waits for Enter. */
function themeAdder(themes, add) {
  const list = select({ "aria-label": "Add a theme", "data-focus": "add" }, [["", "Add a theme…"], ...themes.map(named)]);
  let isByKeyboard = false;
  const accept = () => {
    add(Number(list.value));
    [list.value, confirm.hidden] = ["", true];
  };
  const confirm = button(["Add ", html("kbd", { "aria-hidden": true }, "Enter")], accept, { hidden: true });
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
