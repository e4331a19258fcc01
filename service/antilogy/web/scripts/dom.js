// Strings become text nodes here, so users' text is never parsed as markup.

export function html(tag, attributes, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function button(label, onClick, attributes) {
  return on(html("button", { type: "button", ...attributes }, label), "click", onClick);
}

export function on(element, event, handle) {
  element.addEventListener(event, handle);
  return element;
}

/** `choices` are pairs of a value and its words. */
export function select(attributes, choices, chosen) {
  return offer(html("select", attributes), choices, chosen);
}

export function offer(list, choices, chosen) {
  const option = ([value, words]) =>
    html("option", { value, selected: `${value}` === `${chosen ?? ""}` }, words);
  return fill(list, choices.map(option));
}

export function labelled(words, control, hint) {
  return html("label", {}, words, hint && html("small", {}, hint), control);
}

export function aside(...children) {
  return html("p", { class: "aside" }, children);
}

export function titled(title, ...children) {
  return html("div", { class: "stack" }, html("h4", {}, title), children);
}

export function quotation(kind, content, caption, ...beneath) {
  const parts = [html("blockquote", { dir: "auto" }, content), html("figcaption", {}, caption)];
  return html("figure", { class: `quote ${kind}` }, parts, beneath);
}

export function fill(element, ...children) {
  element.replaceChildren();
  return filled(element, {}, children);
}

/**
 * Like `fill`, but the scroll stays, and the focus returns to the control with its `data-focus`.
 * A focused control elsewhere on the screen stays where it is, however the element's height changes.
 */
export function refill(element, ...children) {
  const focused = document.activeElement;
  const isInside = focused !== element && element.contains(focused);
  const isAnchor = !isInside && focused !== document.body && isOnScreen(focused);
  const [inner, outer, top] = [element.scrollTop, scrollY, focused.getBoundingClientRect().top];
  fill(element, children);
  element.scrollTop = inner;
  if (scrollY !== outer) scrollTo(scrollX, outer);
  if (isAnchor) scrollBy(0, focused.getBoundingClientRect().top - top);
  if (isInside) element.querySelector(`[data-focus="${focused.dataset.focus}"]`)?.focus({ preventScroll: true });
  return element;
}

function isOnScreen(element) {
  const { top, bottom } = element.getBoundingClientRect();
  return bottom > 0 && top < innerHeight;
}

/** Scrolls only if its top is off the screen, or low on it. */
export function bringIntoView(element) {
  const { top } = element.getBoundingClientRect();
  if (top < 0 || top > 0.6 * innerHeight) element.scrollIntoView();
}

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if ((value ?? false) !== false) element.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) {
    if (child) element.append(child);
  }
  return element;
}
