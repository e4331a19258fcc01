export const number = (value) => value.toLocaleString("en");

export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

export const capitalised = (word) => word.charAt(0).toUpperCase() + word.slice(1);

/** A half rounds up. Rounding never turns a few into none, or most into all. */
export function percent(share) {
  const rounded = Math.round(100 * share + 1e-9); // 100 * 0.285 is a hair under 28.5.
  if (rounded === 0 && share > 0) return "<1%";
  if (rounded === 100 && share < 1) return ">99%";
  return `${rounded}%`;
}

/** Rounded outwards, so that as printed it is never narrower than it is. */
export const interval = ({ low, high }) => `${Math.floor(100 * low + 1e-9)}–${Math.ceil(100 * high - 1e-9)}%`;

export function signed(stance) {
  const size = Math.abs(stance).toFixed(2);
  return size === "0.00" ? size : `${stance < 0 ? "−" : "+"}${size}`;
}

/** At the end of a word, if one ends near the cut. */
export function shortened(text, most) {
  const points = Array.from(text);
  return points.length > most ? `${points.slice(0, most).join("").replace(/[.,;:]?\s\S{0,12}$/u, "")}…` : text;
}

/** With a decimal where there is one, as in 27.5%. */
export const exactPercent = (share) => `${Number((100 * share).toFixed(1))}%`;

/** Counted from 1, like the rows that the downloads refer to. */
export const rowName = (index) => `Row ${number(index + 1)}`;

export function moment(time) {
  return new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}

export function duration(seconds) {
  if (seconds < 55) return counted(5 * Math.ceil(seconds / 5), "second");
  if (seconds < 5400) return counted(Math.round(seconds / 60), "minute");
  return counted(Math.round(seconds / 3600), "hour");
}
