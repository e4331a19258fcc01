import { send } from "./api.js";

const PATIENCE_MILLISECONDS = 60_000;

/** Runs changes one after another, so that the server ends with the user's last word. */
export class Saves {
  #last = Promise.resolve();

  inTurn(step) {
    const done = this.#last.then(async () => step()).finally(() => (waiting -= 1));
    waiting += 1;
    this.#last = done.catch(() => {});
    return done;
  }
}

/** PUTs the body, or without one DELETEs. One that hangs must not hold up the others for ever. */
export async function save(path, body, revision) {
  const signal = AbortSignal.timeout(PATIENCE_MILLISECONDS);
  const response = await send(body ? "PUT" : "DELETE", path, { body: body ?? undefined, signal, revision });
  return response.status === 204 ? null : response.json();
}

let waiting = 0;
addEventListener("beforeunload", (event) => {
  if (waiting) event.preventDefault();
});
