import { ask } from "../api.js";

const PAUSE_MILLISECONDS = { first: 200, longest: 1500 };
const PASSING_FAULTS = new Set([0, 429, 502, 503, 504]);

/** Yields the reply again and again, or null while the server is away. Jobs outlast its restart. */
export async function* polled(path, signal) {
  for (let pause = PAUSE_MILLISECONDS.first; ; pause *= 1.3) {
    yield await ask("GET", path, { signal }).catch(unlessPassing);
    await new Promise((wake) => setTimeout(wake, Math.min(pause, PAUSE_MILLISECONDS.longest)));
  }
}

function unlessPassing(error) {
  if (PASSING_FAULTS.has(error.status)) return null;
  throw error.status === 404 ? new Error("There is no such result. It may have expired, or belong to another key.") : error;
}
