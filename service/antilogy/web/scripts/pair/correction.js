import { ask } from "../api.js";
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
  const show = (...words) => fill(saved, (standing = words));
  const showStored = (relation) => {
    const withdraw = async () => {
      summary.focus();
      if (await set(relation, true)) show("Your correction was withdrawn.");
    };
    show(`Saved as “${relation}”. `, button("Undo", withdraw, { class: "slight" }));
  };
  const set = async (relation, withdrawn) => {
    const body = { model: model.name, example: { ...pair, relation }, withdrawn };
    fill(saved, "Saving…");
    const stored = await attempting(problem, () => saves.inTurn(() => save("corrections", body)), "It was not saved.");
    fill(saved, standing);
    return stored;
  };
  const choose = async (relation) => (await set(relation, false)) && showStored(relation);
  const lookUp = async () => {
    const { relation } = await ask("POST", "corrections/lookup", { body: { model: model.name, pair } });
    if (relation) showStored(relation);
  };
  attempting(problem, () => saves.inTurn(lookUp), "An earlier correction could not be looked up.");
  const choices = relations.map((relation) => button(capitalised(relation), () => choose(relation)));
  const choosing = html(
    "details",
    {},
    summary,
    aside("The server keeps the text with your answer for the model’s next training. An admin can read it."),
    html("div", { class: "actions", role: "group", "aria-label": "It should be" }, choices),
  );
  return html("div", { class: "correction" }, choosing, saved, problem);
}
