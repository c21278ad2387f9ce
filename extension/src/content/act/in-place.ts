/** Edits a cell or a title where it stands: opens its field, replaces the text, and commits it. */

import type { Action, Element as Entry } from "../../shared/protocol.gen";
import { focusedElement } from "../see/flat";
import { isVisible } from "../see/visibility";
import { parseDay, showsDay } from "./dates";
import { contentOf, editorOf, hasFocus } from "./field";
import { Failed, type Hand } from "./hand";
import { sameValue, wholeWords } from "./matching";
import { ancestors, textOf, within } from "./nodes";
import { select } from "./select";
import { blur } from "./synthetic";
import { type } from "./type";

const FIELDS = `select, textarea, [role=combobox], [contenteditable]:not([contenteditable=false]),
  input:not([type=hidden], [type=checkbox], [type=radio], [aria-hidden=true])`;
/** An editor in a popover opens this close to its text. */
const MAX_GAP = 80;

function isBeside(field: Element, place: DOMRect): boolean {
  const { left, right, top, bottom } = field.getBoundingClientRect();
  return Math.max(left - place.right, place.left - right, top - place.bottom, place.top - bottom) < MAX_GAP;
}

/** Presses the text in the ways that editors open, until a field stands in its place. */
async function open(hand: Hand, text: Element, holder: Element, twice: boolean): Promise<Element> {
  const older = new Set(within(document.body, FIELDS).filter(isVisible));
  let place = text.getBoundingClientRect();
  const field = () => {
    const fresh = (each: Element) =>
      !older.has(each as HTMLElement) && isVisible(each) && isBeside(each, place);
    const focused = focusedElement();
    // A row may open all its cells at once, and a list may take the focus from its select.
    const [own] = text.isConnected
      ? [text, ...within(text, FIELDS)].filter((each) => each.matches(FIELDS) && fresh(each))
      : [];
    return own ?? (focused?.matches(FIELDS) && fresh(focused) ? focused : within(holder, FIELDS).find(fresh));
  };
  const [pencil] = within(text, "button, [role=button]", 1);
  const ways: [Element | undefined, number][] = [
    [text, twice ? 2 : 1],
    [pencil ?? (twice ? undefined : text), pencil ? 1 : 2],
  ];
  for (const [target, count] of ways) {
    if (!target?.isConnected) continue;
    await hand.pointAt(target);
    place = text.getBoundingClientRect();
    await hand.click(target, { count });
    if (!(await hand.soon(field))) continue;
    await hand.settle();
    const found = field();
    if (found) return found;
  }
  throw new Failed("It did not turn into a field.");
}

/** Enter commits most editors, and leaving the field commits the rest. */
async function commit(hand: Hand, field: Element, holder: Element): Promise<void> {
  const isOpen = () => field.isConnected && isVisible(field);
  if (isOpen() && hasFocus(field)) {
    // The editor may have a form of its own. One around the whole record is not ours to send.
    const hold = (event: Event) => {
      if (!(event.target as Element).contains(holder)) return;
      event.preventDefault();
      event.stopImmediatePropagation();
    };
    const length = () => (field instanceof HTMLTextAreaElement ? field.value : field.innerHTML).length;
    const before = length();
    addEventListener("submit", hold, { capture: true, signal: hand.signal });
    await hand.press("Enter");
    removeEventListener("submit", hold, true);
    await hand.settle();
    const brokeLine = isOpen() && editorOf(field) === field && hasFocus(field) && length() > before;
    if (brokeLine) await hand.press("Backspace");
  }
  if (!isOpen()) return;
  await hand.pause(0);
  blur();
  await hand.settle();
}

export async function editInPlace(
  hand: Hand,
  text: Element,
  entry: Entry,
  action: Action,
): Promise<string | undefined> {
  const value = action.value ?? "";
  const around = [text, ...ancestors(text, 4)];
  const holder = around[1] ?? text;
  const field = await open(
    hand,
    text,
    holder,
    text.role === "gridcell" || !!entry.operations?.includes("double_click"),
  );
  const lists = field.matches("select, [role=combobox]:not(input)");
  const asField = { ...entry, input_type: "" };
  if (lists) await select(hand, field, asField, action);
  else await type(hand, field, asField, { ...action, enter: false }, { leaves: false });
  await commit(hand, field, holder);
  if (field.isConnected && isVisible(field) && field !== text) {
    hand.report(contentOf(field as HTMLElement));
    return "The field is still open, and may have a button that saves it.";
  }
  const shown = textOf(around.find((each) => each.isConnected) ?? document.body);
  const day = action.value_kind === "date" ? parseDay(value) : null;
  const took = day ? showsDay(shown, day) : !value || sameValue(shown, value) || wholeWords(shown, value);
  hand.report(text.isConnected || !took ? shown : value);
  if (!took) throw new Failed(`It shows “${hand.value}” instead.`);
  return undefined;
}
