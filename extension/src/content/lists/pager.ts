/** Finds a list's pager: its controls, and what it says of the list's size. */

import type { Offer } from "../../shared/lists";
import type { Pager } from "../../shared/protocol.gen";
import type { Listed } from "../answers/content";
import { isButton, isField, said } from "../answers/saying";
import type { Box } from "../see/box";
import { safeLine } from "../see/secrets";
import { oneLine } from "../see/text";
import { addressOf, type Control, controlAt, isMarkedAsPager, namesPage, offerOf, works } from "./controls";
import { type Counts, countsIn } from "./counts";
import { numberListAt, pageLinks } from "./numbers";
import { sizeMenuAt } from "./size-menu";
import { areNear, isPressable } from "./surroundings";
import { type Evidence, vet } from "./vetting";
import type { Way } from "./words";

/** A count and the pager's other words fit a line. */
const MAX_COUNT_TEXT = 160;
const USUAL_ORDERS: Record<number, Way[]> = {
  2: ["previous", "next"],
  4: ["first", "previous", "next", "last"],
};

export interface Found {
  pager: Pager;
  /** By move, with the number after `page`, and after `size` unless that is a menu. */
  offers: Record<string, Offer>;
  /** For an offer that is a select: the option to choose. */
  options: Record<string, number>;
}

/** Two or four bare buttons in a row are a pager's arrows. */
function placeBlanks(blanks: Control[]): Control[] {
  const bars = Map.groupBy(blanks, ({ box }) => box.parent?.closest((above) => above.shownKids.length > 1));
  return [...bars.values()].flatMap((bar) =>
    (USUAL_ORDERS[bar.length] ?? []).map((way, at) => ({ ...(bar[at] as Control), way })),
  );
}

function controlsAmong(boxes: Box[], { holder, rows }: Listed): Control[] {
  const isPressed = (box: Box) => box.tag === "a" || isButton(box);
  // A column may be called "First" or "Next", and sorts when it is clicked.
  const headsColumn = (box: Box) =>
    box.order < (rows[0]?.order ?? 0) &&
    box.closest((above) => above.role === "columnheader" || above.tag === "th", 6) &&
    !isMarkedAsPager(box);
  const found = boxes
    .filter((box) => isPressable(box) && !box.find(isPressed) && !box.holds(holder) && !headsColumn(box))
    .filter((box) => !box.parent?.closest((above) => above.tag === "a" || above.tag === "button", 3))
    .flatMap((box) => controlAt(box) ?? []);
  const isKnown = ({ way, number }: Control) => way || number;
  return [...found.filter(isKnown), ...placeBlanks(found.filter((control) => !isKnown(control)))];
}

function countsAmong(boxes: Box[], list: Listed, controls: Control[], rows: number | null): Counts {
  const counts: Counts = {};
  const pressed = new Set(controls.map(({ box }) => box));
  for (const box of boxes) {
    if (pressed.has(box) || isField(box)) continue;
    const own = () => oneLine(box.parts.filter((part) => typeof part === "string").join(" "));
    const text = box.holds(list.holder) || box.end - box.order > 40 ? own() : said(box);
    if (text.length > MAX_COUNT_TEXT || !/\d/.test(text)) continue;
    const inPager = controls.some((control) => control.way !== "more" && areNear(control.box, box, 2));
    const { page, pages, ...range } = countsIn(text, rows, inPager);
    if (range.first ? !counts.first : !counts.total) Object.assign(counts, range);
    if (page && (pages ? !counts.pages : !counts.page)) Object.assign(counts, { page, pages });
  }
  return counts;
}

function addSelects(boxes: Box[], controls: Control[], { pager, offers, options }: Found): void {
  for (const box of boxes) {
    const list = box.tag === "select" && numberListAt(box, controls);
    if (!list) continue;
    const { move, numbers, chosen } = list;
    if (move === "page") Object.assign(pager, { page: chosen, pages: numbers.length });
    else Object.assign(pager, { size: chosen, sizes: numbers.filter(Boolean) });
    numbers.forEach((number, at) => {
      offers[`${move} ${number}`] = offerOf(box, String(number));
      options[`${move} ${number}`] = at;
    });
  }
}

