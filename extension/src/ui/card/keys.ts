/** The keyboard in a card. No key here approves: that takes Enter or Space on the button itself. */

const NUMBER_MS = 1000;
const STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 };

let typed = { digits: "", at: 0 };

/** A choice's candidates, or the buttons that strike out a form's lines. */
const numbered = () => [...document.querySelectorAll<HTMLElement>(".candidate, .strike")];

/** The card as a whole takes the focus, so a screen reader reads it all and a stray Enter presses nothing. */
export function takeFocus(): void {
  if (!document.hasFocus() || document.activeElement !== document.body) return;
  (document.querySelector("input") ?? document.querySelector("main"))?.focus({ preventScroll: true });
}

/** A number that may still get another digit, as 1 of twelve, waits for that or for Enter. */
function onDigit({ key, timeStamp }: KeyboardEvent, armed: boolean): void {
  const buttons = numbered();
  const digits = (timeStamp - typed.at < NUMBER_MS ? typed.digits : "") + key;
  const button = buttons[Number(digits) - 1];
  const isWhole = Number(digits) * 10 > buttons.length;
  typed = { digits: isWhole ? "" : digits, at: timeStamp };
  button?.focus();
  if (isWhole && armed) button?.click();
}

function targetOf({ key, shiftKey }: KeyboardEvent): HTMLElement | null | undefined {
  const focused = document.activeElement as HTMLElement;
  if (key === "Tab") {
    const skipsAhead = focused.matches("main, .strike") && !shiftKey;
    return skipsAhead ? document.querySelector<HTMLElement>(".approves:enabled") : null;
  }
  const buttons = numbered();
  // Any other pane keeps the arrows, to scroll.
  if (focused.matches("ul, ol")) return null;
  if (key === "Home" || key === "End") return buttons.at(key === "Home" ? 0 : -1);
  const step = STEPS[key];
  if (!step) return null;
  const at = buttons.indexOf(focused);
  return buttons.at(at < 0 ? Math.min(step, 0) : (at + step) % buttons.length);
}

export function onKey(event: KeyboardEvent, armed: boolean): void {
  const isEditing = event.target instanceof Element && event.target.matches(".change textarea");
  if (event.ctrlKey || event.altKey || event.metaKey || isEditing) return;
  if (/^\d$/.test(event.key) && !event.repeat) onDigit(event, armed);
  const target = targetOf(event);
  if (!target) return;
  event.preventDefault();
  target.focus();
}
