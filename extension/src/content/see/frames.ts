/** Where this frame hangs among the others, and where its child frames are drawn. */

import type { FrameLayout, FramePlace, FrameSlot } from "../../shared/see";

function indexIn(parent: Window, child: Window | null): number {
  // `length`, `parent` and numbered frames may be read across origins.
  for (let index = 0; index < parent.length; index++) if (parent[index] === child) return index;
  return -1;
}

export function framePlace(): FramePlace {
  const path: number[] = [];
  for (let at: Window = window; at.parent !== at; at = at.parent) path.unshift(indexIn(at.parent, at));
  return { path, width: innerWidth, height: innerHeight };
}

export function frameSlot(element: Element): FrameSlot {
  const box = element.getBoundingClientRect();
  const style = getComputedStyle(element);
  const pad = (side: string) => Number.parseFloat(style.getPropertyValue(`padding-${side}`)) || 0;
  return {
    index: indexIn(window, (element as HTMLIFrameElement).contentWindow),
    left: box.left + element.clientLeft + pad("left"),
    top: box.top + element.clientTop + pad("top"),
    width: element.clientWidth - pad("left") - pad("right"),
    height: element.clientHeight - pad("top") - pad("bottom"),
  };
}

export function frameLayout(roots: ShadowRoot[]): FrameLayout {
  const frames = [document, ...roots].flatMap((root) => [...root.querySelectorAll("iframe,frame")]);
  return { place: framePlace(), slots: frames.map(frameSlot) };
}
