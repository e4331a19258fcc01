// A click changes the page, so the second half of a double click would hit what nobody has seen.

const CONTROLS = "button, a, summary, .check";
const DOUBLE_TAP = { milliseconds: 400, pixels: 24 };

/** Makes a double click, a double tap and a held Enter count as one press, on every control. */
export function ignoreRepeatedPresses() {
  let lastPress;
  let isSecondTap = false;
  // Not every browser counts taps in a click's `detail`.
  const pressed = (event) => {
    isSecondTap = event.pointerType !== "mouse" && Boolean(lastPress) && isDoubleTap(lastPress, event);
    lastPress = event;
  };
  const ignore = (event) => {
    if (!event.target.closest?.(CONTROLS)) return;
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener("pointerdown", pressed, true);
  addEventListener("click", (event) => event.detail > (isSecondTap ? 0 : 1) && ignore(event), true);
  addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && ignore(event), true);
}

function isDoubleTap(first, second) {
  const distance = Math.hypot(second.clientX - first.clientX, second.clientY - first.clientY);
  return second.timeStamp - first.timeStamp < DOUBLE_TAP.milliseconds && distance < DOUBLE_TAP.pixels;
}
