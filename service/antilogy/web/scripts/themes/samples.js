import { table } from "../camps/samples.js";

const COMMENTS = [
  "The street would be much safer for children walking to school.",
  "I was nearly knocked off my bicycle there twice. It is not safe.",
  "Crossing the road with a pram is frightening at the moment.",
  "There have been three accidents at that corner this year.",
  "Our shop depends on customers who drive, and this plan would ruin us.",
  "People on foot spend more, so it would be good for the shops.",
  "Small traders are struggling already, and they will lose more business.",
  "Cafés and shops would get more trade from a pleasant street.",
  "The air by the bus stop is foul with exhaust fumes.",
  "My son has asthma, and cleaner air would help him.",
  "Pollution from idling cars is bad for everyone's lungs.",
  "I cannot walk far, so where would disabled people park?",
  "Blue badge holders need parking spaces near the centre.",
  "There is too little parking as it is. The fumes do not bother me.",
  "N/A",
];

export const SAMPLES = {
  "A town consultation": {
    context: "The town should close Market Street to cars.",
    files: [table("consultation.csv", COMMENTS)],
  },
};
