const STORED_AS = "antilogy.tab";

/** Tells this tab's steps from other reviewers'. It outlasts a reload, unless storage is blocked. */
export const tabToken = stored(crypto.getRandomValues(new Uint32Array(3)).join("-"));

function stored(fresh) {
  try {
    return (sessionStorage[STORED_AS] ??= fresh);
  } catch {
    return fresh;
  }
}
