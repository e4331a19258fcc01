import { html } from "../dom.js";
import { shortened } from "../wording.js";

const LONGEST_CHOICE = 60;

/** A theme's `name` is the one that the tables and the report use too. */
export const themeName = ({ name, named_by: author }) => [
  html("bdi", {}, name),
  author === "second_reader" && html("small", { class: "by-llm", title: "This name was written by an LLM." }, "LLM"),
];

/** For a list to choose from, in which each sub-theme follows its parent. */
export function themeChoices(review, themes = review.summary.themes) {
  return themes.map((theme) => [theme.id, "– ".repeat(ancestors(review, theme.id).length) + shortened(theme.name, LONGEST_CHOICE)]);
}

/** The ids of the themes that hold this one, from its parent up. */
export function ancestors(review, id) {
  const parent = review.theme(id)?.parent;
  return parent == null ? [] : [parent, ...ancestors(review, parent)];
}

export const isWithin = (review, id, outer) => id === outer || ancestors(review, id).includes(outer);

/** A row in a sub-theme is in its parents too, which need not be said. */
export const innermost = (review, ids) => ids.filter((id) => !ids.some((other) => ancestors(review, other).includes(id)));

export const idsOf = (row) => (row.themes ?? []).map(({ id }) => id);
