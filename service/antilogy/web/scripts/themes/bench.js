import { changes } from "../camps/counts.js";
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
  chart: ({ summary: { unthemed, non_answers: none } }) =>
    aside(`Outside the themes: ${counted(unthemed, "statement")}`, none > 0 && ` and ${counted(none, "non-answer")}`, "."),
  views: { overview: (parts) => [themeCards(parts), groupsCard(parts)] },
  describe: (row) => `${row.camp ? `is ${row.camp}, and ` : ""}has ${counted(row.themes.length, "theme")}`,
  filters: ({ summary, context }) => [
    { name: "theme", label: "Theme", choices: [...summary.themes.map(named), [NO_THEME, "No theme"]] },
    context && { name: "camp", label: "Camp", choices: CAMPS.map((name) => [name, capitalised(name)]) },
  ],
  actions: ({ context }) =>
    (context ? CAMPS : []).map((camp) => ({ key: camp[0], label: capitalised(camp), camp, change: relabelled(() => ({ camp })) })),
  row: (row, review, correct) => ({
    content: marked(row),
    facts: [row.model_camp && `Model: ${row.model_camp}`, row.reason === "no_answer" && "Not an answer"],
    controls: row.status !== "excluded" && chips(row, review.summary.themes, correct),
  }),
};

const named = ({ id, label }) => [id, shortened(label, LONGEST_LABEL)];

const idsOf = (row) => row.themes.map(({ id }) => id);

/** A correction replaces the last one whole, so a new camp must carry the themes along. */
const relabelled = (change) => (row) => ({ camp: row.correction?.camp, themes: row.correction?.themes, ...change(row) });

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

function chips(row, themes, correct) {
  const own = themes.filter(({ id }) => idsOf(row).includes(id));
  const chip = ({ id, label }) => {
    const without = relabelled((now) => ({ themes: idsOf(now).filter((each) => each !== id) }));
    return button(`${shortened(label, LONGEST_LABEL)} ×`, () => correct(without), { "aria-label": `Remove the theme ${label}` });
  };
  const others = themes.filter((theme) => !own.includes(theme)).map(named);
  const add = select({ "aria-label": "Add a theme", "data-focus": "add" }, [["", "Add a theme…"], ...others]);
  on(add, "change", () => {
    const id = Number(add.value);
    if (add.value) correct(relabelled((now) => ({ themes: [...idsOf(now), id] })));
    add.value = "";
  });
  return html("div", { class: "chips" }, own.map(chip), others.length > 0 && add);
}
