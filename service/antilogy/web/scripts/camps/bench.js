import { html } from "../dom.js";
import { CAMPS } from "../shares.js";
import { capitalised, counted, percent, rowName } from "../wording.js";
import { groupsCard } from "../workbench/groups.js";
import { live } from "../workbench/live.js";
import { CHOICES, REASONS } from "./choices.js";
import { campCounts, campsChart } from "./counts.js";
import { facts } from "./facts.js";
import { campQuotes } from "./quotes.js";

export const CAMPS_BENCH = {
  counts: campCounts,
  chart: campsChart,
  overview,
  describe: ({ camp, reason }) => `is ${camp}${REASONS[reason] ? `: ${REASONS[reason].toLowerCase()}` : ""}`,
  describeMove: ({ from, to, count }) => `${counted(count, "row")} from ${from} to ${to}`,
  filters,
  actions: () => CHOICES,
  row: (row) => ({ facts: rowFacts(row) }),
  teach: () => ({
    choices: [{ key: "Enter", label: "Accept", change: ({ camp, reason }) => ({ camp, reason }) }, ...CHOICES],
    hint: "The filled button is the present answer. Accept it, or choose another.",
  }),
  audit: () => ({
    choices: CAMPS.map((camp) => ({ key: camp[0], label: capitalised(camp), camp, change: () => ({ camp }) })),
    hint: "Neutral is for anything that takes no side, or is off topic.",
    estimated: "camp",
    describe: ({ camp }) => `is ${camp}`,
  }),
};

function overview(parts) {
  const { review } = parts;
  return [
    live(html("div", { class: "card thirds" }), parts, () => CAMPS.map((name) => campQuotes(name, parts))),
    groupsCard(parts),
    live(html("div", { class: "card halves" }), parts, () => facts(review)),
  ];
}

function filters({ summary }) {
  const quotes = CAMPS.flatMap((name) => summary.camps[name].representatives).filter(({ count }) => count > 0);
  const quoted = ({ index, text }) => [index, text || "(empty)"];
  return [
    { name: "camp", label: "Camp", choices: CAMPS.map((name) => [name, capitalised(name)]) },
    { name: "reason", label: "Why neutral", choices: Object.entries(REASONS) },
    { name: "representative", label: "Quotation", choices: quotes.map(quoted) },
  ];
}

function rowFacts(row) {
  const sure = row.model_confidence != null && row.text ? `, ${percent(row.model_confidence)} likely` : "";
  return [
    `Model: ${row.model_camp}${sure}`,
    row.reason !== "no_side" && REASONS[row.reason],
    row.duplicate_of != null && `Repeats ${rowName(row.duplicate_of).toLowerCase()}`,
  ];
}
