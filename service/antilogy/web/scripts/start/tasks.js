// The forms that start a job. Each says how its fields become that job's request.

import { ask, upload } from "../api.js";
import { SAMPLES as TABLES } from "../camps/samples.js";
import { SAMPLES as DOCUMENTS } from "../document/samples.js";
import { fill, on } from "../dom.js";
import { lines, onSubmit } from "../forms.js";
import { problemArea, showProblem, statusLine } from "../notices.js";
import { ReaderOffer } from "../reader/offer.js";
import { CONTRADICTIONS, EVIDENCE } from "../sources/samples.js";
import { SAMPLES as THEMES } from "../themes/samples.js";
import { shortened } from "../wording.js";
import { CodebookChoice } from "./codebook.js";
import { DocumentPicker } from "./documents.js";
import { modelChoice } from "./models.js";
import { offerSamples } from "./samples.js";
import { TablePicker } from "./table.js";

const LONGEST_NAME = 60;
const MOST_FINDINGS = 1000; // The most that the server gives.

/** A form's `extras` are further parts of it. Each is told of a visit to its screen. */
const FORMS = {
  table: {
    samples: TABLES,
    picker: (panel) => new TablePicker(panel),
    extras: (panel, picker) => ({ reader: new ReaderOffer(panel, "polarization", picker) }),
    request: async (picker, { context, model }, { reader }) =>
      fromFiles("polarization", await picker.chosen(), { context: picker.questions.contexts(context), model, second_reader: reader.asked }),
  },
  themes: {
    samples: THEMES,
    picker: (panel) => new TablePicker(panel),
    extras: (panel, picker) => ({ codebook: new CodebookChoice(panel), reader: new ReaderOffer(panel, "themes", picker) }),
    async request(picker, { context, themes: typed, count, model }, { codebook, reader }) {
      const [chosen, themes] = [await picker.chosen(), (await codebook.themes()) ?? (typed && lines(typed))];
      const wanted = themes ? { themes } : { count: count && Number(count) };
      return fromFiles("themes", chosen, { context: picker.questions.contexts(context), model, ...wanted, second_reader: reader.asked });
    },
  },
  evidence: {
    samples: EVIDENCE,
    picker: (panel) => new DocumentPicker(panel, "Drop the sources here, or choose them"),
    async request(picker, { claims, draft, text = "", model }) {
      if (!claims === !draft) throw new Error(`Give some claims or a draft${claims ? ", but not both" : ""}.`);
      return fromFiles("evidence", await picker.chosen(text), { claims: claims && lines(claims), draft, model });
    },
  },
  contradictions: {
    samples: CONTRADICTIONS,
    picker: (panel) => new DocumentPicker(panel, "Drop the documents here, or choose them"),
    request: async (picker, { context, within, text = "", model }) =>
      fromFiles("contradictions", await picker.chosen(text), { context, within: Boolean(within), top_k: MOST_FINDINGS, model }),
  },
  document: {
    samples: DOCUMENTS,
    picker: (panel) => new DocumentPicker(panel, "Or drop documents here, or choose them"),
    async request(picker, { text = "", model }) {
      const [task, chosen] = ["argument-structure", await picker.chosen(text)];
      if (picker.files.length) return fromFiles(task, chosen, { model });
      return { body: { task, input: { items: [{ text }], model } }, changes: { name: opening(text), keep: false } };
    },
  },
};

/** Returns each form's screen, by its name. */
export function startForms() {
  return Object.fromEntries(Object.entries(FORMS).map(([name, form]) => [name, start(name, form)]));
}

function start(name, { samples, picker: makePicker, extras: makeExtras, request }) {
  const panel = document.getElementById(`${name}-panel`);
  const form = panel.querySelector("form");
  const [picker, problem, status] = [makePicker(panel), problemArea(), statusLine()];
  const extras = makeExtras?.(panel, picker) ?? {};
  form.append(problem, status);
  on(form, "input", () => fill(problem));
  offerSamples(panel, samples, picker);
  onSubmit(form, async () => {
    if (status.textContent) return;
    fill(status, "Sending…");
    fill(problem);
    try {
      const id = await created(await request(picker, valuesOf(form), extras));
      picker.noteSent?.();
      if (!panel.hidden) location.hash = `results/${id}`;
    } catch (error) {
      picker.reading.offerRemedy(error);
      showProblem(problem, error);
    }
    fill(status);
  });
  const listModels = modelChoice(form);
  return (visit) => {
    listModels();
    for (const extra of Object.values(extras)) extra.visit(visit);
  };
}

/** A title by itself, and otherwise the first words. A salutation such as "Sir," is no title. */
function opening(text) {
  const [first] = text.trim().split(/(?<![,:\s])\s*\n\s*\n/);
  return shortened(first.replace(/\s+/g, " "), LONGEST_NAME);
}

/** Fields that were left empty are left out. */
function valuesOf(form) {
  const values = [...form.querySelectorAll("[name]:not(.picker *)")]
    .filter((field) => field.value.trim() && (field.type !== "checkbox" || field.checked));
  return Object.fromEntries(values.map((field) => [field.name, field.value]));
}

function fromFiles(task, { files, options, grouping }, more) {
  const body = upload(files, { task, options: { ...options, ...more } });
  return { body, changes: grouping && { group_by: grouping } };
}

async function created({ body, changes }) {
  const { id } = await ask("POST", "jobs", { body });
  // The job runs either way, and its screen offers these again.
  if (changes) await ask("PATCH", `jobs/${id}`, { body: changes }).catch(() => {});
  return id;
}
