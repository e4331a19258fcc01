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

export const EVIDENCE = { "A new bridge": { claims: claims.join("\n"), files } };

export const CONTRADICTIONS = { "A council and its auditors": { files } };
