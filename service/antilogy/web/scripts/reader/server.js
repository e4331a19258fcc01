import { ask } from "../api.js";
import { html } from "../dom.js";
import { counted } from "../wording.js";

/** Resolves to the second reader's `{ host, model, defaults }`, or to null where none is set. */
export async function secondReader(signal) {
  const reader = await ask("GET", "second-reader", { signal }).catch(() => null); // It is then not offered.
  return reader?.host ? reader : null;
}

/** `rows` and `themes` are words for how many, or false for none. */
export function whatIsSent({ host, model }, rows, themes) {
  const sent = [rows, themes && `a few quotations of ${themes}`].filter(Boolean).join(", and ");
  return [html("b", {}, `This sends ${sent}${rows && themes ? "," : ""} to ${host}`), `, for the model ${model}. Contact details are masked first.`];
}

export const callsInWords = ({ done, total }) => `The second reader has made ${done.toLocaleString("en")} of ${counted(total, "call")}`;
