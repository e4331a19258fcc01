const STORED_AS = "antilogy.key";

const dialog = document.getElementById("key-dialog");
const opener = document.getElementById("key-open");
const field = dialog.querySelector("input");
/** The open dialog's outcome. A refusal that arrives while it closes must not reopen it. */
let answer, settle;
/** A browser that blocks storage throws on any use of it. The key then lasts until a reload. */
let unstored;

export function currentKey() {
  try {
    return unstored ?? JSON.parse(sessionStorage.getItem(STORED_AS)) ?? "";
  } catch {
    return "";
  }
}

export function startKey(onChange) {
  opener.addEventListener("click", () => open("Only a server that has keys needs one."));
  dialog.addEventListener("close", () => {
    const isSaved = dialog.returnValue === "save";
    answer = null;
    settle(isSaved);
    if (!isSaved || field.value.trim() === currentKey()) return;
    try {
      sessionStorage.setItem(STORED_AS, JSON.stringify(field.value.trim()));
    } catch {
      unstored = field.value.trim();
    }
    opener.textContent = "Key";
    onChange();
  });
}

/** The header speaks of a key only once the server has. */
export function noteKey(key, status) {
  if (key !== currentKey()) return;
  if (status === 401) opener.textContent = key ? "Key refused" : "Key needed";
  else if (status < 500) opener.textContent = key ? "Key set" : "Key";
}

/** Resolves to whether the user gave a key to try. */
export function askForKey() {
  const fault = currentKey() ? "The server did not accept that key." : "This server needs a key.";
  if (!answer) open(`${fault} Whoever runs the server can give you one.`);
  return answer;
}

function open(reason) {
  document.getElementById("key-reason").textContent = reason;
  field.value = currentKey();
  dialog.returnValue = "";
  dialog.showModal();
  field.select();
  answer = new Promise((resolve) => (settle = resolve));
}
