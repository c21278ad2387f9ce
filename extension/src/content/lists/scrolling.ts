/** Scrolls a list that draws or loads its rows as it is scrolled. */

import { ancestors } from "../act/nodes";
import { canScroll, scrollPane } from "../act/scroll";
import type { Listed } from "../answers/content";
import { elementOf } from "../see/registry";
import { nextFrame } from "./drawing";

/** Rows that stay drawn after a step, by which the next ones are joined to them. A sticky header hides some. */
const OVERLAP_ROWS = 3;

const pageScroller = (): Element => document.scrollingElement ?? document.documentElement;

export const paneOf = ({ sheet }: Listed): Element => elementOf(sheet.pane ?? "") ?? pageScroller();

export const panesAround = (list: Listed): Element[] => [
  ...new Set([paneOf(list), ...ancestors(list.holder.element).filter(canScroll), pageScroller()]),
];

function edgesOf(pane: Element): { top: number; bottom: number } {
  const top = pane === pageScroller() ? 0 : pane.getBoundingClientRect().top;
  return { top, bottom: top + pane.clientHeight };
}

export const isScrollable = (pane: Element): boolean => pane.scrollHeight > pane.clientHeight + 1;

/** Whether the rows fill their pane with no hole, as they do once a virtual list has caught up with a scroll. */
export function fillsPane(list: Listed): boolean {
  const pane = paneOf(list);
  const { top, bottom } = edgesOf(pane);
  const rects = list.rows.map(({ rect }) => rect);
  const [first, last] = [rects[0], rects.at(-1)];
  if (!first || !last) return false;
  const slack = OVERLAP_ROWS * first.height;
  const hasHole = rects.some(
    (rect, at) => rect.top - (rects[at - 1]?.bottom ?? rect.top) > rect.height * 0.9,
  );
  return !hasHole && first.top < top + slack && last.bottom > bottom - slack;
}

export async function scrollOnward(list: Listed): Promise<void> {
  const pane = paneOf(list);
  const last = list.rows.at(-1)?.element;
  if (!last) return;
  const { top, height, bottom } = last.getBoundingClientRect();
  const edges = edgesOf(pane);
  const before = pane.scrollTop;
  if (list.sheet.partial && bottom > edges.top + height) {
    scrollPane(pane, before + Math.max(height, top - edges.top - (OVERLAP_ROWS - 1) * height));
    if (pane.scrollTop > before) return;
  }
  // A feed loads when its end comes into view, or else when the very bottom does. The user may be there already.
  if (pane !== pageScroller()) pane.scrollIntoView({ block: "nearest", behavior: "instant" });
  const isAtEnd = before + pane.clientHeight >= pane.scrollHeight - 1;
  scrollPane(pane, isAtEnd ? before - pane.clientHeight : before + bottom - (edges.top + edges.bottom) / 2);
  await nextFrame();
  scrollPane(pane, pane.scrollHeight);
}

/** Such a pane starts at its bottom, and counts its scroll position from there. */
const isReversed = (pane: Element): boolean => getComputedStyle(pane).flexDirection === "column-reverse";

export const hasRoomAbove = (pane: Element): boolean =>
  pane.scrollTop >= 1 || (isScrollable(pane) && isReversed(pane));

export function hasEndOutOfView(list: Listed): boolean {
  const pane = paneOf(list);
  const { top, bottom } = edgesOf(pane);
  const ends = [list.rows[0], list.rows.at(-1)].flatMap((row) => row?.element.getBoundingClientRect() ?? []);
  return isScrollable(pane) && ends.some((rect) => rect.top < top - 1 || rect.bottom > bottom + 1);
}

/** How much has been put above the rows that the user was looking at. */
const above = { pane: null as Element | null, height: 0, growth: 0 };

/** Call it before any other move, whose rows come below. */
export function endClimb(): void {
  if (above.pane && !isReversed(above.pane)) above.growth += above.pane.scrollHeight - above.height;
  above.pane = null;
}

export function takeGrowthAbove(): number {
  endClimb();
  const { growth } = above;
  above.growth = 0;
  return growth;
}

export async function scrollToTop(list: Listed): Promise<void> {
  const pane = paneOf(list);
  if (above.pane !== pane) Object.assign(above, { pane, height: pane.scrollHeight });
  // A chat that keeps its pane at the top loads again only on a new scroll.
  if (scrollPane(pane, -pane.scrollHeight)) return;
  scrollPane(pane, pane.scrollTop + pane.clientHeight);
  await nextFrame();
  scrollPane(pane, -pane.scrollHeight);
}

/** The pane of a grid that draws only the columns in view. */
export function sidewaysPane({ rows: [row], holder }: Listed): Element | null {
  if (!row?.find((cell) => cell.attribute("aria-colindex"))) return null;
  const isWide = ({ element }: { element: Element }) =>
    element.scrollWidth > element.clientWidth + 8 && /auto|scroll/.test(getComputedStyle(element).overflowX);
  const pane = row.parent?.closest(isWide, row.depth - holder.depth) ?? holder.find(isWide);
  const indexes = holder.element.querySelectorAll(
    `[aria-rowindex="${Number(row.attribute("aria-rowindex"))}"] [aria-colindex]`,
  );
  return pane && indexes.length < Number(holder.attribute("aria-colcount")) ? pane.element : null;
}
