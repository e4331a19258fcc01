const files = [
  new File(
    [
      "The new bridge opened to traffic in May. It was finished well within its budget. " +
        "A cycle lane runs along each side. No trees were felled to build it.",
    ],
    "council-statement.txt",
  ),
  new File(
    [
      "We examined the accounts of the bridge project. The bridge cost almost twice as much as was " +
        "planned. Forty trees were cut down on the east bank. Drivers have used it since May.",
    ],
    "auditors-report.txt",
  ),
];

const claims = [
  "The bridge went over budget.",
  "The bridge opened in May.",
  "The bridge has no cycle lane.",
  "The mayor has resigned.",
];

const draft =
  "The new bridge opened in May and has a cycle lane on each side. Four trees were cut down on the " +
  "east bank. The mayor has since resigned.";

const lease = (rent, repairs, pets) =>
  `The tenancy begins on 1 March. The rent is £${rent} a month. The deposit is returned within ten days. ` +
  `The landlord ${repairs} repair the boiler. ${pets} Either party may give two months' notice.`;

const versions = [
  new File([lease(900, "must", "Pets are not allowed in the flat.")], "lease-2024.txt"),
  new File([lease(950, "may", "Pets are not permitted in the flat.")], "lease-2025.txt"),
];

export const EVIDENCE = {
  "A new bridge": { claims: claims.join("\n"), files },
  "A draft about it": { draft, files },
};

export const CONTRADICTIONS = {
  "A council and its auditors": { files },
  "Two versions of a lease": { files: versions },
};
