// The fields that say how to read a file, by the name of the job's option that each sets.
const FIELDS = {
  encoding: { label: "Encoding", fault: /--encoding|options\.encoding/ },
  sheet: { label: "Sheet", fault: /--sheet|no sheet|options\.sheet/ },
  header_row: { label: "Header row", fault: /--header-row|options\.header_row/ },
  column: { label: "Text column", fault: /--column|Its columns are/ },
};

export const NO_READING_OPTIONS = Object.fromEntries(Object.keys(FIELDS).map((name) => [name, ""]));

export function readingOptions(form) {
  const options = {};
  for (const name of Object.keys(FIELDS)) {
    const field = form.elements[name];
    field.removeAttribute("aria-invalid");
    const value = field.value.trim();
    if (value) options[name] = field.type === "number" ? Number(value) : value;
  }
  return options;
}

/** Leads to the field that mends a refusal, and rewords advice meant for the command line. */
export function pointToField(form, error) {
  const name = Object.keys(FIELDS).find((each) => FIELDS[each].fault.test(error.message));
  if (!name) return;
  const field = form.elements[name];
  field.closest("details")?.setAttribute("open", "");
  field.setAttribute("aria-invalid", true);
  field.focus();
  const label = `“${FIELDS[name].label}”`;
  const flag = `--${name.replace("_", "-")}`;
  error.message = error.message
    .replace(`, or with \`${name}\` in a job's options`, "")
    .replace(`with ${flag}`, `in ${label}`)
    .replaceAll(flag, label)
    .replace(`options.${name}`, label);
}
