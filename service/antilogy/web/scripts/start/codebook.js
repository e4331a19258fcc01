import { ask } from "../api.js";
import { button, fill, html, labelled, on } from "../dom.js";
import { jobName } from "../jobs/actions.js";
import { attempting, problemArea } from "../notices.js";
import { noteAddress, withQuery } from "../router.js";
import { counted } from "../wording.js";

const LARGEST_BYTES = 20 * 2 ** 20;
const NO_CODEBOOK = "It is no codebook. Choose a file that “Save the codebook” gave.";

/** An earlier result's themes, or a file of them, with which to code a new table. */
export class CodebookChoice {
  #themes;
  #loading;
  #problem = problemArea();
  #chosen = html("p", { class: "notice codebook", hidden: true });
  #details;

  constructor(panel) {
    const input = html("input", { type: "file", accept: ".json" });
    on(input, "change", () => {
      const [file] = input.files;
      input.value = "";
      this.#take(async () => [await parsed(file), file.name]);
    });
    this.#details = panel.querySelector("[name=themes]").closest("details");
    this.#details.append(labelled("Or a saved codebook", input));
    this.#details.after(this.#problem, this.#chosen);
  }

  /** Resolves to its themes, if one is chosen. */
  async themes() {
    await this.#loading;
    return this.#themes;
  }

  /** A result's screen names its job in the address. */
  visit({ params: { codebook: id, question }, signal }) {
    if (!id) return;
    const job = `jobs/${encodeURIComponent(id)}`;
    this.#take(() => Promise.all([ask("GET", withQuery(`${job}/codebook`, { question }), { signal }), ask("GET", job, { signal }).then(jobName)]));
  }

  #take(load) {
    this.#loading = attempting(this.#problem, async () => this.#show(...(await load())), "The codebook could not be read.");
  }

  #show(themes, source) {
    this.#themes = themes;
    [this.#chosen.hidden, this.#details.hidden] = [!themes, Boolean(themes)];
    const drop = () => {
      noteAddress("themes", {});
      this.#show();
    };
    const words = themes && [`The table will be coded with the ${counted(themes.length, "theme")} of `, html("bdi", {}, source), ". "];
    fill(this.#chosen, words, button("Do not use them", drop, { class: "slight" }));
  }
}

async function parsed(file) {
  const themes = file.size <= LARGEST_BYTES && (await new Response(file).json().catch(() => null));
  const isTheme = (theme) => typeof (theme?.label ?? theme) === "string";
  if (!Array.isArray(themes) || !themes.length || !themes.every(isTheme)) throw new Error(NO_CODEBOOK);
  return themes;
}
