import { aside, button, html, quotation } from "../dom.js";
import { downloadButton } from "../downloads.js";
import { fileName } from "../jobs/actions.js";
import { problemArea } from "../notices.js";
import { withQuery } from "../router.js";
import { campsInWords } from "../shares.js";
import { capitalised, counted, interval, number, percent, rowName } from "../wording.js";
import { live } from "../workbench/live.js";
import { quoteChoices } from "../workbench/quoting.js";
import { addTheme } from "./adding.js";
import { edit, EDITS } from "./editing.js";
import { ancestors, themeName } from "./names.js";

export const NO_THEME = -1;

export function themeCards(parts) {
  const { review } = parts;
  const draw = () => {
    const { themes } = review.summary;
    return themes.length ? themes.map((theme) => card(theme, parts)) : aside("No theme was found.");
  };
  return [codebookTools(parts), live(html("div", { class: "stack findings" }), parts, draw)];
}

export function unthemedLink(review) {
  const href = review.link({ view: "rows", theme: NO_THEME });
  return html("a", { href, "data-focus": "unthemed" }, `${counted(review.summary.unthemed, "statement")} without a theme`);
}

function codebookTools(parts) {
  const { review } = parts;
  const problem = problemArea();
  const save = downloadButton({
    label: "Save the codebook",
    name: () => fileName(review.job, `${review.job.provenance?.questions.length ? `question-${review.question + 1}.` : ""}codebook.json`),
    load: async () => new Blob([JSON.stringify(await review.ask("GET", "codebook"), null, 2)], { type: "application/json" }),
    problem,
  });
  const reuse = () => (location.hash = withQuery("themes", { codebook: review.job.id, question: review.question || null }));
  const actions = html("div", { class: "actions" }, button("Add a theme", () => addTheme(parts)), save, button("Use it on another table", reuse));
  return [html("div", { class: "under codebook" }, actions, live(html("p", {}), parts, () => unthemedLink(review))), problem];
}

function card(theme, parts) {
  const { review, bar } = parts;
  const { id, name, description, keywords, count, distinct, camps, quotes, estimate, merged = [] } = theme;
  const action = ([words, work]) =>
    button(words, () => work(theme, parts), { class: "slight", "aria-label": `${words}: ${name}`, "data-focus": `${words}-${id}` });
  const part = (member) => {
    const separate = () => edit(parts, member.id, { merge_into: null }, `“${member.name}” is a theme of its own again.`);
    return aside("Includes ", html("q", { dir: "auto" }, member.name), " ", button("Separate", separate, { class: "slight" }));
  };
  const link = (words, params) => html("a", { href: review.link({ view: "rows", ...params }) }, words);
  const facts = [camps && campsInWords(camps), distinct < count && `${number(distinct)} distinct`, keywords.join(", ")];
  const [parent] = ancestors(review, id);
  return html(
    "article",
    { class: `card stack ${parent === undefined ? "" : "nested"}` },
    html("div", { class: "under" }, html("h3", {}, themeName(theme)), html("div", { class: "actions" }, Object.entries(EDITS).map(action))),
    description && html("p", {}, theme.named_by === "second_reader" && html("small", {}, "Written by an LLM: "), html("bdi", {}, description)),
    aside(
      link(counted(count, "statement"), { theme: id }),
      parent !== undefined && [" in ", html("q", { dir: "auto" }, review.theme(parent).name)],
      estimate && [" · ", html("b", {}, `Audited: ${percent(estimate.share)} (${interval(estimate)})`)],
      facts.filter(Boolean).map((fact) => ` · ${fact}`),
      " · ",
      link("Find more", { like: id }),
    ),
    merged.map(part),
    html("div", { class: "halves" }, quotes.map((quoted) => quote(quoted, bar))),
  );
}

function quote({ index, text, camp, pinned }, bar) {
  const caption = [camp && capitalised(camp), rowName(index)].filter(Boolean).join(" · ");
  return quotation(camp ?? "", text, caption, quoteChoices(index, pinned || null, bar));
}
