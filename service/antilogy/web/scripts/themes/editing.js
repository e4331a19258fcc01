// What can be done to a theme. Each asks first, since the cards then change places.

import { agreed, closed } from "../dialogs.js";
import { html, labelled, select } from "../dom.js";
import { counted } from "../wording.js";
import { isWithin, themeChoices } from "./names.js";

const MOST_PARTS = 20;

export const EDITS = { Rename: rename, Split: split, Nest: nest, Merge: merge, Remove: remove };

/** A field that is left out stays as it is, and null clears it. */
export function edit({ review, bar }, id, change, outcome) {
  return bar.perform(() => review.change("PUT", `themes/${id}`, change), () => outcome, "It was not saved.");
}

async function rename(theme, parts) {
  const name = html("input", { value: theme.name, required: theme.added, maxlength: 200, autocomplete: "off" });
  const description = html("textarea", { rows: 2, maxlength: 1000 }, theme.description);
  const content = [
    labelled("Name", name, !theme.added && "Leave it empty to get its first name back"),
    labelled("Description", description, "Optional: what belongs in it"),
  ];
  const answer = closed({ title: "Rename this theme", content, action: "Save" });
  name.select();
  if (!(await answer)) return;
  const changed = Object.entries({ label: name, description }).filter(([, field]) => field.value !== field.defaultValue);
  const change = Object.fromEntries(changed.map(([key, field]) => [key, field.value.trim() || null]));
  if (changed.length) edit(parts, theme.id, change, `“${change.label ?? theme.name}” was saved.`);
}

async function split({ id, name }, { review, bar }) {
  const count = html("input", { type: "number", min: 2, max: MOST_PARTS });
  const content = [html("p", {}, `The rows of “${name}” are divided by subject into sub-themes.`), labelled("How many", count, "Optional")];
  if (!(await closed({ title: "Split this theme", content, action: "Split" }))) return;
  const say = ({ themes }) => `“${name}” was split into ${counted(themes.length, "sub-theme")}.`;
  bar.perform(() => review.change("POST", `themes/${id}/split`, count.value ? { count: count.valueAsNumber } : {}), say, "It was not split.");
}

async function nest(theme, parts) {
  const list = select({}, [["", "No other theme"], ...others(theme, parts.review)], theme.parent);
  const content = [html("p", {}, `The rows of “${theme.name}” then count in the wider theme too.`), labelled("Part of", list)];
  if (!(await closed({ title: "Nest this theme", content, action: "Nest" }))) return;
  const parent = parts.review.theme(parseInt(list.value));
  edit(parts, theme.id, { parent: parent?.id ?? null }, `“${theme.name}” is part of ${parent ? `“${parent.name}”` : "no other theme"}.`);
}

async function merge(theme, parts) {
  const list = select({ required: true }, others(theme, parts.review));
  const content = [html("p", {}, `The rows of “${theme.name}” join the theme that you choose.`), labelled("Merge into", list)];
  if (!(await closed({ title: "Merge this theme", content, action: "Merge" }))) return;
  const { id, name } = parts.review.theme(Number(list.value));
  edit(parts, theme.id, { merge_into: id }, `“${theme.name}” was merged into “${name}”.`);
}

async function remove({ id, name }, parts) {
  const words = `“${name}” leaves the codebook. Its rows stay, with their other themes.`;
  if (await agreed("Remove this theme?", words, "Remove")) edit(parts, id, { removed: true }, `“${name}” was removed.`);
}

const others = (theme, review) => themeChoices(review, review.summary.themes.filter(({ id }) => !isWithin(review, id, theme.id)));
