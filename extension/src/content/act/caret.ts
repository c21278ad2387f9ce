/** Puts text into a draft where its writer left the caret, and keeps all that is there. */

import { focusedElement, holds } from "../see/flat";
import { codeEditorOf, contentOf, editorOf, isTextControl, paste, takeFocus, write } from "./field";
import { Failed, type Hand } from "./hand";
import { fold } from "./matching";

/** Puts the caret back, after any selected text. Null if the field has none. */
function caretIn(field: HTMLElement): (() => void) | null {
  if (isTextControl(field)) {
    const at = field.selectionEnd;
    // A field that was never entered reports its start.
    const isPlaced = at !== null && (at > 0 || focusedElement() === field);
    return isPlaced ? () => field.setSelectionRange(at, at) : null;
  }
  const selection = getSelection();
  const range = selection?.rangeCount ? selection.getRangeAt(0) : null;
  if (!range || !holds(field, range.endContainer)) return null;
  const { endContainer, endOffset } = range;
  return () => selection?.collapse(endContainer, endOffset);
}

export async function insertAtCaret(hand: Hand, element: Element, value: string): Promise<void> {
  const editor = editorOf(element);
  const restore = editor && caretIn(editor);
  // A click would move the caret.
  const field = await takeFocus(hand, element, { byClick: false });
  const draft = contentOf(field);
  const text = field instanceof HTMLInputElement ? value.replace(/\s*[\r\n]+\s*/g, " ") : value;
  hand.begin();
  if (codeEditorOf(field)) {
    if (!(await paste(hand, field, text))) await hand.insert(text);
  } else if (restore) {
    restore();
    await hand.pause();
    await hand.insert(text);
  } else await write(hand, field, /\S$/.test(draft) ? ` ${text}` : text, "whole", true);
  await hand.settle();
  const held = contentOf(field);
  hand.report(held);
  if (held.length <= draft.length || !fold(held).includes(fold(text)))
    throw new Failed(`The field holds “${hand.value}” instead.`);
}
