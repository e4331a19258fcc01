import { askForText, closed } from "../dialogs.js";
import { aside, bringIntoView, button, html, labelled, quotation, select } from "../dom.js";
import { attempting, problemArea } from "../notices.js";
import { campsInWords } from "../shares.js";
import { capitalised, counted, number, rowName, shortened } from "../wording.js";
import { live } from "../workbench/live.js";
import { quoteChoices } from "../workbench/quoting.js";

const LONGEST_CHOICE = 70;

export function themeCards(parts) {
  const { review } = parts;
  const problem = problemArea();
  const edit = async (id, change) => {
    await attempting(problem, () => review.editTheme(id, change), "It was not saved.");
    if (problem.firstChild) bringIntoView(problem);
  };
  const draw = () => {
    const { themes } = review.summary;
    return themes.length ? themes.map((theme) => card(theme, parts, edit)) : aside("No theme was found.");
  };
  return [problem, live(html("div", { class: "stack findings" }), parts, draw)];
}

function card(theme, { review, bar }, edit) {
  const { id, label, keywords, count, distinct, camps, quotes, merged = [], model_label: own } = theme;
  const others = review.summary.themes.filter((other) => other !== theme);
  const action = (words, work) =>
    button(words, work, { class: "slight", "aria-label": `${words}: ${label}`, "data-focus": `${work.name}-${id}` });
  async function rename() {
    const name = await askForText("Rename this theme", "Name", label);
    if (name) edit(id, { label: name });
  }
  async function merge() {
    const list = select({}, others.map((other) => [other.id, shortened(other.label, LONGEST_CHOICE)]));
    const content = [html("p", {}, `The rows of “${label}” join the theme that you choose.`), labelled("Merge into", list)];
    if (!(await closed({ title: "Merge this theme", content, action: "Merge" }))) return;
    edit(id, { merge_into: Number(list.value) });
  }
  const restore = () => edit(id, { label: null });
  const part = (member) => {
    const separate = button("Separate", () => edit(member.id, { merge_into: null }), { class: "slight" });
    return aside("Includes ", html("q", { dir: "auto" }, member.label), " ", separate);
  };
  const facts = [camps && campsInWords(camps), distinct < count && `${number(distinct)} distinct`, keywords.join(", ")];
  return html(
    "article",
    { class: "card stack" },
    html(
      "div",
      { class: "under" },
      html("h3", { dir: "auto" }, label),
      html("div", { class: "actions" }, own && action("Reset name", restore), action("Rename", rename), others.length > 0 && action("Merge", merge)),
    ),
    aside(
      html("a", { href: review.link({ view: "rows", theme: id }) }, counted(count, "statement")),
      facts.filter(Boolean).map((fact) => ` · ${fact}`),
    ),
    merged.map(part),
    html("div", { class: "halves" }, quotes.map((quoted) => quote(quoted, bar))),
  );
}

function quote({ index, text, camp, pinned }, bar) {
  const caption = [camp && capitalised(camp), rowName(index)].filter(Boolean).join(" · ");
  return quotation(camp ?? "", text, caption, quoteChoices(index, pinned || null, bar));
}
