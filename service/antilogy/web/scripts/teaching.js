import { html, on } from "./dom.js";

/** Off each time that a result is opened, since it lets other people read the text. */
export function teachingChoice(onChange, isOn = false) {
  const box = html("input", { type: "checkbox", name: "teach", "data-focus": "teach", checked: isOn });
  return html(
    "label",
    { class: "check" },
    on(box, "change", () => onChange(box.checked)),
    html(
      "span",
      {},
      "Teach the model itself, for later results",
      html(
        "small",
        {},
        "The text that you correct is then kept for its next training. An admin can read it, and it outlives this result.",
      ),
    ),
  );
}
