const FORM_LETTER = "I oppose the closure, because it will only push traffic into the side streets.";

const STREET = [
  "Closing the street would make it much safer for children to walk to school.",
  "Our shop depends on customers who drive, and this plan would ruin us.",
  FORM_LETTER,
  "The air by the bus stop is foul. Getting rid of the cars would let us breathe.",
  "When will the council vote on this?",
  "I cannot walk far, and without my car I would be shut out of the town centre.",
  "Yes, please. Cafés could put tables outside, and the centre would come alive.",
  FORM_LETTER,
  "People on foot linger and spend more, so a car-free street is good for trade.",
  "The consultation papers are also available at the library.",
  "It is a waste of money while the roads are full of potholes.",
  "I was nearly knocked off my bicycle there twice. Ban the cars.",
  FORM_LETTER,
  "Less traffic means less noise, and those of us who live there could sleep at last.",
];

const PHONES = [
  "Pupils concentrate far better when their phones are locked away.",
  "I need to be able to reach my child in an emergency, so a ban is wrong.",
  "Much of the bullying happens on phones, and a ban would give children a break from it.",
  "Schools should teach children to use phones wisely instead of banning them.",
  "Would the rule apply on school trips?",
  "Without phones, children would talk and play together at lunch again.",
  "A ban cannot be enforced, and teachers would waste their lessons policing it.",
  "Phones are useful in class, above all for pupils who have no laptop.",
];

export function table(name, comments) {
  const rows = comments.map((comment, place) => `${place + 1},${place % 3 ? "Centre" : "Outskirts"},"${comment}"\n`);
  return new File(["id,area,comment\n", ...rows], name, { type: "text/csv" });
}

export const SAMPLES = {
  "A town consultation": {
    context: "The town should close Market Street to cars.",
    files: [table("consultation.csv", STREET)],
  },
  "A survey of parents": {
    context: "Schools should ban mobile phones.",
    files: [table("survey.csv", PHONES)],
  },
};
