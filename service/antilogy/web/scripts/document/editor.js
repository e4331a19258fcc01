// The dialogs that correct a map. Each resolves to the user's choice, or to null if they cancel.

import { agreed, closed, openDialog } from "../dialogs.js";
import { aside, labelled, on, select } from "../dom.js";
import { attempting, problemArea } from "../notices.js";
import { shortened } from "../wording.js";
import { linkInWords, lostLinks, settingLink, VERBS } from "./changes.js";

const LONGEST_OPTION = 70;

const numbered = (propositions) => propositions.map(({ id, text }) => [id, `${id}. ${shortened(text, LONGEST_OPTION)}`]);

/** Changes or removes a link of the graph as it is `shown`, or without one adds a link. */
export function askForLink(graph, shown, link) {
  const start = link ?? { source: 1, target: 0, type: "support" };
  const [source, target] = ["source", "target"].map((name) =>
    select({ name, disabled: Boolean(link) }, numbered(shown.propositions), start[name]),
  );
  const type = select({ name: "type", autofocus: true }, Object.entries(VERBS), start.type);
  const problem = problemArea();
  let chosen;

  async function accept() {
    chosen = { source: Number(source.value), target: Number(target.value), type: type.value };
    if (chosen.source === chosen.target) throw new Error("Choose two different propositions.");
    if (link || (await mayAdd(chosen, graph, shown))) dialog.close("yes");
  }

  const dialog = openDialog({
    title: link ? "Change or remove this link" : "Add a link",
    content: [labelled("From", source), labelled("Relation", type), labelled("To", target), problem],
    action: "Save correction",
    onAccept: () => attempting(problem, accept, "It was not saved."),
  });
  return new Promise((resolve) => on(dialog, "close", () => resolve(dialog.returnValue === "yes" ? chosen : null)));
}

/** A map has no circles, so the user is asked before another link gives way. */
async function mayAdd(link, graph, shown) {
  const lost = lostLinks(shown, await graph.preview(settingLink(link)(graph.row)), link);
  if (!lost.length) return true;
  const words = `A map has no circles. To add “${linkInWords(link)}”, this has to go: ${lost.map(linkInWords).join(", ")}.`;
  return agreed("This link would close a circle", words, "Replace it");
}

export async function askForTheses({ propositions, theses }) {
  const list = select({ name: "thesis" }, [["", "There is none"], ...numbered(propositions)], theses[0]);
  const content = [labelled("The author’s main claim", list), aside("A thesis argues for nothing else, so links from it are removed.")];
  if (!(await closed({ title: "Choose the thesis", content, action: "Make this the thesis" }))) return null;
  return list.value ? [Number(list.value)] : [];
}