function addSizeMenu(boxes: Box[], controls: Control[], rows: number, { pager, offers }: Found): void {
  for (const box of boxes) {
    const size = sizeMenuAt(box, controls, rows);
    if (!size || !works(box)) continue;
    pager.size = size;
    offers.size = offerOf(box, "");
    return;
  }
}

/** The best control for each way, whether or not it works now. */
function arrowsIn(
  evidence: Evidence,
  hasNumbers: boolean,
): Record<"next" | "previous" | "first" | "more", Control | undefined> {
  // Words are surer than signs, and what is marked as a pager surer than what is not.
  const merit = ({ isSign, box }: Control) => Number(!isSign) + 2 * Number(isMarkedAsPager(box));
  const [next, previous, first, last, more] = ["next", "previous", "first", "last", "more"].map(
    (way) =>
      evidence.controls
        .filter((control) => control.way === way && vet(control, evidence) !== "other")
        .sort((a, b) => merit(b) - merit(a))[0],
  );
  // With no single arrows beside them, double ones turn one page.
  const turnsOne = !next && !previous && !hasNumbers && (first ?? last)?.isSign;
  return turnsOne ? { next: last, previous: first, first: undefined, more } : { next, previous, first, more };
}

/** For a pager that leads only onward. */
const addressIsLater = (): boolean =>
  [...new URLSearchParams(location.search)].some(([name, value]) =>
    /^(cursor|after)$/i.test(name) ? value : /^(pg|page|paged|offset|skip)$/i.test(name) && Number(value) > 1,
  );

/** `rows` are drawn. `hasTurned`: this pager has already turned a page of this list. */
export function pagerOf(list: Listed, boxes: Box[], rows: number, hasTurned: boolean): Found {
  const controls = controlsAmong(boxes, list);
  const counts = countsAmong(boxes, list, controls, list.sheet.partial ? null : rows);
  const { links, page } = pageLinks(controls, boxes);
  const pager: Pager = { ...counts, page: page || counts.page };
  const found: Found = { pager, offers: {}, options: {} };
  addSelects(boxes, controls, found);
  if (!pager.size)
    addSizeMenu(boxes, controls, counts.first ? (counts.last ?? 0) - counts.first + 1 : rows, found);
  const isCounted = !!counts.first || links.length > 0 || "page 1" in found.offers;
  const evidence = { list, boxes, controls, rows, isCounted, isPaged: hasTurned || !!pager.page };

  const arrows = arrowsIn(evidence, links.length > 0);
  // With no pages to turn, a virtual list's range is only that of the rows in view.
  if (list.sheet.partial && !(arrows.next || arrows.previous || links.length))
    Object.assign(pager, { first: 0, last: 0 });
  const numbered = links
    .filter(({ number }) => number !== pager.page)
    .map((link) => [`page ${link.number}`, link] as const);
  for (const [key, control] of [...Object.entries(arrows), ...numbered]) {
    if (!control || !works(control.box)) continue;
    const { box, name } = control;
    const verdict =
      box.tag === "a" && addressOf(box)?.href === location.href ? "other" : vet(control, evidence);
    if (verdict === "pager") found.offers[key] ??= offerOf(box, name);
    else if (verdict === "doubt") pager.doubt = safeLine(name, 60) || "›";
  }
  const keys = Object.keys(found.offers).map((key) => key.split(" "));
  Object.assign(pager, {
    moves: [...new Set(keys.map(([move]) => move))],
    numbers: keys.flatMap(([move, number]) => (move === "page" ? [Number(number)] : [])),
    is_sure: isCounted || !!pager.page || controls.some(({ box }) => isMarkedAsPager(box) || namesPage(box)),
    is_later: !arrows.previous && addressIsLater(),
  });
  return found;
}
