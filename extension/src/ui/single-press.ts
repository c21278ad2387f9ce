/**
 * A press often puts another button in its own button's place: Stop for Run, a question's yes, the next row's Remove.
 * So the second half of a double click presses nothing, and nor does Enter while it is held down.
 */

function swallow(event: Event): void {
  event.preventDefault();
  event.stopImmediatePropagation();
}

const isOnButton = ({ target }: Event) => target instanceof Element && target.closest("button") !== null;

addEventListener("click", (event) => event.detail > 1 && isOnButton(event) && swallow(event), true);
addEventListener(
  "keydown",
  (event) => event.repeat && event.key === "Enter" && !event.shiftKey && swallow(event),
  true,
);
