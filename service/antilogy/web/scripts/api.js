import { askForKey, currentKey, noteKey } from "./key.js";
import { plain } from "./messages.js";

const UNREACHABLE = "The server cannot be reached. Check your connection, and try again.";

export class Problem extends Error {
  /** The status is 0 when nothing answered. */
  constructor(detail, status) {
    super(plain(detail));
    this.status = status;
  }
}

/** Paths are relative, so that the page works behind a path prefix. */
export async function send(method, path, { body, signal } = {}) {
  for (;;) {
    const key = currentKey();
    const response = await attempt(method, path, body, signal, key);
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

async function attempt(method, path, body, signal, key) {
  const isJson = body !== undefined && !(body instanceof FormData);
  const headers = {
    ...(isJson && { "Content-Type": "application/json" }),
    ...(key && { Authorization: `Bearer ${key}` }),
  };
  try {
    return await fetch(path, { method, headers, signal, body: isJson ? JSON.stringify(body) : body });
  } catch (error) {
    throw error.name === "AbortError" ? error : new Problem(UNREACHABLE, 0);
  }
}

async function problemOf(response) {
  // A proxy's error page is no problem document.
  const found = await response.json().catch(() => null);
  const detail = found?.detail ?? `The server answered with status ${response.status}.`;
  return new Problem(String(detail), response.status);
}
