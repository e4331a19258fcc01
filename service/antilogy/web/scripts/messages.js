// The server words its refusals for programs and the command line. Here they get the page's words.

const FIELDS = {
  x: "Statement A",
  y: "Statement B",
  context: "The proposal or context",
  text: "The text",
  name: "The name",
  label: "The name",
  claims: "The list of claims",
  themes: "The list of themes",
  count: "The number",
  sources: "The sources",
  statements: "The table",
  items: "The table",
  column: "“Text column”",
  sheet: "“Sheet”",
  header_row: "“Header row”",
  encoding: "“Encoding”",
};
const FIELD = new RegExp(
  `(^|\\. )(?:options\\.|input\\.)?(${Object.keys(FIELDS).join("|")})(?:\\[(\\d+)\\])? `,
  "g",
);
const ASK_ADMIN = "ask whoever runs the server to raise the limit";

const REWORDINGS = [
  [/Send a valid key in the header.*/, "This server needs a key. Enter one with the button at the top."],
  [/Send it to \/jobs, add workers.*/, "The server is busy. Try again in a moment."],
  [/Send (?:it|them) (?:to \/jobs|in parts), or raise \w+/, `Use less text, or ${ASK_ADMIN}`],
  [/or raise ANTILOGY_\w+/, `or ${ASK_ADMIN}`],
  [/ is in (x|y)\b/, (_, name) => ` is in ${FIELDS[name]}`],
  [/ is in (?:options\.)?(context|text)\b/, " is in the $1"],
  [/^The body has/, "What you sent has"],
  [/^This key has (\d+) open jobs/, "You have $1 analyses running"],
  [/^There is no such job/, "There is no such result"],
  [/ Check that it is running.*ANTILOGY_\w+\./, " Tell whoever runs the server."],
  [/, or with `\w+` in a job's options/, ""],
  [/is blank; send some text/g, "is empty"],
  [/set within \(--within\)/, "tick “Look inside each document too”"],
  [/with --(column|sheet)/g, (_, name) => `in ${FIELDS[name]}`],
  [/(?:give )?--header-row (\d+)/g, "set “Header row” to $1"],
  [/--(column|sheet|encoding|header-row)/g, (_, flag) => FIELDS[flag.replace("-", "_")]],
  [FIELD, (_, start, name, item) => `${start}${FIELDS[name]}${lineOf(item)} `],
];

const lineOf = (item) => (item ? `, at number ${Number(item) + 1},` : "");

export function plain(detail) {
  return REWORDINGS.reduce((text, [pattern, words]) => text.replace(pattern, words), detail);
}
