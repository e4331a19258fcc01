// Reads Argdown on standard input, and prints the statements and relations as JSON.
import { readFileSync } from "node:fs";
import { ArgdownApplication, ModelPlugin, ParserPlugin } from "@argdown/core";

const application = new ArgdownApplication();
application.addPlugin(new ParserPlugin(), "parse");
application.addPlugin(new ModelPlugin(), "model");
const response = application.run({
  input: readFileSync(0, "utf8"),
  process: ["parse", "model"],
  throwExceptions: true,
});

const errors = [...response.lexerErrors, ...response.parserErrors].map((error) => error.message);
const texts = Object.values(response.statements).map(({ title, members }) => [
  title,
  members.find((member) => !member.isReference).text,
]);
const links = response.relations.map(({ from, to, relationType }) => [
  from.title,
  to.title,
  relationType,
]);
console.log(JSON.stringify({ errors, texts: Object.fromEntries(texts), links }));
