export const number = (value) => value.toLocaleString("en");

export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

export const capitalised = (word) => word.charAt(0).toUpperCase() + word.slice(1);

/** Rounding never turns a few into none, or most into all. */
export function percent(share) {
  const rounded = Math.round(100 * share);
  if (rounded === 0 && share > 0) return "<1%";
  if (rounded === 100 && share < 1) return ">99%";
  return `${rounded}%`;
}

export function signed(stance) {
  const size = Math.abs(stance).toFixed(2);
  return size === "0.00" ? size : `${stance < 0 ? "−" : "+"}${size}`;
}

export function shortened(text, most) {
  const points = Array.from(text);
  return points.length > most ? `${points.slice(0, most).join("")}…` : text;
}
