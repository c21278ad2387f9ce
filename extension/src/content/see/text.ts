/** The text that a box shows. It is raw: whatever leaves the frame goes through secrets.ts first. */

import type { Box, Part } from "./box";

/** Well above any limit on a name or a row, and never inside a text node, so no secret is cut in two. */
const ENOUGH = 800;
const MAX_PIECES = 12;
const LIGATURE_FONT = /material-(icons|symbols)/;
const POPUP = / (menu|dropdown|popup|popover|tooltip|tippy|listbox|flyout) /;

export const hasWords = (text: string): boolean => /[\p{L}\p{N}]/u.test(text);
export const oneLine = (text: string): string => text.replace(/\s+/g, " ").trim();
export const isLigature = (box: Box): boolean => box.tag === "mat-icon" || LIGATURE_FONT.test(box.classes);
export const isInline = (box: Box): boolean =>
  (box.display === "inline" || box.display === "contents") && box.tag !== "br" && box.tag !== "text";

/** An open menu or tooltip lies over its parent and is no part of what the parent says. */
export function isPopup(box: Box): boolean {
  if (box.role === "menu" || box.role === "tooltip") return box.floats;
  return box.floats && (POPUP.test(box.marks) || box.role === "listbox" || box.tag === "ul");
}

const isSilent = (box: Box): boolean => box.hidden || box.transparent || isLigature(box) || isPopup(box);

function join(box: Box, textOfKid: (kid: Box) => string): string {
  let text = "";
  for (const part of box.parts) {
    if (text.length > ENOUGH) break;
    if (typeof part === "string") text += part.length > 1 ? part.replace(/\s+/g, " ") : part;
    else if (isSilent(part)) text += isInline(part) || part.hidden ? "" : " ";
    else text += isInline(part) ? textOfKid(part) : ` ${textOfKid(part)} `;
  }
  return box.kids.length ? text.replace(/\s\s+/g, " ") : text;
}

function spaced(box: Box): string {
  box.text ??= join(box, spaced);
  return box.text;
}

export function textOf(part: Part): string {
  return typeof part === "string" ? oneLine(part) : spaced(part).trim();
}

export function textWithout(box: Box, skip: (inner: Box) => unknown): string {
  const visit = (inner: Box): string => (skip(inner) ? " " : join(inner, visit));
  return oneLine(join(box, visit));
}

/** The separate pieces of text in a box. A sentence stays one piece, whatever is marked up within it. */
export function piecesOf(box: Box, pieces: string[] = [], top = true): string[] {
  const prose = box.parts.some((part) => typeof part === "string" && hasWords(part));
  if (prose && !top && !box.kids.some((kid) => kid.controls || !isInline(kid))) pieces.push(textOf(box));
  else {
    for (const part of box.parts) {
      if (pieces.length >= MAX_PIECES) break;
      if (typeof part !== "string") {
        if (!isSilent(part)) piecesOf(part, pieces, false);
      } else if (hasWords(part)) pieces.push(oneLine(part));
    }
  }
  return pieces;
}

/** The text of an element that may not be drawn, such as a label for screen readers. */
export function textOfElement(element: Element, box: Box | undefined): string {
  if (box && !box.unread) return textWithout(box, (inner) => inner.control?.kind === "select");
  const own = (node: Node): string =>
    node instanceof Text
      ? node.data
      : node instanceof Element && !node.matches("select,textarea,script,style")
        ? [...node.childNodes].map(own).join("")
        : "";
  return oneLine(own(element));
}
