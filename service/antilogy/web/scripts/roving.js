const STEPS = { ArrowLeft: -1, ArrowUp: -1, k: -1, ArrowRight: 1, ArrowDown: 1, j: 1 };

/**
 * Makes the items that match one tab stop, with the arrow keys moving among them.
 * Returns a function to call when they have been drawn anew.
 */
export function rove(container, selector) {
  const items = () => [...container.querySelectorAll(selector)];
  const admit = (chosen) => items().forEach((item) => (item.tabIndex = item === chosen ? 0 : -1));
  container.addEventListener("focusin", ({ target }) => target.matches(selector) && admit(target));
  container.addEventListener("keydown", (event) => {
    if (!event.target.matches(selector) || !isPlainKey(event)) return;
    const all = items();
    const wanted = { Home: 0, End: all.length - 1 }[event.key] ?? all.indexOf(event.target) + STEPS[event.key];
    if (Number.isNaN(wanted)) return;
    event.preventDefault();
    all[wanted]?.focus();
  });
  return () => admit(items().find((item) => item === document.activeElement) ?? items()[0]);
}

/** Neither a browser's shortcut nor typing. */
export function isPlainKey({ altKey, ctrlKey, metaKey, target }) {
  const isTyped = target.closest("dialog, select, textarea, input:not([type=checkbox])");
  return !(altKey || ctrlKey || metaKey || isTyped);
}
