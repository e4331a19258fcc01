import { html } from "../dom.js";
import { withQuery } from "../router.js";
import { shortened } from "../wording.js";

const LONGEST_TAB = 32;

/** What the result is about: its proposal, and in a job of several questions, which of them. */
export function subject({ job, question, context }, view) {
  const columns = job.provenance?.questions ?? [];
  const link = (column, place) => {
    const href = withQuery(`#results/${job.id}`, { question: place || null, view });
    return html("a", { href, title: column, "aria-current": place === question && "page" }, `${place + 1}. `, html("bdi", {}, shortened(column, LONGEST_TAB)));
  };
  return [
    columns.length > 0 && [
      html("nav", { class: "questions", "aria-label": "Questions" }, columns.map(link)),
      html("p", {}, html("b", {}, `Question ${question + 1} of ${columns.length}: `), html("bdi", {}, columns[question])),
    ],
    context && html("h3", { dir: "auto" }, context),
  ];
}
