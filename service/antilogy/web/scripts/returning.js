// Back, Forward and a reload return to the same place. The browser's own attempt comes too early,
// since a screen fills only once the server has answered.

const SETTLING_MILLISECONDS = 100;
const TAKING_OVER = ["wheel", "pointerdown", "keydown"];

let restoring;

export function startRemembering() {
  let timer;
  const note = () => (restoring?.signal.aborted ?? true) && remember({ top: scrollY });
  history.scrollRestoration = "manual";
  addEventListener("click", note, true);
  addEventListener("popstate", () => clearTimeout(timer));
  addEventListener("scroll", () => {
    clearTimeout(timer);
    timer = setTimeout(note, SETTLING_MILLISECONDS);
  });
}

/** What was remembered at this step of the browser's history. */
export const remembered = () => history.state ?? {};

export function remember(facts) {
  history.replaceState({ ...remembered(), ...facts }, "");
}

/** Keeps to the remembered place while the screen fills. Returns whether there was one. */
export function returnToPlace() {
  restoring?.abort();
  const { top } = remembered();
  if (top === undefined) return false;
  const { signal } = (restoring = new AbortController());
  const growth = new ResizeObserver(() => scrollTo(0, top));
  growth.observe(document.body);
  signal.addEventListener("abort", () => growth.disconnect());
  for (const event of TAKING_OVER) addEventListener(event, () => restoring.abort(), { signal, passive: true });
  return true;
}
