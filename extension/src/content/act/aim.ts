/** Finds a point at which the pointer reaches an element and nothing else that would react. */

import { isOwnNode } from "../card/own";
import { flatParent } from "../see/flat";
import { elementAt, type Point, probePoints, reaches } from "../see/visibility";
import { textNodes, textOf } from "./nodes";

const CONTROLS = `a[href], button, input, select, textarea, summary, [role=button], [role=link], [role=checkbox],
  [role=switch], [role=menuitem], [role=treeitem], [role=option], [role=tab]`;

export interface Aim extends Point {
  hit: Element;
}

/** A link in a checkbox's label, or a row's Delete button, would take a click meant for the whole. */
function isIntercepted(element: Element, hit: Element): boolean {
  for (let at: Element | null = hit; at && at !== element; at = flatParent(at)) {
    if (at instanceof HTMLLabelElement && at.control === element) return false;
    if (!at.matches(CONTROLS)) continue;
    if (element instanceof HTMLLabelElement) return element.control !== at;
    // A select's own search box may be laid over all of it.
    if (at.matches("input[role=combobox]") && at.clientWidth > element.clientWidth * 0.6) continue;
    // A wrapper's only content, or a tree item's own link, is the thing itself.
    const own =
      textOf(at) === textOf(element) || (textOf(at) !== "" && at.contains(textNodes(element, 1)[0] ?? null));
    if (!own || element instanceof HTMLInputElement) return true;
  }
  return false;
}

function textPoints(element: Element): Point[] {
  return textNodes(element, 3).flatMap((node) => {
    const range = new Range();
    range.selectNodeContents(node);
    const [box] = range.getClientRects();
    return box ? [{ x: box.left + box.width / 2, y: box.top + box.height / 2 }] : [];
  });
}

/** Where the pointer would reach the element as the page now stands. */
export function aimAt(element: Element): Aim | null {
  // An open branch's middle is among its children, and a tree node's may be blank, so its text comes first.
  const branch = element.role === "treeitem" || element.querySelector("ul, ol, [role=group], [role=menu]");
  const points = branch
    ? [...textPoints(element), ...probePoints(element)]
    : [...probePoints(element), ...textPoints(element)];
  for (const point of points) {
    const outermost = document.elementFromPoint(point.x, point.y);
    if (!outermost || isOwnNode(outermost)) continue;
    const hit = elementAt(point);
    if (hit && reaches(element, hit) && !isIntercepted(element, hit)) return { ...point, hit };
  }
  return null;
}

/** Scrolls only if it must, and tries other places when a sticky bar is in the way. */
export function bringIntoReach(element: Element): Aim | null {
  // A subframe cannot tell which part of it is on screen.
  if (window !== top) element.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
  let aim = aimAt(element);
  for (const block of ["center", "end", "start"] as const) {
    if (aim) break;
    element.scrollIntoView({ block, inline: "nearest", behavior: "instant" });
    aim = aimAt(element);
  }
  return aim;
}

/** Whether a backdrop lies over it: a person could not reach it by scrolling or by aiming with care. */
export function isWalledOff(element: Element): boolean {
  const modal = [...document.querySelectorAll("dialog:modal")].at(-1);
  const [point] = probePoints(element);
  for (let at: Element | null = element; at; at = flatParent(at)) if (at === modal) return false;
  if (modal) return true;
  for (let at = point ? elementAt(point) : null; at && !reaches(at, element); at = flatParent(at)) {
    const { width, height } = at.getBoundingClientRect();
    const floats = /fixed|absolute/.test(getComputedStyle(at).position);
    if (floats && width > innerWidth * 0.9 && height > innerHeight * 0.9) return true;
  }
  return false;
}

export function centreOf(element: Element): Point {
  const { left, top, width, height } = element.getBoundingClientRect();
  return { x: left + width / 2, y: top + height / 2 };
}

/** Swallows a real click if the page shifted at the last moment and put something else under the pointer. */
export function intercept(element: Element, signal: AbortSignal): { missed: boolean; stop: () => void } {
  const listening = new AbortController();
  const interceptor = { missed: false, stop: () => listening.abort() };
  const check = (event: MouseEvent) => {
    if (!event.isTrusted) return;
    if (event.type === "pointerdown") {
      const hit = elementAt({ x: event.clientX, y: event.clientY });
      interceptor.missed = !hit || !reaches(element, hit) || isIntercepted(element, hit);
    }
    if (!interceptor.missed) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup", "click", "contextmenu"] as const) {
    addEventListener(type, check, { capture: true, signal: AbortSignal.any([signal, listening.signal]) });
  }
  return interceptor;
}
