/** What a row's markup says beyond its text: its cells' links, times and states, and which record it is. */

import type { Cell, RowDetail } from "../../shared/protocol.gen";
import type { Box } from "../see/box";
import { tooltipOf } from "../see/icons";
import { safeUrl } from "../see/secrets";
import { hasWords, oneLine } from "../see/text";
import { core, isButton, safe, safeLines, said, signIn, written } from "./saying";

/** Browsers take longer addresses, but few servers do. */
const MAX_LINK = 8000;
const BADGE_MARK = / (badge|chip|pill|tag|status|state) /;
const ID_ATTRIBUTE = /^(id|row-id|data-([\w-]+-)?(id|key|uid|pk))$/;
const BOLD = 600;
const MAX_BUTTON_NAME = 30;
const TELLS_STATE = /^(mark |un\p{L}+$)/iu;

const parts = new WeakMap<Element, Element[]>();

/** Notes that these elements are one row, as where pinned columns are drawn apart. */
export function joinParts(elements: Element[]): void {
  if (elements[0]) parts.set(elements[0], elements);
}

export const partsOf = (row: Element): Element[] => parts.get(row) ?? [row];

/** 53 bits of two multiplicative hashes. It only tells texts apart. */
export function digest(text: string): string {
  let [high, low] = [0x811c9dc5, 0x1505];
  for (let at = 0; at < text.length; at++) {
    high = Math.imul(high ^ text.charCodeAt(at), 0x01000193);
    low = Math.imul(low ^ text.charCodeAt(at), 0x5bd1e995) ^ (low >>> 15);
  }
  return ((high >>> 11) * 2 ** 32 + (low >>> 0)).toString(36);
}

export const valueIn = (cell: Box): string => safeLines(written(cell) || signIn(cell));

const inOrAt = (box: Box, test: (inner: Box) => unknown): Box | null => (test(box) ? box : box.find(test));

const isLink = (box: Box): boolean =>
  box.element instanceof HTMLAnchorElement && !/^(#?$|javascript:)/i.test(box.attribute("href").trim());

function cellOf(box: Box, row: Box): Cell | null {
  if (box.parent === row && !box.kids.length && !box.element.hasAttributes()) return null;
  const cell: Cell = {};
  const text = said(box);
  const link = box.find(isLink) ?? box.closest(isLink, box.depth - row.depth);
  if (link) cell.link = safeUrl((link.element as HTMLAnchorElement).href, MAX_LINK);
  const titled = inOrAt(box, tooltipOf);
  if (titled && tooltipOf(titled) !== text) cell.title = safe(tooltipOf(titled));
  const time = inOrAt(box, (inner) => inner.attribute("datetime"));
  if (time) cell.datetime = safe(time.attribute("datetime"));
  const badge = text && box.find((inner) => inner.classes && BADGE_MARK.test(inner.marks) && said(inner));
  const state = badge ? said(badge) : text ? "" : signIn(box);
  if (state) cell.state = safe(state);
  if (box.find((inner) => isButton(inner) && said(inner) === text) && !state) cell.control = true;
  return Object.keys(cell).length ? cell : null;
}

/** Of links, only the path and values that look like ids count: the rest may name the page that it is on. */
function refOf({ element }: Box): string {
  const names = element.getAttributeNames().filter((name) => ID_ATTRIBUTE.test(name));
  const marks = names.map((name) => element.getAttribute(name));
  const holders = "a[href], form[action], input[type=checkbox][value], input[type=hidden][name$=id i]";
  for (const inner of [
    ...(element.matches(holders) ? [element] : []),
    ...element.querySelectorAll(holders),
  ]) {
    const address = inner.getAttribute("href") ?? inner.getAttribute("action");
    if (address === null) marks.push(inner.getAttribute("value"));
    else marks.push(address.replace(/[?&](?![\w-]*(id|pk|key|number|no)=)[^&#]*/gi, ""));
  }
  const telling = marks.filter((mark) => mark && !/^(#|on|javascript:.*)$/.test(mark));
  return telling.length ? digest([...new Set(telling)].join(" ")) : "";
}

/** Those that may tell the row's state. One that shows only under the pointer counts too. */
function buttonsOf(row: Box): [string, boolean | null][] {
  const selector =
    "button, a[href], [role=button], [role=switch], [role=menuitem], [type=submit], [type=button]";
  return partsOf(row.element)
    .flatMap((part) => [...part.querySelectorAll(selector)])
    .flatMap((button): [string, boolean | null][] => {
      const shown = button instanceof HTMLInputElement ? button.value : (button.textContent ?? "");
      const names = [button.getAttribute("aria-label"), shown, button.getAttribute("title")];
      const name = oneLine(names.find((each) => each && hasWords(each)) ?? "");
      const state = button.getAttribute("aria-pressed") ?? button.getAttribute("aria-checked");
      const tells = name && name.length <= MAX_BUTTON_NAME && (state || TELLS_STATE.test(name));
      // A page may keep both of a pair, and hide the one that does not apply.
      const isOffered = () =>
        button.checkVisibility() ||
        (!(button.parentElement?.checkVisibility() ?? true) && !button.matches("[hidden]"));
      return tells && isOffered() ? [[safe(name), state ? state === "true" : null]] : [];
    });
}

function isEmphasized(cells: Box[]): boolean {
  const filled = cells.filter(said);
  const isBold = (cell: Box) => Number(getComputedStyle(core(cell).element).fontWeight) >= BOLD;
  return filled.length > 0 && filled.every(isBold);
}

export function detailOf(row: Box, line: (Box | undefined)[]): RowDetail {
  const detail: RowDetail = {};
  line.forEach((box, column) => {
    const cell = box && cellOf(box, row);
    if (cell) detail.cells = { ...detail.cells, [column]: cell };
  });
  const buttons = buttonsOf(row);
  if (buttons.length) detail.buttons = Object.fromEntries(buttons);
  const ref = refOf(row);
  if (ref) detail.ref = ref;
  if (isEmphasized(line.filter((box) => !!box))) detail.emphasized = true;
  let level = Math.trunc(Number(row.attribute("aria-level"))) || 0;
  if (!level) for (let at: Box | null = row; at; at = at.parent) level += Number(at.role === "treeitem");
  if (level) detail.level = level;
  return detail;
}
