// Deeper branches would leave no room for their text on a phone.
const DEEPEST = 4;

/**
 * Lays a graph out as trees of `{ id, link, branches, note }`, with every link drawn once and the
 * theses first. A proposition with several targets has its own branches only where it first appears.
 */
export function forest({ relations, theses }) {
  const into = linksByTarget(relations);
  const sources = new Set(relations.map((link) => link.source));
  const claims = [...into.keys()].filter((id) => !sources.has(id)).sort((a, b) => a - b);
  const waiting = [...theses, ...claims].map((id) => ({ id }));
  const seen = new Set();

  function grow(id, link, depth, continued) {
    if (seen.has(id)) return { id, link, branches: [], note: "also above" };
    if (depth === DEEPEST && into.has(id)) {
      continued.push({ id, note: "continued" });
      return { id, link, branches: [], note: "continued below" };
    }
    seen.add(id);
    const branches = (into.get(id) ?? []).map((each) => grow(each.source, each, depth + 1, continued));
    return { id, link, branches };
  }

  const trees = [];
  while (waiting.length) {
    const [{ id, note }, continued] = [waiting.shift(), []];
    if (!seen.has(id)) trees.push({ ...grow(id, null, 0, continued), note });
    waiting.unshift(...continued);
  }
  return trees;
}

/** The propositions beneath a tree's top. */
export const beneath = (tree) => tree.branches.flatMap((branch) => [branch, ...beneath(branch)]);

function linksByTarget(links) {
  const into = new Map(links.map((link) => [link.target, []]));
  for (const link of [...links].sort((a, b) => a.source - b.source)) into.get(link.target).push(link);
  return into;
}
