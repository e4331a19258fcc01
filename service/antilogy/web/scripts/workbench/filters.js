import { html, labelled, offer, on, select } from "../dom.js";
import { number, shortened } from "../wording.js";

const SETTLING_MILLISECONDS = 250;
const LONGEST_CHOICE = 60;

const STATUS = {
  name: "status",
  label: "Checked",
  choices: [
    ["unread", "Not yet"],
    ["confirmed", "Confirmed"],
    ["corrected", "Corrected"],
    ["excluded", "Left out"],
    ["failed", "No answer from the model"],
  ],
};
const ORDERS = [["", "As in the file"], ["doubt", "Most doubtful first"]];

/** `lists` are `{ name, label, choices }`. `onChange` is called when `values` have changed. */
export function filterBar(review, lists, params, onChange) {
  const all = [...lists, review.grouping && groupList(params.group), STATUS].filter(Boolean);
  const search = html("input", { name: "q", type: "search", value: params.q, maxlength: 500 });
  const form = html(
    "form",
    { class: "filters", role: "search" },
    labelled("Search", search),
    all.map(({ name, label, choices }) => labelled(label, select({ name }, withAll(choices), params[name]))),
    labelled("Order", select({ name: "order" }, ORDERS, params.order)),
  );
  let timer;
  on(form, "submit", (event) => event.preventDefault());
  on(form, "input", ({ target }) => {
    clearTimeout(timer);
    timer = setTimeout(onChange, target === search ? SETTLING_MILLISECONDS : 0);
  });
  const { group } = form.elements;
  if (group) offerGroups(review, group).catch(() => {}); // The rows will show what is wrong.
  return { element: form, values: () => Object.fromEntries(new FormData(form)) };
}

const withAll = (choices) => [
  ["", "All"],
  ...choices.map(([value, words]) => [value, shortened(words, LONGEST_CHOICE)]),
];

const groupList = (chosen) => ({ name: "group", label: "Group", choices: chosen ? [[chosen, chosen]] : [] });

async function offerGroups(review, list) {
  const { items } = await review.ask("GET", "groups");
  const choices = new Map(list.value ? [[list.value, list.value]] : []);
  for (const { name, count } of items) choices.set(name, `${name} (${number(count)})`);
  offer(list, withAll([...choices]), list.value);
}
