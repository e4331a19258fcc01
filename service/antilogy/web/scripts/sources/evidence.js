import { aside, button, fill, html, refill } from "../dom.js";
import { number } from "../wording.js";
import { gradually, passage } from "./passage.js";
import { omissions, searched } from "./reading.js";

const VERDICTS = {
  supported: { words: "Supported", side: "for" },
  contradicted: { words: "Contradicted", side: "against" },
  disputed: { words: "Disputed", side: "disputed" },
  not_addressed: { words: "Not addressed", side: "neutral" },
};

export function showEvidence(body, job) {
  const { results } = job.summary;
  const [tally, list] = [html("div", { class: "actions choices", role: "group", "aria-label": "Verdicts" }), html("div", {})];
  const matching = (verdict) => results.filter((each) => !verdict || each.verdict === verdict);
  const show = (chosen) => {
    const choice = ([verdict, { words, side }]) =>
      matching(verdict).length > 0 &&
      button(`${words}: ${number(matching(verdict).length)}`, () => show(verdict), {
        class: side,
        "aria-pressed": `${verdict === chosen}`,
        "data-focus": verdict || "all",
      });
    refill(tally, Object.entries({ "": { words: "All claims" }, ...VERDICTS }).map(choice));
    fill(list, gradually(matching(chosen), claimCard));
  };
  const caveat = "A verdict describes them, and not the truth. Read the passages before you rely on it.";
  fill(body, omissions(job), results.length > 1 && tally, list, html("div", {}, searched(job, caveat)));
  show("");
}

function claimCard({ claim, verdict, supporting, contradicting }) {
  const { words, side } = VERDICTS[verdict] ?? { words: verdict, side: "neutral" };
  const column = (name, title, passages) =>
    passages.length > 0 && html("div", { class: `stack camp ${name}` }, html("h4", {}, title), passages.map(passage));
  return html(
    "article",
    { class: "card stack" },
    html("p", { class: `badge ${side}` }, words),
    html("h3", { dir: "auto" }, claim),
    verdict === "not_addressed"
      ? aside("No passage was found for or against it.")
      : html("div", { class: "halves" }, column("for", "Supporting", supporting), column("against", "Contradicting", contradicting)),
  );
}
