/** Text fields of every kind: where their caret lives, what they hold, and how text gets in. */

import { SELECT_ALL } from "../../shared/keys";
import { focusedElement, holds } from "../see/flat";
import { isSecret } from "../see/secrets";
import { isVisible } from "../see/visibility";
import { aimAt, bringIntoReach } from "./aim";
import { Failed, type Hand } from "./hand";
import { ancestors, tidy, within } from "./nodes";
import { focus, selectAll } from "./synthetic";

export type TextControl = HTMLInputElement | HTMLTextAreaElement;

const EDITORS = `textarea, [contenteditable]:not([contenteditable=false]),
  input:not([type=hidden], [type=checkbox], [type=radio], [type=button], [type=submit], [type=reset], [type=file], [type=image])`;
/** These draw their own text and selection, and take input through a hidden element. */
const CODE_EDITORS = ".cm-editor, .CodeMirror, .monaco-editor, .ace_editor";
const CODE_LINES = ".cm-line, .CodeMirror-line, .view-line, .ace_line";

export function isTextControl(element: Element | null): element is TextControl {
  return element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;
}

export function codeEditorOf(element: Element): Element | null {
  return element.closest(CODE_EDITORS);
}

/** The element that takes the keys: itself, or the one inside a wrapper. */
export function editorOf(element: Element): HTMLElement | null {
  const editable = element instanceof HTMLElement && element.isContentEditable;
  if (editable || element.matches(EDITORS)) return element as HTMLElement;
  const inside = within(codeEditorOf(element) ?? element, `${EDITORS}, .native-edit-context`, 5);
  return inside.find((each) => each.checkVisibility()) ?? null;
}

export function contentOf(field: HTMLElement): string {
  const code = codeEditorOf(field);
  if (code) {
    const top = (line: Element) => line.getBoundingClientRect().top;
    const lines = within(code, CODE_LINES).sort((a, b) => top(a) - top(b));
    return lines.map((line) => line.textContent?.replace(/\u00a0/g, " ").replace(/\u200b/g, "")).join("\n");
  }
  return isTextControl(field) ? field.value : field.innerText.replace(/\ufeff/g, "").trimEnd();
}

/** Gives the field the keyboard, by a click where a person would, and returns the element that has it. */
export async function takeFocus(hand: Hand, element: Element, { byClick = true } = {}): Promise<HTMLElement> {
  let field = editorOf(element);
  if (byClick && (focusedElement() !== field || !document.hasFocus())) {
    const surface = codeEditorOf(element) ?? (field && isVisible(field) ? field : element);
    // A floating label or a placeholder may lie over the field itself, and a click on it serves.
    const box = [surface, ...ancestors(surface, 2)].find((each, nth) =>
      nth ? aimAt(each) && isSnug(each, surface) : bringIntoReach(each),
    );
    if (box || !field) await hand.click(box ?? surface, { preparing: true });
  }
  // Some fields are a display that swaps in the real one, or opens it in a pop-up.
  const focused = () => {
    const holder = focusedElement();
    return holder && holder !== document.body && editorOf(holder) === holder ? (holder as HTMLElement) : null;
  };
  if (!field?.isConnected || !field.checkVisibility())
    field = await hand.soon(() => focused() ?? editorOf(element));
  if (!field) throw new Failed("It does not take text.");
  if (isSecret(field)) throw new Failed("Tabhand never types into a secret field.");
  focus(field);
  if (!hasFocus(field)) throw new Failed("The field would not take the keyboard.");
  return field;
}

function isSnug(wrapper: Element, field: Element): boolean {
  return (
    wrapper.getBoundingClientRect().height < field.getBoundingClientRect().height + 30 &&
    within(wrapper, "a, button", 1).length === 0
  );
}

export function hasFocus(field: Element): boolean {
  const holder = focusedElement();
  // The body has the focus when nothing does, unless it is itself the editor.
  if (holder instanceof HTMLElement && holder.isContentEditable && holds(holder, field)) return true;
  return holder !== document.body && holds(field, holder);
}

/** `quick` inserts all but the last character at once, `keys` types each one, and `whole` fires no key at all. */
export type Pace = "quick" | "keys" | "whole";

/** Writes over the selection rather than clearing first, so the page never sees an empty field. */
export async function write(
  hand: Hand,
  field: HTMLElement,
  text: string,
  pace: Pace,
  append = false,
): Promise<void> {
  hand.begin();
  if (append) await moveToEnd(hand, field);
  else await selectContent(hand, field);
  if (!text) return append || !tidy(contentOf(field)) ? undefined : hand.press("Backspace");
  // Typed into a code editor, brackets close and lines indent by themselves. Pasted, they do not.
  if (codeEditorOf(field)) return (await paste(hand, field, text)) ? undefined : hand.insert(text);

  const characters = [...text];
  const typed = pace === "keys" ? characters : pace === "quick" ? characters.slice(-1) : [];
  const head = characters.slice(0, characters.length - typed.length).join("");
  if (head) await hand.insert(head);
  for (const character of typed) {
    // Keys that miss the field would be taken for the app's shortcuts.
    if (!hasFocus(field)) return;
    // Enter may send a message, and Tab leaves the field.
    if (character.length > 1 || /[\n\r\t]/.test(character)) await hand.insert(character);
    else await hand.press(character);
    if (pace === "keys") await hand.pause(0);
  }
}

async function selectContent(hand: Hand, field: HTMLElement): Promise<void> {
  if (isTextControl(field) && !codeEditorOf(field)) return selectAll(field);
  await hand.press(SELECT_ALL);
  // An editor learns of the new selection from an event that is still queued.
  await hand.pause();
}

async function moveToEnd(hand: Hand, field: HTMLElement): Promise<void> {
  if (codeEditorOf(field)) {
    await hand.press(SELECT_ALL);
    await hand.press("ArrowRight");
  } else if (isTextControl(field)) {
    // Email and number inputs have no selection API.
    field.select();
    getSelection()?.modify("move", "forward", "character");
  } else {
    getSelection()?.selectAllChildren(field);
    getSelection()?.modify("move", "forward", "documentboundary");
  }
  await hand.pause();
}

/** Whether the page took it. The user's clipboard is not involved. */
export async function paste(hand: Hand, field: HTMLElement, text: string): Promise<boolean> {
  await hand.pause(0);
  const before = contentOf(field);
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  const init = { clipboardData, bubbles: true, cancelable: true, composed: true };
  return !field.dispatchEvent(new ClipboardEvent("paste", init)) || contentOf(field) !== before;
}
