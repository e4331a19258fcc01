// Each of these makes a document's next correction from its row. A thesis argues for nothing else,
// so of a thesis and a link from it, the later choice wins.

export const VERBS = { support: "supports", attack: "attacks", none: "has no link to" };

export const pairOf = ({ source, target }) => `${source}-${target}`;

export const linkInWords = ({ source, type, target }) => `${source} ${VERBS[type]} ${target}`;

export const thesesInWords = (theses) => (theses.length ? `the thesis is ${theses.join(" and ")}` : "there is no thesis");

/** A link with no type withdraws the correction of its pair. */
export const settingLink = (link) => (row) => {
  const { relations = [], theses } = row.correction ?? {};
  const others = relations.filter((other) => pairOf(other) !== pairOf(link));
  const isDrawn = link.type && link.type !== "none";
  return changed(row, link.type ? [...others, link] : others, theses?.filter((id) => !isDrawn || id !== link.source));
};

/** Null gives the model's theses back. */
export const settingTheses = (theses) => (row) => {
  const stays = ({ source, type }) => type === "none" || !theses?.includes(source);
  return changed(row, (row.correction?.relations ?? []).filter(stays), theses);
};

export const settingTeach = (teach) => (row) => ({ ...row.correction, teach });

/** The links of one graph that the next lacks, apart from one that the user changed on purpose. */
export function lostLinks(before, after, changedLink) {
  const kept = new Set([...after.relations, changedLink ?? []].flat().map(pairOf));
  return before.relations.filter((link) => !kept.has(pairOf(link)));
}

const changed = (row, relations, theses) => ({ ...row.correction, relations: relations.length ? relations : null, theses });
