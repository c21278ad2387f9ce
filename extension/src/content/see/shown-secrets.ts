/**
 * Finds the secrets that a page shows as text, by the words near them: a new token, a temporary password, a list
 * of recovery codes. Label and value are separate nodes, so no single string gives them away.
 */

import { cardNumbersIn, namesOtherNumber } from "../../shared/card-numbers";
import { isRandom } from "../../shared/redact";
import { CODE, KEY, PASSWORD } from "../../shared/secret-names";
import { isCodeLike, statedSecrets, withoutPunctuation } from "../../shared/stated-secrets";
import { labelsOf } from "./flat";
import { soundsSecret } from "./secret-fields";

interface Piece {
  text: string;
  element: Element;
}

interface Shown {
  secrets: string[];
  otherNumbers: Set<string>;
}

const CODE_LIST =
  /(?:recovery|backup|back-up|scratch|emergency|one[ -]time|single[ -]use) (?:codes|keys|tokens|passwords)|(?:wiederherstellungs|backup[ -]?|ersatz)codes|codes de (?:secours|récupération)|códigos de (?:recupera|respaldo|seguridad)|恢复码|备用码/i;
const SHOWN_ONCE =
  /(?:not|n['’]t|never) (?:\w+ ){0,4}(?:shown?|see|displayed|view(?:ed)?|retrieved?) (?:\w+ ){0,2}again|(?:shown|displayed|visible) (?:only )?once|only (?:be )?(?:shown|displayed)|only time|copy (?:it|this|your \w+( \w+){0,3}) now|nur einmal angezeigt|nicht (?:mehr|erneut|wieder) angezeigt/i;
const NOUN = `${PASSWORD}|${CODE}|${KEY}`;
const HANDS_OVER = new RegExp(
  `\\b(?:your|new|this|temporary|generated|copy)\\b.{0,30}(?:${NOUN}|\\bkey\\b)|(?:${NOUN}|\\bkey\\b).{0,30}\\b(?:created|generated)`,
  "i",
);
const ANY_CUE = new RegExp(`${NOUN}|\\bkey\\b|${CODE_LIST.source}|${SHOWN_ONCE.source}`, "i");
/** For the page's text in one string, where the words of neighbouring elements run together. */
const LOOSE_CUE = new RegExp(`key|pin|otp|cv[vc]|psk|pwd|token|secret|${ANY_CUE.source}`, "i");
/** "Change password" is a link, and what follows "Password last changed" a date. */
const NO_LABEL = /\b(?:last|change|reset|forgot|edit|manage|expir|update|age)|^pin$/i;
const LONG_NUMBER = /\d(?:[ .\-\u00a0]?\d){12}/;
const RECOVERY_CODE = /^(?:\d{1,2}[.)] )?((?:[a-z\d]{3,12}[ -]){1,5}[a-z\d]{3,12}|[a-z\d]{6,32})$/i;
/** How many pieces of text may stand between a cue and its secret: a sentence or two, and some buttons. */
const NEAR = 6;
/** Sites give 5 to 16 recovery codes, after some paragraphs of advice. */
const LIST_REACH = 60;
const MAX_CUE_LENGTH = 400;

function piecesOf(root: Node): Piece[] {
  const pieces: Piece[] = [];
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT | NodeFilter.SHOW_ELEMENT);
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    const isField = node instanceof HTMLInputElement || node instanceof HTMLTextAreaElement;
    const element = isField ? (node as Element) : node.parentElement;
    if (!element || (!isField && /^(script|style|textarea|title)$/.test(element.localName))) continue;
    const value = isField ? (node as HTMLInputElement).value : node.nodeValue;
    const text = value?.trim();
    if (text && (element as HTMLInputElement).type !== "hidden") pieces.push({ text, element });
  }
  return pieces;
}

