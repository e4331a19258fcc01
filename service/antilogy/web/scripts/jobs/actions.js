// What can be done to a job, from the list or from its own screen.

import { ask, send } from "../api.js";
import { agreed, askForText } from "../dialogs.js";
import { button, html } from "../dom.js";
import { attempting } from "../notices.js";
import { moment } from "../wording.js";

export const TASKS = {
  polarization: "Camps",
  themes: "Themes",
  evidence: "Evidence",
  contradictions: "Contradictions",
  "argument-structure": "Argument map",
};

export const taskName = (job) => TASKS[job.task] ?? job.task;

export const jobName = (job) => job.name ?? taskName(job);

export const fileName = (job, ending) => `${jobName(job).replace(/\.\w{2,6}$/, "")}.${ending}`;

/** It has one while the second reader reads, too. */
export const hasResult = (job) => job.status === "succeeded" || Boolean(job.second_reading);

/** `onChange` gets the job as it is afterwards, or null if it is gone. */
export function jobActions(job, problem, onChange) {
  const path = `jobs/${job.id}`;
  const change = async (body) => onChange(await ask("PATCH", path, { body }));
  const action = (label, work, lead, state) =>
    button(label, () => attempting(problem, work, lead), { class: "slight", "data-focus": work.name, ...state });

  async function rename() {
    const name = await askForText("Rename this result", "Name", jobName(job));
    if (name) await change({ name });
  }
  async function keep() {
    await change({ keep: !job.keep });
  }
  async function remove() {
    const words = `“${jobName(job)}” and your corrections to it will be gone for good.`;
    if (!(await agreed("Delete this result?", words, "Delete"))) return;
    if (job.second_reading) await send("POST", `${path}/second-reading/stop`); // Or it would only be cancelled.
    await send("DELETE", path);
    onChange(null);
  }
  async function cancel() {
    // One that has ended meanwhile keeps its result.
    const ended = (error) => (error.status === 409 ? ask("GET", path) : Promise.reject(error));
    onChange(await ask("DELETE", `${path}?only_open=true`).catch(ended));
  }

  if (!job.finished_at && !hasResult(job)) {
    return [action("Rename", rename), action("Cancel", cancel, "It was not cancelled, and goes on.")];
  }
  // Keep is a switch, and what changes with it comes last, so that no button moves or is renamed.
  const kept = action("Keep", keep, undefined, { "aria-pressed": `${job.keep}` });
  const expiry = job.keep ? "Kept until you delete it" : job.expires_at && `Expires ${moment(job.expires_at)}`;
  const isKeepable = hasResult(job);
  return [isKeepable && action("Rename", rename), action("Delete", remove), isKeepable && kept, html("span", { class: "aside" }, expiry)];
}
