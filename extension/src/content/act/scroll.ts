/** Scrolls the page or one of its panes by most of a screen. */

import { elementAt } from "../see/visibility";
import { bringIntoReach } from "./aim";
import { Failed, type Hand } from "./hand";
import { hook } from "./hook";
import { ancestors, within } from "./nodes";

/** The rest overlaps, so that nothing is lost behind a sticky bar. */
const STEP = 0.85;

export function canScroll(element: Element): boolean {
  if (element.scrollHeight <= element.clientHeight + 1) return false;
  return /auto|scroll|overlay/.test(getComputedStyle(element).overflowY);
}

/** Whether it moved. */
export function scrollPane(pane: Element, top: number): boolean {
  const before = pane.scrollTop;
  const target = pane === document.scrollingElement ? document : pane;
  pane.scrollTo({ top, behavior: "instant" });
  if (Math.abs(pane.scrollTop - before) < 1) return false;
  // What the page loads on a scroll is worth waiting for.
  hook.noteCause();
  addEventListener("scroll", hook.noteCause, { capture: true, once: true });
  // Scroll events come with a frame, which a hidden tab never draws.
  if (document.hidden) target.dispatchEvent(new Event("scroll", { bubbles: target === document }));
  return true;
}

/** What the wheel would move: an open dialog, else the document, else the app's largest pane. */
function mainPane(): Element {
  const root = document.scrollingElement ?? document.documentElement;
  const middle = elementAt({ x: innerWidth / 2, y: innerHeight / 2 });
  const around = middle ? [middle, ...ancestors(middle), document.body] : [];
  const inner = around.find((each) => each !== root && canScroll(each));
  if (inner && around.some((each) => each.matches("dialog, [role=dialog], [aria-modal=true]"))) return inner;
  if (root.scrollHeight > root.clientHeight + 1) return root;
  const area = (each: Element) => each.clientWidth * each.clientHeight;
  return (
    [document.body, ...within(document.body, "*", 20_000)]
      .filter(canScroll)
      .sort((a, b) => area(b) - area(a))[0] ?? root
  );
}

export async function scroll(hand: Hand, element: Element | null, way: string): Promise<string | undefined> {
  if (!["up", "down", "top", "bottom"].includes(way)) throw new Failed(`A page cannot be scrolled “${way}”.`);
  const pane = element ? ([element, ...ancestors(element)].find(canScroll) ?? element) : mainPane();
  const onward = way === "down" || way === "bottom";
  const height = Math.min(pane.clientHeight, innerHeight);
  const distance = (way === "up" || way === "down" ? height * STEP : pane.scrollHeight) * (onward ? 1 : -1);
  // A pane loads more only while it is on screen.
  if (element) pane.scrollIntoView({ block: "nearest", behavior: "instant" });
  await hand.pause(0);
  hand.begin();
  if (scrollPane(pane, pane.scrollTop + distance)) {
    hand.changes.note();
    // The scroll event, and what observers load, come with the next frames.
    await hand.pause(30);
    return undefined;
  }
  // A pane that draws its own scroll bar answers only to the wheel.
  if (element && !canScroll(pane) && bringIntoReach(element)) {
    const { x, y, hit, real } = await hand.pointAt(element);
    const init = {
      deltaY: distance,
      clientX: x,
      clientY: y,
      bubbles: true,
      cancelable: true,
      composed: true,
    };
    if (!real || !(await hand.send({ kind: "wheel", x, y, deltaY: distance }, "wheel"))) {
      hit.dispatchEvent(new WheelEvent("wheel", init));
    }
    return undefined;
  }
  return `It is already at the ${onward ? "bottom" : "top"}.`;
}
