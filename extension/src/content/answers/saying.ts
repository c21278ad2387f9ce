/** What a box says to a reader, in full: its text, what its fields hold, and what a lone icon means. */

import { MASK } from "../../shared/redact";
import { type Box, type Part, perBox } from "../see/box";
import { iconWords, pictureText, tooltipOf } from "../see/icons";
import { isSecret, safeLine, safeText } from "../see/secrets";
import { hasWords, isInline, isLigature, isPopup, oneLine } from "../see/text";

/** A spreadsheet's cell holds no more. */
const MAX_VALUE = 32_000;
const PRESSED = /^(button|submit|reset|image)$/;

export const safe = (text: string): string => safeLine(text, MAX_VALUE);
/** As `safe`, for what `written` gives. */
export const safeLines = (text: string): string =>
  text.includes("\n") ? safeText(text, MAX_VALUE) : safe(text);
export const isField = (box: Box): boolean => /^(input|select|textarea)$/.test(box.tag);
export const isTickBox = (box: Box): boolean =>
  box.tag === "input" && /^(checkbox|radio)$/.test((box.element as HTMLInputElement).type);

export const isButton = (box: Box): boolean =>
  box.tag === "button" ||
  box.role === "button" ||
  (box.tag === "a" && / (btn|button) /.test(box.marks)) ||
  (box.tag === "input" && PRESSED.test((box.element as HTMLInputElement).type));

const isStruck = (box: Box): boolean =>
  /^(s|del|strike)$/.test(box.tag) ||
  (box.element.hasAttributes() &&
    box.tag !== "td" &&
    getComputedStyle(box.element).textDecorationLine.includes("line-through"));

/** A struck value stands beside the one that counts. A finished task is struck too, but has no successor. */
const isReplaced = perBox((box): boolean => {
  if (box.kids.length > 3 || !isStruck(box)) return false;
  const own = oneLine(box.element.textContent ?? "");
  const holder = box.parent?.closest((above) => oneLine(above.element.textContent ?? "") !== own, 2);
  if (!own || !holder) return false;
  const rest = oneLine(holder.element.textContent ?? "").replace(own, "");
  const isFigure = own.length < 24 && /\d/.test(own) && own.replace(/\P{L}/gu, "").length < 7;
  if (isFigure) return holder.tag !== "tr" && /\d/.test(rest);
  const beside = (part: Part) =>
    typeof part === "string" ? hasWords(part) : /^(ins|b|strong)$/.test(part.tag);
  return /^(td|dd)$/.test(holder.tag) && holder.parts.some(beside);
});

export const isMute = (box: Box): boolean =>
  box.hidden || box.transparent || isLigature(box) || isPopup(box) || isReplaced(box);

function heldBy(box: Box): string {
  const field = box.element as HTMLInputElement;
  if (box.element instanceof HTMLSelectElement) {
    return [...box.element.selectedOptions].map(({ label }) => label).join(", ");
  }
  if (isTickBox(box) || isButton(box) || field.type === "file") return "";
  return isSecret(field) ? MASK : field.value;
}

/** Most line breaks in a page's source are only spaces. */
function asDrawn(text: string, box: Box): string {
  if (!text.includes("\n")) return text;
  const kept = /\S/.test(text) && /^(pre|break)/.test(getComputedStyle(box.element).whiteSpace);
  return kept ? text : text.replaceAll("\n", " ");
}

/** The children of a flex row or a grid are blocks too, but may stand side by side. */
function takesLine(box: Box): boolean {
  if (/^(inline|table-cell|contents)/.test(box.display) || box.floats || !box.parent) return false;
  if (!/(flex|grid)$/.test(box.parent.display)) return true;
  const others = box.parent.shownKids.filter((kid) => kid !== box);
  const isBeside = ({ rect }: Box) => rect.top < box.rect.bottom - 2 && rect.bottom > box.rect.top + 2;
  return others.length > 0 && !others.some(isBeside);
}

/** A block's edges are marked "\r": unlike line breaks, several in a row make no empty line. */
const spaced: (box: Box) => string = perBox((box) => {
  if (isField(box)) return heldBy(box);
  if (box.element.firstChild && isSecret(box.element)) return MASK;
  let text = "";
  for (const part of box.parts) {
    if (typeof part === "string") text += asDrawn(part, box);
    else if (isMute(part)) text += part.hidden ? "" : " ";
    else if (part.tag === "sup" && /[$€£¥] ?[\d,]+$/.test(text) && /^\d\d$/.test(spaced(part)))
      text += `.${spaced(part)}`;
    else if (isInline(part)) text += touches(part) ? ` ${spaced(part)} ` : spaced(part);
    else if (part.tag === "br") text += "\n";
    else {
      const edge = box.parts.length > 1 && spaced(part).trim() && takesLine(part) ? "\r" : " ";
      text += edge + spaced(part) + edge;
    }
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

/** As `said`, line by line. Raw: it goes through `safeLines` before it leaves the frame. */
export const written = (box: Box): string =>
  spaced(box)
    .replace(/\s+/g, (gap) => (gap.includes("\r") ? "\n" : gap.replace(/[^\n]/g, "") || " "))
    .trim();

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

/** What a tick box, a switch or an icon in the box stands for. */
export function signIn(box: Box): string {
  if (!box.kids.length) return "";
  const tick = box.find(isTickBox)?.element as HTMLInputElement | undefined;
  if (tick) return tick.checked ? "Yes" : "No";
  const toggle = box.find((inner) => inner.attribute("aria-checked") || inner.attribute("aria-pressed"));
  if (toggle) return toggle.element.matches("[aria-checked=true], [aria-pressed=true]") ? "Yes" : "No";
  return box.find(isButton) ? "" : pictureText(box) || tooltipOf(box) || iconWords(box);
}

/** As `said`, in words even where the box shows only an icon or a tick box. */
export const shownBy = (box: Box): string => said(box) || signIn(box);
