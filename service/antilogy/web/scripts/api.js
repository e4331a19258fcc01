import { askForKey, currentKey } from "./key.js";

const UNREACHABLE = "The server cannot be reached. Check your connection, and try again.";

export class Problem extends Error {
  /** The status is 0 when nothing answered. */
  constructor(detail, status) {
    super(detail);
    this.status = status;
  }
}

/** Paths are relative, so that the page works behind a path prefix. */
export async function send(method, path, { body, signal } = {}) {
  for (;;) {
    const response = await attempt(method, path, body, signal);
    if (response.ok) return response;
    const problem = await problemOf(response);
    if (response.status !== 401 || !(await askForKey())) throw problem;
  }
}

export async function ask(method, path, options) {
  return (await send(method, path, options)).json();
}

async function attempt(method, path, body, signal) {
  const isJson = body !== undefined && !(body instanceof FormData);
  const headers = {
    ...(isJson && { "Content-Type": "application/json" }),
    ...(currentKey() && { Authorization: `Bearer ${currentKey()}` }),
  };
  try {
    return await fetch(path, { method, headers, signal, body: isJson ? JSON.stringify(body) : body });
  } catch (error) {
    throw signal?.aborted ? error : new Problem(UNREACHABLE, 0);
  }
}

async function problemOf(response) {
  // A proxy's error page is no problem document.
  const found = await response.json().catch(() => null);
  const detail = found?.detail ?? `The server answered with status ${response.status}.`;
  return new Problem(detail, response.status);
}
