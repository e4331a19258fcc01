// Deeper branches would leave no room for their text on a phone.
const DEEPEST = 4;

/**
 * Lays a graph out as trees of `{ id, link, branches, note }`, with every link drawn once.
 * A proposition with several targets has its own branches only where it first appears.
 */
export function forest(links) {
  const into = linksByTarget(links);
  const sources = new Set(links.map((link) => link.source));
  const targets = [...into.keys()].sort((a, b) => a - b);
  const waiting = targets.filter((id) => !sources.has(id));
  const seen = new Set();

  function grow(id, link, depth) {
    if (seen.has(id)) return { id, link, branches: [], note: "also above" };
    if (depth === DEEPEST && into.has(id)) {
      waiting.unshift(id);
      return { id, link, branches: [], note: "continued below" };
    }
    seen.add(id);
    const branches = (into.get(id) ?? []).map((each) => grow(each.source, each, depth + 1));
    return { id, link, branches };
  }

  // A user's link can close a cycle, which no claim leads to.
  waiting.push(...targets);
  const trees = [];
  while (waiting.length) {
    const id = waiting.shift();
    if (!seen.has(id)) trees.push(grow(id, null, 0));
  }
  return trees;
}

function linksByTarget(links) {
  const into = new Map(links.map((link) => [link.target, []]));
  for (const link of [...links].sort((a, b) => a.source - b.source)) into.get(link.target).push(link);
  return into;
}
