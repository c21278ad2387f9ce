/** Whether a person can see an element, and where a click would reach it. */

import { isOwnNode } from "../card/own";
import { flatParent, holds, shadowRootOf } from "./flat";

export interface Point {
  x: number;
  y: number;
}

const PARKED = 5000;

function isScrolledPast(element: Element): boolean {
  for (let at = flatParent(element); at; at = flatParent(at))
    if (at.scrollTop || at.scrollLeft) return at !== document.scrollingElement;
  return false;
}

/** Drawn with some area, on screen or off. A transparent element counts: many fade in on hover. */
export function isVisible(element: Element): boolean {
  if (!element.checkVisibility({ visibilityProperty: true })) return false;
  const { width, height, right, bottom } = element.getBoundingClientRect();
  // Parked far outside the page until something is hovered.
  if (Math.min(right + scrollX, bottom + scrollY) < -PARKED && !isScrolledPast(element)) return false;
  return (width > 1 && height > 1) || [...element.children].some(isVisible);
}

/** Disabled is inherited: from a fieldset, `aria-disabled` or `inert`. */
export function isEnabled(element: Element): boolean {
  if (element.matches(":disabled")) return false;
  for (let at: Element | null = element; at; at = flatParent(at)) {
    if (at.getAttribute("aria-disabled") === "true" || at.hasAttribute("inert")) return false;
  }
  return true;
}

/** The innermost element at a viewport point, looking through the extension's own. */
export function elementAt({ x, y }: Point): Element | null {
  let hit = document.elementFromPoint(x, y);
  if (hit && isOwnNode(hit))
    hit = document.elementsFromPoint(x, y).find((element) => !isOwnNode(element)) ?? null;
  while (hit) {
    const inner = shadowRootOf(hit)?.elementFromPoint(x, y);
    if (!inner || inner === hit || !holds(hit, inner)) break;
    hit = inner;
  }
  return hit;
}

/** A hit counts if it is the element, a descendant or its label; never an ancestor. */
export function reaches(element: Element, hit: Element | null): boolean {
  return !!hit && (holds(element, hit) || hit.closest("label")?.control === element);
}

/** The centre, then the inset corners, of each line box's part in the viewport. */
export function probePoints(element: Element): Point[] {
  const boxes = [...element.getClientRects()].slice(0, 3);
  if (!boxes.some((box) => box.width && box.height) && element.firstElementChild) {
    return probePoints(element.firstElementChild);
  }
  return boxes.flatMap((box) => {
    const left = Math.max(box.left, 0);
    const top = Math.max(box.top, 0);
    const width = Math.min(box.right, innerWidth) - left;
    const height = Math.min(box.bottom, innerHeight) - top;
    if (width < 1 || height < 1) return [];
    const at = (across: number, down: number) => ({ x: left + width * across, y: top + height * down });
    return [at(0.5, 0.5), at(0.15, 0.2), at(0.85, 0.8), at(0.85, 0.2), at(0.15, 0.8)];
  });
}

/** A viewport point where a click lands on the element; null if it is covered or off screen. */
export function hitPoint(element: Element): Point | null {
  return probePoints(element).find((point) => reaches(element, elementAt(point))) ?? null;
}
