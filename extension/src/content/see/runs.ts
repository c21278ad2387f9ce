/** Thins runs of like siblings that cannot all fit the table, so that the cost of a reading stays flat. */

import { MAX_ELEMENTS } from "../../shared/see";
import { bestMatches } from "./matching";

export const LONG_RUN = 200;
export const SHORT_RUN = 10;
/** The controls that are read from the top of a list, or of a crowded page, before thinning begins. */
export const LEADING_CONTROLS = 180;
const MAX_RECORD_CONTROLS = 12;
const NEVER_THINNED = "nav,dialog,[role=navigation],[role=dialog],[role=menu],[role=listbox],[role=toolbar]";
const CONTROLS = "a[href],button,input:not([type=hidden]),select,textarea";
const MATCHES_KEPT = 40;
const FIRST_KEPT = 40;
const LAST_KEPT = 5;

/** What a thinned run must keep. */
export interface Wanted {
  words: string[];
  pinned: Element[];
}

export interface Thinning {
  /** Drawn children that are left unread. */
  skipped: Set<Node>;
  /** The controls in them. */
  omitted: number;
}

const NOT_THINNED: Thinning = { skipped: new Set(), omitted: 0 };

/** Siblings are laid out in order, so the viewport's first is found by halving. */
function inViewport(children: Element[]): Element[] {
  let low = 0;
  for (let high = children.length; low < high; ) {
    const middle = (low + high) >> 1;
    if ((children[middle]?.getBoundingClientRect().bottom ?? 0) < 0) low = middle + 1;
    else high = middle;
  }
  const shown = children.slice(low, low + 100);
  const below = shown.findIndex((child) => child.getBoundingClientRect().top > innerHeight);
  return below < 0 ? shown : shown.slice(0, below);
}

/** Cells often abut with no space, which would run an order's number into its amount. */
function spacedText(child: Element): string {
  if (child.childElementCount < 2) return child.textContent ?? "";
  let text = "";
  for (let node = child.firstChild; node; node = node.nextSibling) text += `${node.textContent} `;
  return text;
}

function matching(children: Element[], words: string[]): number[] {
  const texts = words.length ? children.map((child) => child.textContent ?? "") : [];
  const likely = bestMatches(texts, words, MATCHES_KEPT * 10);
  for (const at of likely) texts[at] = spacedText(children[at] as Element);
  return likely.length > MATCHES_KEPT ? bestMatches(texts, words, MATCHES_KEPT) : likely;
}

/** Takes out of `skipped` the children that are on screen, match the words or hold a pinned element. */
function spare(parent: Element, children: Element[], skipped: Set<Node>, { words, pinned }: Wanted): void {
  // In a flat run of labels and fields a match needs its neighbours.
  const reach = children.some((child) => child.localName !== children[0]?.localName) ? 2 : 0;
  const wanted = matching(children, words);
  for (const pin of pinned) {
    let child: Node | null = pin;
    while (child && child.parentNode !== parent) child = child.parentNode ?? (child as ShadowRoot).host;
    if (child) wanted.push(children.indexOf(child as Element));
  }
  for (const at of wanted)
    for (const near of children.slice(Math.max(0, at - reach), at + reach + 1)) skipped.delete(near);
  const { top, bottom } = parent.getBoundingClientRect();
  if (top === bottom || (top < innerHeight && bottom > 0))
    for (const child of inViewport(children)) skipped.delete(child);
}

function drawnChildren(parent: Element): Element[] {
  const children: Element[] = [];
  for (let child = parent.firstElementChild; child; child = child.nextElementSibling)
    if (child.checkVisibility()) children.push(child);
  return children;
}

/** A run that cannot fit the table keeps its first and last children, the odd ones and the wanted ones. */
export function thinLongRun(parent: Element, wanted: Wanted): Thinning {
  const controls = parent.querySelectorAll(CONTROLS).length;
  if (controls <= MAX_ELEMENTS && parent.childElementCount <= MAX_ELEMENTS) return NOT_THINNED;
  const children = drawnChildren(parent);
  const tags = new Map<string, number>();
  for (const { localName } of children) tags.set(localName, (tags.get(localName) ?? 0) + 1);
  const each = controls / parent.childElementCount;
  const fits = each * children.length <= MAX_ELEMENTS;
  const first = fits ? MAX_ELEMENTS : Math.max(FIRST_KEPT, Math.ceil(LEADING_CONTROLS / each));
  const skipped = new Set<Node>(
    children.slice(first, -LAST_KEPT).filter((child) => (tags.get(child.localName) ?? 0) > LONG_RUN / 4),
  );
  if (skipped.size) spare(parent, children, skipped, wanted);
  return { skipped, omitted: Math.round(each * skipped.size) };
}

/** A short list of like records keeps two as a sample, and the wanted ones. For a crowded page. */
export function thinShortRun(parent: Element, wanted: Wanted): Thinning {
  const controls = parent.querySelectorAll(CONTROLS).length;
  const each = controls / parent.childElementCount;
  // Larger children are sections, each of which may have all of the words in one place or another.
  if (each < 1 || each > MAX_RECORD_CONTROLS || parent.closest(NEVER_THINNED)) return NOT_THINNED;
  const children = drawnChildren(parent);
  const kindOf = (child?: Element) => `${child?.localName} ${child?.childElementCount}`;
  const kind = kindOf(children[0]);
  if (children.length < SHORT_RUN || !children.every((child) => kindOf(child) === kind)) return NOT_THINNED;
  const skipped = new Set<Node>(children.slice(2));
  spare(parent, children, skipped, wanted);
  return { skipped, omitted: Math.round(each * skipped.size) };
}

/** Whether the table could not hold even half of the controls that are drawn. */
export function isCrowded(): boolean {
  const controls = document.querySelectorAll(CONTROLS);
  let missing = 2 * MAX_ELEMENTS;
  for (let at = 0; missing > 0 && controls.length - at >= missing; at++)
    if (controls[at]?.checkVisibility()) missing--;
  return missing === 0;
}
