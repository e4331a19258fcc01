import { setField } from "../forms.js";

/** The whole window takes the drop, since a near miss would otherwise leave the page. */
export function acceptDrops(panel, fields) {
  const whenOurs = (handle) => (event) => {
    if (panel.hidden || !event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    panel.classList.toggle("dragging", event.type === "dragover");
    handle?.(event.dataTransfer.files);
  };
  const take = ([file]) => {
    if (!file) return;
    setField(fields.file, file);
    fields.context.focus();
  };
  addEventListener("dragover", whenOurs());
  addEventListener("dragleave", whenOurs());
  addEventListener("drop", whenOurs(take));
}
