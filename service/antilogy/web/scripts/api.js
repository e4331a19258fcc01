import { askForKey, currentKey, noteKey } from "./key.js";
import { explained } from "./messages.js";

const UNREACHABLE = "The server cannot be reached. Check your connection, and try again.";

export class Problem extends Error {
  /** `failure` is a problem document. The status is 0 when nothing answered. */
  constructor(failure, status) {
    super(explained(failure));
    Object.assign(this, { status, remedy: failure.remedy });
  }
}

/** Paths are relative, so that the page works behind a path prefix. */
export async function send(method, path, request = {}) {
  for (;;) {
    const key = currentKey();
    const response = await attempt(method, path, request, key);
    noteKey(key, response.status);
    if (response.ok) return response;
    const problem = await problemOf(response);
    if (response.status !== 401) throw problem;
    if (key === currentKey() && !(await askForKey())) throw problem;
  }
}

export async function ask(method, path, options) {
  return (await send(method, path, options)).json();
}

export function upload(files, fields) {
  const body = new FormData();
  for (const [name, value] of Object.entries(fields)) {
    body.set(name, typeof value === "string" ? value : JSON.stringify(value));
  }
  for (const file of files) body.append("file", file);
  return body;
}

async function attempt(method, path, { body, signal, revision }, key) {
  const isJson = body !== undefined && !(body instanceof FormData);
  const headers = {
    ...(isJson && { "Content-Type": "application/json" }),
    ...(key && { Authorization: `Bearer ${key}` }),
    ...(revision !== undefined && { "If-Match": `"${revision}"` }),
  };
  try {
    return await fetch(path, { method, headers, signal, body: isJson ? JSON.stringify(body) : body });
  } catch (error) {
    throw error.name === "AbortError" ? error : new Problem({ detail: UNREACHABLE }, 0);
  }
}

async function problemOf(response) {
  // A proxy's error page is no problem document.
  const found = await response.json().catch(() => null);
  const unexplained = { detail: `The server answered with status ${response.status}.` };
  return new Problem(found?.code ? found : unexplained, response.status);
}
