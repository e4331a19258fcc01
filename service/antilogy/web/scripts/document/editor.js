import { fill, html } from "../dom.js";
import { onSubmit } from "../forms.js";
import { showProblem } from "../notices.js";
import { shortened } from "../wording.js";

const LONGEST_OPTION = 70;

/** The dialog that changes, removes or adds a link. */
export class LinkEditor {
  #dialog = document.getElementById("link-dialog");
  #fields = this.#dialog.querySelector("form").elements;
  #problem = this.#dialog.querySelector(".problem");
  #graph;

  constructor(onSaved) {
    this.#fields.dismiss.addEventListener("click", () => this.#dialog.close());
    onSubmit(this.#dialog.querySelector("form"), () =>
      this.#save().then(onSaved, (error) => showProblem(this.#problem, error)),
    );
  }

  open(graph, link) {
    this.#graph = graph;
    const start = link ?? { source: 1, target: 0, type: "support" };
    for (const end of ["source", "target"]) {
      fill(this.#fields[end], graph.reply.propositions.map(option));
      this.#fields[end].value = start[end];
      this.#fields[end].disabled = Boolean(link);
    }
    this.#fields.type.value = start.type;
    fill(this.#dialog.querySelector("h2"), link ? "Change or remove this link" : "Add a link");
    fill(this.#problem);
    this.#dialog.showModal();
  }

  async #save() {
    const { source, target, type } = this.#fields;
    const link = { source: Number(source.value), target: Number(target.value), type: type.value };
    if (link.source === link.target) throw new Error("Choose two different propositions.");
    await this.#graph.correct(link);
    this.#dialog.close();
    return link;
  }
}

function option({ id, text }) {
  return html("option", { value: id }, `${id}. ${shortened(text, LONGEST_OPTION)}`);
}
