/** Thins a long run of like siblings to what could fit the table, so that its cost stays flat. */

import { MAX_ELEMENTS } from "../../shared/see";
import { bestMatches } from "./matching";

export const LONG_RUN = 200;
const CONTROLS = "a[href],button,input:not([type=hidden]),select,textarea";
const MATCHES_KEPT = 40;
const LAST_KEPT = 5;

export interface Thinning {
  /** Drawn children that are left unread. */
  skipped: Set<Node>;
  /** The controls in them. */
  omitted: number;
}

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

/** Keeps the first and last children, the odd ones, those on screen, matching or holding a pinned element. */
export function thin(parent: Element, words: string[], pinned: Element[]): Thinning {
  const children: Element[] = [];
  const tags = new Map<string, number>();
  for (let child = parent.firstElementChild; child; child = child.nextElementSibling) {
    if (!child.checkVisibility()) continue;
    children.push(child);
    tags.set(child.localName, (tags.get(child.localName) ?? 0) + 1);
  }
  const controls = parent.querySelectorAll(CONTROLS).length;
  const first = Math.max(
    40,
    Math.min(MAX_ELEMENTS, Math.ceil((MAX_ELEMENTS * children.length) / (controls || 1))),
  );
  const skipped = new Set<Node>(
    children.slice(first, -LAST_KEPT).filter((child) => (tags.get(child.localName) ?? 0) > LONG_RUN / 4),
  );
  if (!skipped.size) return { skipped, omitted: 0 };
  // In a flat run of labels and fields a match needs its neighbours.
  const reach = tags.size > 1 ? 2 : 0;
  const wanted = matching(children, words);
  for (const pin of pinned) {
    let child: Node | null = pin;
    while (child && child.parentNode !== parent) child = child.parentNode ?? (child as ShadowRoot).host;
    if (child) wanted.push(children.indexOf(child as Element));
  }
  for (const at of wanted)
    for (const near of children.slice(Math.max(0, at - reach), at + reach + 1)) skipped.delete(near);
  for (const child of inViewport(children)) skipped.delete(child);
  return { skipped, omitted: Math.round((controls * skipped.size) / children.length) };
}
