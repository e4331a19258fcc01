// A failure's remedy is worded for programs and the command line. Here it gets the page's words.

const FIELDS = {
  x: "Statement A",
  y: "Statement B",
  context: "The proposal or context",
  text: "The text",
  name: "The name",
  label: "The name",
  claims: "The list of claims",
  themes: "The list of themes",
  description: "The description",
  count: "The number",
  sources: "The list of sources",
  statements: "The table",
  items: "The table",
  column: "“Text column”",
  sheet: "“Sheet”",
  header_row: "“Header row”",
  encoding: "“Encoding”",
  hidden_rows: "“Rows that a filter hides”",
};
const REMEDIES = {
  shorten: () => "Use less text, or ask whoever runs the server to raise the limit.",
  retry: () => "Try again in a moment.",
  tell_operator: () => "Tell whoever runs the server.",
  set: (option) => FIELDS[option] && `Set ${FIELDS[option]}.`,
  unset: (option) => FIELDS[option] && `Clear ${FIELDS[option]}.`,
};
const CODES = {
  unauthorized: "This server needs a key. Enter one with the button at the top.",
  too_many_jobs: "You have too many analyses running. Wait for one to finish, or cancel one under Results.",
};

/** The words for a problem document, or for a job's or a row's `error`. */
export function explained({ code, detail, field, cause, remedy }) {
  if (CODES[code] || !cause) return CODES[code] ?? detail;
  const subject = field && fieldName(field);
  if (remedy?.action === "fill") return `${subject} is empty.`;
  const advice = REMEDIES[remedy?.action]?.(remedy.option) ?? remedy?.text;
  return [subject, cause, advice].filter(Boolean).join(" ");
}

/** From a path such as `options.claims[2]`. */
function fieldName(path) {
  const [name, item] = path.split(".").at(-1).split("[");
  return (FIELDS[name] ?? name) + (item ? `, at number ${parseInt(item) + 1},` : "");
}
