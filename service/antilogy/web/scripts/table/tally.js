import { send } from "../api.js";

// Odd, so that stances near zero share the middle bar.
const BINS = 11;
const MOST_FAILURES = 10;

/** Counts the rows as they stream in, and keeps none of them. */
export async function tallied(id, signal) {
  const response = await send("GET", `jobs/${id}/result?format=jsonl`, { signal });
  const tally = { bins: Array(BINS).fill(0), copies: new Map(), failures: [], truncated: 0 };
  for await (const lines of batchesOfLines(response.body)) {
    for (const line of lines) count(tally, JSON.parse(line));
  }
  return tally;
}

function count(tally, row) {
  if (row.error) {
    if (tally.failures.length < MOST_FAILURES) tally.failures.push(row);
    return;
  }
  tally.bins[Math.max(0, Math.min(BINS - 1, Math.floor(((row.stance + 1) / 2) * BINS)))] += 1;
  if (row.truncated) tally.truncated += 1;
  if (row.duplicate_of !== null) {
    tally.copies.set(row.duplicate_of, (tally.copies.get(row.duplicate_of) ?? 0) + 1);
  }
}

async function* batchesOfLines(body) {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
    const lines = (rest + piece.value).split("\n");
    rest = lines.pop();
    yield lines;
  }
}
