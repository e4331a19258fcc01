import { trimming } from "../camps/facts.js";
import { aside, button, html } from "../dom.js";
import { CAMPS } from "../shares.js";
import { capitalised, counted } from "../wording.js";
import { groupsCard } from "../workbench/groups.js";
import { addTheme } from "./adding.js";
import { themesByGroup } from "./by-group.js";
import { NO_THEME, themeCards } from "./cards.js";
import { themeCounts } from "./counts.js";
import { idsOf, innermost, themeChoices, themeName } from "./names.js";
import { ThemePicker } from "./picker.js";
import { campAction, chips, marked, resembling } from "./rows.js";

const MOST_NAMED = 2;

export const THEMES_BENCH = {
  counts: themeCounts,
  chart: ({ summary }) => [summary.non_answers > 0 && aside(`The themes leave out ${counted(summary.non_answers, "non-answer")}.`), trimming(summary)],
  overview: themeCards,
  groups: (parts) => groupsCard(parts, themesByGroup),
  describe: (row, review) => `${row.camp ? `is ${row.camp}, and ` : ""}${having(idsOf(row), review)}`,
  describeMove: ({ from, to, count }, review) => [
    html("q", {}, themeName(review.theme(to ?? from) ?? { name: "A theme" })),
    ` ${to === null ? "lost" : "gained"} ${counted(count, "row")}`,
  ],
  filters: (review) => [
    { name: "theme", label: "Theme", choices: [[NO_THEME, "No theme"], ...themeChoices(review)] },
    review.context && { name: "camp", label: "Camp", choices: CAMPS.map((name) => [name, capitalised(name)]) },
  ],
  offered: resembling,
  tools: (parts, filters) => button("New theme from these rows", () => addTheme(parts, { filters: filters() }), { class: "slight" }),
  actions: ({ context }) => (context ? CAMPS : []).map(campAction),
  row: (row, parts, correct, item) => ({
    content: marked(row),
    facts: [row.model_camp && `Model: ${row.model_camp}`, row.reason === "no_answer" && "Not an answer"],
    controls: chips(row, parts, correct, item),
  }),
  teach: (review) => ({
    ...picking(review, "Accept", (row) => ({ camp: row.correction?.camp })),
    hint: "Switch a theme off or on, and then accept. A row may raise several themes, or none.",
  }),
  audit: (review) => ({
    ...picking(review, "Save and go on", () => ({})),
    hint: "Choose every theme that the row raises, which may be none.",
    estimated: "theme",
    advice: "Finish the codebook first, since a theme that is added later gets no estimate.",
    describe: ({ themes }) => having(themes, review),
  }),
};

function picking(review, label, kept) {
  const picker = new ThemePicker(review);
  return { picker, choices: [{ key: "Enter", label, change: (row) => ({ ...kept(row), themes: picker.ids }) }] };
}

function having(ids, review) {
  const names = innermost(review, ids).map((id) => `“${review.theme(id)?.name}”`);
  if (!names.length) return "has no theme";
  return names.length > MOST_NAMED ? `has ${names.length} themes` : `is in ${names.join(" and ")}`;
}
