import { button, html } from "../dom.js";
import { rowName } from "../wording.js";

const CHOICES = [
  { label: "Pin", quote: true, title: "Always quote this row", outcome: "is pinned as a quotation" },
  { label: "Bar", quote: false, title: "Never quote this row. It still counts.", outcome: "will not be quoted" },
];

/** Pins or bars a row as a quotation, or lifts that. `chosen` is the row's `quote` as it stands. */
export function quoteChoices(index, chosen, bar) {
  const choice = ({ label, quote, title, outcome }) => {
    const isChosen = quote === chosen;
    const change = (row) => ({ teach: false, ...row.correction, quote: isChosen ? null : quote });
    const say = () => `${rowName(index)} ${isChosen ? "may be quoted like any other" : outcome}.`;
    const attributes = { title, "aria-pressed": `${isChosen}`, "data-focus": `${label}-${index}` };
    return button(label, () => bar.correct(index, change, { say }), attributes);
  };
  const group = { class: "choices quoting", role: "group", "aria-label": `${rowName(index)} as a quotation` };
  return html("div", group, html("small", {}, "Quotation:"), CHOICES.map(choice));
}
