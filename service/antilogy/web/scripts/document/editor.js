import { openDialog } from "../dialogs.js";
import { fill, labelled, on, select } from "../dom.js";
import { attempting, problemArea, statusLine } from "../notices.js";
import { teachingChoice } from "../teaching.js";
import { shortened } from "../wording.js";

const LONGEST_OPTION = 70;

export const VERBS = { support: "supports", attack: "attacks", none: "has no link to" };

/** The dialog that changes, removes or adds a link. `onCancelled` gets the undoing of a save. */
export function editLink({ graph, propositions, link, onSaved, onCancelled }) {
  const start = link ?? { source: 1, target: 0, type: "support" };
  const choices = propositions.map(({ id, text }) => [id, `${id}. ${shortened(text, LONGEST_OPTION)}`]);
  const [source, target] = ["source", "target"].map((name) =>
    select({ name, disabled: Boolean(link) }, choices, start[name]),
  );
  const type = select({ name: "type", autofocus: true }, Object.entries(VERBS), start.type);
  const [problem, status] = [problemArea(), statusLine()];
  let [teach, saving] = [graph.teaches, null];

  async function accept() {
    if (saving) return;
    const chosen = { source: Number(source.value), target: Number(target.value), type: type.value };
    const save = async () => {
      if (chosen.source === chosen.target) throw new Error("Choose two different propositions.");
      fill(status, "Saving…");
      await (saving = graph.correct(chosen, teach)).saved;
      return true;
    };
    const isSaved = await attempting(problem, save, "It was not saved.");
    saving = null;
    fill(status);
    if (!isSaved || !dialog.open) return;
    dialog.close();
    onSaved(chosen);
  }

  const dialog = openDialog({
    title: link ? "Change or remove this link" : "Add a link",
    content: [
      labelled("From", source),
      labelled("Relation", type),
      labelled("To", target),
      teachingChoice((isOn) => (teach = isOn), teach),
      problem,
      status,
    ],
    action: "Save correction",
    onAccept: accept,
  });
  // The request may have arrived already, so abandoning it would not be enough.
  on(dialog, "close", () => saving && onCancelled(saving.takeBack()));
}