/** The header above a table's cell, a field's label, or else the text just before. */
function labelOf({ element }: Piece, before: Piece | undefined): string {
  const cell = element.closest("td,[role=cell],[role=gridcell]");
  const row = cell?.parentElement;
  const head = cell?.closest("table,[role=table],[role=grid]")?.querySelector("tr,[role=row]");
  if (cell && row && head && head !== row && !row.querySelector("th")?.nextElementSibling?.isSameNode(cell)) {
    const header = head.children[[...row.children].indexOf(cell)];
    if (header?.matches("th,[role=columnheader],thead *")) return header.textContent.trim();
  }
  return (labelsOf(element)[0]?.textContent ?? before?.text ?? "").trim();
}

/** What a user is typing into an ordinary field is not the page's to hand over. */
const isShown = ({ element }: Piece): boolean =>
  !element.matches("input:read-write,textarea:read-write,a[href],a[href] *,button,option");

function tokensIn({ text }: Piece): string[] {
  const words = text.split(/\s+/).map(withoutPunctuation);
  return words.filter((word) => /^[\w+/=.~|:-]{16,}$/.test(word) && isCodeLike(word) && isRandom(word));
}

/** Three or more of one length, some with a digit: words and headings are not so alike. */
function recoveryCodes(pieces: Piece[]): string[] {
  const lines = pieces.flatMap(({ text }) => text.split(/\s*[\n,]\s*|\s{2,}|(?<=\S{8}) (?=\S{8})/));
  const codes = lines.flatMap((line) => RECOVERY_CODE.exec(line)?.[1] ?? []);
  const shapeOf = (code: string) => code.replace(/[a-z\d]/gi, "x");
  const isCode = (code: string) => isCodeLike(code) || /^[a-z]{4,6}(?:-[a-z]{4,6})+$|^[A-Z-]{8,}$/.test(code);
  return [...Map.groupBy(codes, shapeOf).values()].filter((alike) => alike.filter(isCode).length >= 3).flat();
}

function search(pieces: Piece[], shown: Shown): void {
  const hasCue = ANY_CUE.test(pieces.map(({ text }) => text).join("\n"));
  pieces.forEach((piece, at) => {
    const { text } = piece;
    if (LONG_NUMBER.test(text) && namesOtherNumber(labelOf(piece, pieces[at - 1]))) {
      for (const [start, end] of cardNumbersIn(text)) shown.otherNumbers.add(text.slice(start, end));
    }
    if (!hasCue) return;
    if (text.length >= 6 && !/\s/.test(text) && isCodeLike(text) && isShown(piece)) {
      const label = labelOf(piece, pieces[at - 1]);
      const isLabel = label.split(" ").length <= 4 && !NO_LABEL.test(label);
      if (isLabel && soundsSecret(label)) shown.secrets.push(text);
    }
    if (text.length > MAX_CUE_LENGTH || !ANY_CUE.test(text)) return;
    // A word that is no more than a word stays: masking its copies would hide the page's own labels.
    const rest = /(?:[:：=]| is| to)$/.test(text) ? (pieces[at + 1]?.text ?? "") : "";
    shown.secrets.push(...statedSecrets(`${text} ${rest}`).filter(isCodeLike));
    if (CODE_LIST.test(text)) shown.secrets.push(...recoveryCodes(pieces.slice(at + 1, at + LIST_REACH)));
    const once = SHOWN_ONCE.test(text);
    if (once || (HANDS_OVER.test(text) && isShown(piece))) {
      const near = pieces.slice(once ? Math.max(0, at - NEAR) : at, at + NEAR);
      shown.secrets.push(...near.filter((other) => !other.element.closest("a[href]")).flatMap(tokensIn));
    }
  });
}

export function shownSecrets(roots: Node[]): Shown {
  const shown: Shown = { secrets: [], otherNumbers: new Set() };
  // The browser joins a large page's text much faster than we can walk it.
  const mayHold = (text: string) => LOOSE_CUE.test(text) || LONG_NUMBER.test(text);
  for (const root of roots) if (mayHold(root.textContent ?? "")) search(piecesOf(root), shown);
  return shown;
}
