import { aside, button, fill, html } from "../dom.js";
import { attempting, problemArea } from "../notices.js";
import { save, Saves } from "../saves.js";
import { capitalised } from "../wording.js";

const saves = new Saves();

/** A folded row of buttons. The server keeps one correction of a pair, however often it is made. */
export function corrector(pair, model, relations) {
  const summary = html("summary", {}, "Correct this verdict");
  const [saved, problem] = [html("p", { class: "saved", role: "status" }), problemArea()];
  let standing = [];
  const set = async (relation, withdrawn, ...words) => {
    const body = { model: model.name, example: { ...pair, relation }, withdrawn };
    fill(saved, "Saving…");
    const stored = await attempting(problem, () => saves.inTurn(() => save("corrections", body)), "It was not saved.");
    if (stored) standing = words;
    fill(saved, standing);
  };
  const choose = (relation) => {
    const withdraw = () => {
      summary.focus();
      set(relation, true, "Your correction was withdrawn.");
    };
    set(relation, false, `Saved as “${relation}”. `, button("Undo", withdraw, { class: "slight" }));
  };
  const choices = relations.map((relation) => button(capitalised(relation), () => choose(relation)));
  return html(
    "details",
    { class: "correction" },
    summary,
    aside("The server keeps the text with your answer for the model’s next training. An admin can read it."),
    html("div", { class: "actions", role: "group", "aria-label": "It should be" }, choices),
    saved,
    problem,
  );
}
