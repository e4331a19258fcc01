/**
 * Lays a graph out as trees of `{ id, link, branches, isRepeat }`, with every link drawn once and the
 * theses first. A proposition with several targets has its own branches only where it first appears.
 */
export function forest({ relations, theses }) {
  const into = Map.groupBy(relations.toSorted((a, b) => a.source - b.source), (link) => link.target);
  const sources = new Set(relations.map((link) => link.source));
  const claims = [...into.keys()].filter((id) => !sources.has(id)).sort((a, b) => a - b);
  const seen = new Set();

  function grow(id, link) {
    if (seen.has(id)) return { id, link, branches: [], isRepeat: true };
    seen.add(id);
    return { id, link, branches: (into.get(id) ?? []).map((branch) => grow(branch.source, branch)) };
  }

  return [...theses, ...claims].flatMap((id) => (seen.has(id) ? [] : grow(id)));
}

/** The propositions beneath a tree's top. */
export const beneath = (tree) => tree.branches.flatMap((branch) => [branch, ...beneath(branch)]);
