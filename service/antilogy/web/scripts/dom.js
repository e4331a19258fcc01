// Strings become text nodes here, so users' text is never parsed as markup.

export function html(tag, attributes, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function button(label, onClick, attributes) {
  const made = html("button", { type: "button", ...attributes }, label);
  made.addEventListener("click", onClick);
  return made;
}

export function aside(...children) {
  return html("p", { class: "aside" }, children);
}

export function titled(title, ...children) {
  return html("div", { class: "stack" }, html("h4", {}, title), children);
}

export function fill(element, ...children) {
  element.replaceChildren();
  return filled(element, {}, children);
}

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  for (const child of children.flat(Infinity)) {
    if (child) element.append(child);
  }
  return element;
}
