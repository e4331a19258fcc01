import { agreed, openDialog } from "../dialogs.js";
import { aside, button, fill, html, labelled, on } from "../dom.js";
import { attempting, problemArea } from "../notices.js";
import { counted, percent } from "../wording.js";
import { live } from "../workbench/live.js";
import { whatIsSent } from "./server.js";

const ROUTE = "second-reading";
const PURPOSES = {
  polarization: "An LLM reads the rows about which the model is least sure.",
  themes: "An LLM names the themes, and codes the rows that would teach most. The rest are coded from those.",
};

/** Asks the second reader, says how it did, and withdraws it. `reader` is null once it is no longer set. */
export function readerView(reader, parts) {
  const { review } = parts;
  const problem = problemArea();
  const request = async (method, route, lead) => {
    await attempting(problem, () => review.ask(method, route), lead);
    await review.reload();
  };
  const withdraw = async () => {
    const words = "Its labels and names go, and your own stay. To get them back you must ask again.";
    if (await agreed("Withdraw the second reader?", words, "Withdraw")) request("DELETE", ROUTE, "It was not withdrawn.");
  };
  const action = (label, isOn, work) => button(label, () => isOn && work(), { "aria-disabled": !isOn && "true", "data-focus": label });
  const draw = () => {
    const [isReading, done] = [Boolean(review.job.second_reading), review.summary.second_reader];
    const actions = [
      action("Ask…", reader && !isReading, () => askReader(review, reader.defaults[review.job.task])),
      action("Stop", isReading, () => request("POST", `${ROUTE}/stop`, "It was not stopped, and goes on.")),
      action("Withdraw", isReading || done?.answered || done?.named, withdraw),
    ];
    return [html("div", { class: "actions" }, actions), problem, done && !isReading && outcome(done, reader, review)];
  };
  const about = html("p", {}, PURPOSES[review.job.task], " It never overrules your own labels. No text is sent until you agree.");
  return html("div", { class: "card stack reader" }, html("h3", {}, "A second reader"), about, live(html("div", { class: "stack" }), parts, draw));
}

function outcome(done, reader, review) {
  const { answered, failed, error, named, earlier, prompt_tokens: read, completion_tokens: written } = done;
  const facts = [
    ...[...earlier, done].map(({ rows, host, model }) => `${counted(rows, "row")} went to ${host}, for the model ${model}.`),
    `It has used ${counted(read + written, "token")}, and its answer stands for ${counted(answered, "row")}.`,
    named > 0 && `It named ${counted(named, "theme")}. Those names are marked “LLM”.`,
  ];
  const again = reader && button("Ask again…", () => askReader(review, { share: 1, most: answered + failed }), { class: "slight" });
  const failures = `It gave no answer to ${counted(failed, "text")}, so the first answer stands there. ${error}`;
  return [
    html("ul", { class: "rows" }, facts.filter(Boolean).map((fact) => html("li", {}, fact))),
    failed > 0 && html("p", { class: "notice" }, failures, " ", again),
    answered > 0 && agreement(done.agreement, review),
  ];
}

function agreement(shares, review) {
  if (!shares) return aside(html("a", { href: review.link({ view: "audit" }) }, "An audit"), " shows whether it helped.");
  const { with: helped, without: alone, audited } = shares;
  const verdict = helped < alone && " It did harm on these rows. Consider withdrawing it.";
  const words = `On your ${counted(audited, "audited row")}, the result agrees with you on ${percent(helped)} with it, and on ${percent(alone)} without.`;
  return html("p", {}, html("b", {}, words), verdict);
}

/** Nothing is sent until the server has said how much, for the very numbers in the fields. */
function askReader(review, usual) {
  const share = html("input", { type: "number", min: 1, max: 100, value: Math.round(100 * usual.share), required: true });
  const most = html("input", { type: "number", min: 0, value: usual.most, required: true });
  const [sent, problem] = [html("p", { class: "sent", role: "status" }), problemArea()];
  let latest, announced;
  const announce = async () => {
    const budget = (latest = { share: share.valueAsNumber / 100, most: most.valueAsNumber });
    announced = null;
    fill(sent, "…");
    if (!dialog.querySelector("form").checkValidity()) return;
    const { rows, themes, ...server } = await review.ask("GET", ROUTE, budget);
    if (budget !== latest) return;
    announced = rows + themes > 0 && budget;
    const words = announced && whatIsSent(server, rows > 0 && counted(rows, "row"), themes > 0 && counted(themes, "theme"));
    fill(sent, words || "There is nothing to send. Rows that it has answered count towards these numbers.");
  };
  const start = async () => {
    if (!announced) return;
    await review.ask("POST", ROUTE, { body: announced });
    dialog.close();
    await review.refresh();
  };
  const fields = html("div", { class: "fields" }, labelled("Share of the rows, in %", share), labelled("But no more rows than", most));
  const onAccept = () => attempting(problem, start, "It was not asked.");
  const dialog = openDialog({ title: "Ask the second reader", content: [fields, sent], action: "Send them", problem, onAccept });
  on(fields, "input", () => attempting(problem, announce));
  attempting(problem, announce);
}
