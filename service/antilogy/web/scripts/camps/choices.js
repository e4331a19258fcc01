export const REASONS = { no_side: "On topic, but no side", off_topic: "Off topic", no_answer: "Not an answer" };

/** What a reviewer can say of a row's camp. */
export const CHOICES = [
  { key: "f", label: "For", camp: "for" },
  { key: "a", label: "Against", camp: "against" },
  { key: "n", label: "Neutral", camp: "neutral", reason: "no_side" },
  { key: "o", label: "Off topic", camp: "neutral", reason: "off_topic" },
  { key: "e", label: "No answer", camp: "neutral", reason: "no_answer" },
].map(({ key, label, camp, reason }) => ({
  key,
  label,
  camp,
  change: () => ({ camp, reason }),
  holds: (row) => row.camp === camp && (!reason || reason === (row.reason ?? "no_side")),
}));
