/** Ties a menu or popover that is drawn far from its button to the record that the button is in. */

import type { Box } from "./box";
import { flatParent, referenced } from "./flat";
import { type Member, recordOf } from "./rows";
import type { Survey } from "./survey";

const POPUP_MARK = / (popover|popconfirm|popper|dropdown|menu) /;

/** The last control that was pressed outside any popup of its own, and all that holds it, nearest first. */
let opener: Element[] = [];
let shownNow = new Set<Element>();
let shownBefore = shownNow;
/** What appears from a gesture's start until the next table is its doing. */
let expecting = false;
const opened = new Set<Element>();

function isPopup(box: Box): boolean {
  if (!box.controls || box.attribute("aria-modal") === "true") return false;
  const declares = (one: Box) => one.role === "menu" || POPUP_MARK.test(one.marks);
  const wrapped = box.kids.length === 1 ? box.kids[0] : null;
  const popover = wrapped?.role === "dialog" && wrapped.element.hasAttribute("data-side");
  return (
    (declares(box) || popover || (!!wrapped && declares(wrapped))) &&
    !box.find((inner) => inner.role === "listbox")
  );
}

function forget(): void {
  opener = [];
  opened.clear();
}

/** Call it before the gesture's input. `gesture` aborts when that is over. */
export function noteOpening(control: Element, gesture: AbortSignal): void {
  removeEventListener("pointerdown", forget, true);
  // What the user opens by hand is about something else.
  gesture.addEventListener("abort", () => addEventListener("pointerdown", forget, true));
  if ([...opened].some((popup) => popup.contains(control))) return;
  forget();
  for (let at: Element | null = control; at; at = flatParent(at)) opener.push(at);
  shownBefore = shownNow;
}

/** A gesture may have to open the last menu again, if that closed while its card was up. */
export function expectPopups(expected: boolean): void {
  expecting = expected;
  if (expected) removeEventListener("pointerdown", forget, true);
}

export function notePopups(shown: Box[]): void {
  shownNow = new Set(shown.filter((box) => box.floats && isPopup(box)).map(({ element }) => element));
  if (!expecting || !opener.length) return;
  for (const element of shownNow) if (!shownBefore.has(element)) opened.add(element);
}

/** The record whose control showed the popup that this box is in. */
export function recordBehind(box: Box, { tree }: Survey): Member | null {
  const menu = box.closest((above) => above.role === "menu", 6);
  const [label] = menu ? referenced(menu.element, "aria-labelledby") : [];
  const declared = label?.matches("[aria-expanded=true]") && tree.boxes.get(label);
  const record = declared && recordOf(declared);
  if (record) return record;
  if (!opened.size || !box.closest((above) => opened.has(above.element))) return null;
  // A button that shows only under the pointer may have gone. Its row has not.
  const from = opener.map((element) => tree.boxes.get(element)).find(Boolean);
  return from && !from.closest((above) => opened.has(above.element)) ? recordOf(from) : null;
}
