import { aside } from "../dom.js";
import { explained } from "../messages.js";
import { credit, warnings } from "../notices.js";
import { counted } from "../wording.js";

/** What was left out, since a source that was not read could be the one that matters. */
export function omissions({ summary, progress }) {
  const first = summary.failures?.[0].error;
  const failed = first && `${counted(progress.failed, "source")} could not be read. ${explained(first)}`;
  return warnings([...summary.warnings, failed]);
}

export function searched({ progress, model }, caveat) {
  return [aside(`Searched ${counted(progress.total - progress.failed, "source")}. ${caveat}`), credit(model)];
}
