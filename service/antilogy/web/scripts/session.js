// A browser that blocks storage throws on any use of it. Values then last until a reload.
const unstored = new Map();

export function recall(name) {
  try {
    return unstored.get(name) ?? JSON.parse(sessionStorage.getItem(`antilogy.${name}`));
  } catch {
    return null;
  }
}

export function remember(name, value) {
  try {
    sessionStorage.setItem(`antilogy.${name}`, JSON.stringify(value));
  } catch {
    unstored.set(name, value);
  }
}
