/** Makes many items one tab stop, with the arrow keys moving among them. */
export function rove(container, items) {
  const admit = (chosen) => items.forEach((item) => (item.tabIndex = item === chosen ? 0 : -1));
  container.addEventListener("keydown", (event) => stepped(event, items, (item) => item.focus()));
  for (const item of items) item.addEventListener("focus", () => admit(item));
  admit(items[0]);
}

/** Calls `go` with the item that a key asks for, if it asks for one. */
export function stepped(event, items, go) {
  const place = items.indexOf(event.target);
  const wanted = {
    ArrowLeft: place - 1,
    ArrowUp: place - 1,
    ArrowRight: place + 1,
    ArrowDown: place + 1,
    Home: 0,
    End: -1,
  }[event.key];
  if (place < 0 || wanted === undefined || event.altKey || event.metaKey || event.ctrlKey) return;
  event.preventDefault();
  go(items.at(wanted % items.length));
}
