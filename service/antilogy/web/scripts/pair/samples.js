export const SAMPLES = {
  "A car-free street": {
    context: "The town should close Market Street to cars.",
    x: "Without the traffic, children could finally walk to school safely.",
    y: "Banning cars would drive away the customers that our shops depend on.",
  },
  "A shorter week": {
    context: "Should employers move to a four-day week?",
    x: "Rested staff get just as much done, and they take fewer sick days.",
    y: "A third day off would let parents spend more time with their children.",
  },
  "A fact check": {
    context: "The cost of the new bridge",
    x: "The bridge was finished well within its budget.",
    y: "The bridge cost almost twice as much as was planned.",
  },
};
