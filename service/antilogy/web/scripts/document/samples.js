export const SAMPLES = {
  "A letter on libraries": {
    text: `The council should keep the library open on Sundays. Sunday is the only day on which many \
working parents can bring their children. Students also need a quiet place to study, because many of \
them share crowded flats.

Admittedly, an extra day would add to the wage bill. However, the cost is small beside what the \
council spends on car parks.`,
  },
  "A peer review": {
    text: `I cannot recommend this paper for publication. The main result is not convincing. It rests \
on a sample of only twelve patients. There was no control group either.

The paper is clearly written, and its question matters. But good writing cannot make up for missing \
evidence.`,
  },
  "A comment on a rule": {
    text: `Airlines should have to show the full price of a ticket from the start. Hidden fees make it \
impossible to compare offers. Last month a fare that I booked doubled at the checkout. Airlines say \
that separate fees keep basic fares low. Yet almost nobody can travel without a bag.`,
  },
};
