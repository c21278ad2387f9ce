/** What a box says to a reader, in full: its text, what its fields hold, and what a lone icon means. */

import { MASK } from "../../shared/redact";
import { type Box, type Part, perBox } from "../see/box";
import { pictureText, tooltipOf } from "../see/icons";
import { isSecret, safeLine } from "../see/secrets";
import { hasWords, isInline, isLigature, isPopup, oneLine } from "../see/text";

/** A spreadsheet's cell holds no more. */
const MAX_VALUE = 32_000;
const OLD_PRICE = / (old|was|strike|strikethrough|through|compare|original|regular) /;
const PRESSED = /^(button|submit|reset|image)$/;

export const safe = (text: string): string => safeLine(text, MAX_VALUE);
export const isField = (box: Box): boolean => /^(input|select|textarea)$/.test(box.tag);
export const isTickBox = (box: Box): boolean =>
  box.tag === "input" && /^(checkbox|radio)$/.test((box.element as HTMLInputElement).type);

export const isButton = (box: Box): boolean =>
  box.tag === "button" ||
  box.role === "button" ||
  (box.tag === "a" && / (btn|button) /.test(box.marks)) ||
  (box.tag === "input" && PRESSED.test((box.element as HTMLInputElement).type));

/** A struck price stands beside the one that counts. */
function isOldPrice(box: Box): boolean {
  const struck =
    /^(s|del|strike)$/.test(box.tag) ||
    (!!box.classes &&
      OLD_PRICE.test(box.marks) &&
      getComputedStyle(box.element).textDecorationLine.includes("line-through"));
  if (!struck) return false;
  const own = box.element.textContent ?? "";
  const around = box.parent?.element.textContent ?? "";
  return own.length < 20 && /\d/.test(own) && /\d/.test(around.replace(own, ""));
}

export const isMute = (box: Box): boolean =>
  box.hidden || box.transparent || isLigature(box) || isPopup(box) || isOldPrice(box);

function heldBy(box: Box): string {
  const field = box.element as HTMLInputElement;
  if (box.element instanceof HTMLSelectElement) {
    return [...box.element.selectedOptions].map(({ label }) => label).join(", ");
  }
  if (isTickBox(box) || isButton(box) || field.type === "file") return "";
  return isSecret(field) ? MASK : field.value;
}

const spaced: (box: Box) => string = perBox((box) => {
  if (isField(box)) return heldBy(box);
  if (box.element.firstChild && isSecret(box.element)) return MASK;
  let text = "";
  for (const part of box.parts) {
    if (typeof part === "string") text += part;
    else if (isMute(part)) text += part.hidden ? "" : " ";
    else if (part.tag === "sup" && /[$€£¥] ?[\d,]+$/.test(text) && /^\d\d$/.test(spaced(part)))
      text += `.${spaced(part)}`;
    else text += isInline(part) && !touches(part) ? spaced(part) : ` ${spaced(part)} `;
  }
  return text;
});

/** Badges are written with no space between them, and set apart by their margins. */
function touches(box: Box): boolean {
  const before = box.parent?.parts[box.place - 1];
  return typeof before === "object" && !!box.classes && before.classes === box.classes;
}

/** Raw: it goes through `safe` before it leaves the frame. */
export const said = (part: Part): string => oneLine(typeof part === "string" ? part : spaced(part));

/** The parts of a box that say something. */
export const piecesOf = perBox((box): Part[] =>
  box.parts.filter((part) => (typeof part === "string" || !isMute(part)) && hasWords(said(part))),
);

/** Words laid out in a flex row, as "opened <time> by <a>" often is, are one line all the same. */
export function isSentence(box: Box): boolean {
  if (!box.display.endsWith("flex")) return false;
  const pieces = piecesOf(box);
  const middle = (part: Box) => part.rect.top + part.rect.height / 2;
  const isLevel = (part: Part) => typeof part === "string" || Math.abs(middle(part) - middle(box)) < 8;
  const joins = (part: Part) =>
    /^\p{Ll}{2,10}$/u.test(said(part)) && (typeof part === "string" || !part.classes);
  return said(box).length < 160 && pieces.length > 1 && pieces.some(joins) && pieces.every(isLevel);
}

/** Goes through wrappers, to the box that has text of its own or several parts. */
export function core(box: Box): Box {
  const [only, other] = piecesOf(box);
  return typeof only === "object" && other === undefined ? core(only) : box;
}

/** As `said`, in words even where the box shows only an icon or a tick box. */
export function shownBy(box: Box): string {
  const text = said(box);
  if (text || !box.kids.length) return text;
  const tick = box.find(isTickBox)?.element as HTMLInputElement | undefined;
  if (tick) return tick.checked ? "Yes" : "No";
  return box.find(isButton) ? "" : pictureText(box) || tooltipOf(box);
}
