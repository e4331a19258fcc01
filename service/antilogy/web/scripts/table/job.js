import { ask, send } from "../api.js";

const PAUSE_MILLISECONDS = { first: 200, longest: 2000 };
const PASSING_FAULTS = new Set([0, 429, 502, 503, 504]);

/** An aborted upload could still become a job, so it runs on and its job is then cancelled. */
export async function submit(file, options, signal) {
  const body = new FormData();
  body.set("task", "polarization");
  body.set("options", JSON.stringify(options));
  body.set("file", file);
  const job = await ask("POST", "jobs", { body });
  if (signal.aborted) await cancel(job.id);
  signal.throwIfAborted();
  return job;
}

/** Aborting cancels the job. `onProgress` gets null while the server is away. */
export async function finished(id, signal, onProgress) {
  const abandon = () => cancel(id);
  signal.addEventListener("abort", abandon);
  try {
    const job = await polled(id, signal, onProgress);
    if (job.status === "succeeded") return job;
    throw new Error(job.error?.detail ?? `The job was ${job.status}.`);
  } finally {
    signal.removeEventListener("abort", abandon);
  }
}

async function polled(id, signal, onProgress) {
  for (let pause = PAUSE_MILLISECONDS.first; ; pause *= 1.3) {
    const job = await ask("GET", `jobs/${id}`, { signal }).catch(unlessPassing);
    onProgress(job);
    if (job?.finished_at) return job;
    await new Promise((wake) => setTimeout(wake, Math.min(pause, PAUSE_MILLISECONDS.longest)));
  }
}

/** A job outlasts a restart of the server, so the wait for it does too. */
function unlessPassing(error) {
  if (PASSING_FAULTS.has(error.status)) return null;
  throw error;
}

/** A job that cannot be reached to be cancelled expires by itself. */
function cancel(id) {
  return send("DELETE", `jobs/${id}`).catch(() => {});
}
