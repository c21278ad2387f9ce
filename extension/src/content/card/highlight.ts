/** Outlines the elements that a card speaks of, and follows them as the page scrolls. */

import type { Box } from "../../shared/card";
import { surfaceOf } from "../see/identity";
import { create, openLayer, pageZoom } from "./layer";

const CSS = `
  [popover] {
    inset: 0 auto auto 0; width: 0; height: 0; margin: 0; padding: 0; border: 0;
    overflow: visible; background: none; pointer-events: none;
  }
  .ring {
    position: fixed; box-sizing: border-box; border: 3px solid #4f46e5; border-radius: 8px;
    box-shadow: 0 0 0 2px #fff, 0 0 0 7px #6366f14d; forced-color-adjust: none;
  }
  .ring[data-number] { border-width: 2px; box-shadow: 0 0 0 1px #fff; }
  .ring[data-number]::before {
    content: attr(data-number); position: absolute; right: -12px; top: -12px; min-width: 16px;
    border: 2px solid #fff; border-radius: 12px; background: #4f46e5; color: #fff;
    font: 700 11px/16px system-ui, sans-serif; text-align: center;
  }
`;
const PADDING = 4;
const FOLLOW_MS = 100;

function boxOf(target: Element | Box): Box {
  const { left, top, width, height } = target instanceof Element ? target.getBoundingClientRect() : target;
  return { left, top, width, height };
}

/** Returns whether the element had to move. */
function bringIntoView(element: Element): boolean {
  const before = boxOf(element);
  element.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
  const after = boxOf(element);
  const moved = after.top !== before.top || after.left !== before.left;
  // At the very edge it could lie under a sticky bar.
  if (moved) element.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
  return moved;
}

export class Highlights {
  readonly scrolled: boolean;
  private readonly layer = openLayer(CSS);
  private readonly rings: { target: Element | Box; ring: HTMLElement }[];
  private readonly timer = setInterval(() => this.follow(), FOLLOW_MS);
  private readonly listening = new AbortController();

  constructor(marks: { target: Element | Box; number: number | null }[], reveal: boolean) {
    const popover = create("div");
    popover.popover = "manual";
    popover.ariaHidden = "true";
    this.rings = marks.map(({ target, number }) => {
      const ring = popover.appendChild(create("div"));
      ring.className = "ring";
      if (number !== null) ring.dataset.number = String(number);
      return { target: target instanceof Element ? surfaceOf(target) : target, ring };
    });
    const first = this.rings[0]?.target;
    this.scrolled = reveal && first instanceof Element && bringIntoView(first);
    this.layer.root.append(popover);
    popover.showPopover();
    this.follow();
    addEventListener("scroll", () => this.follow(), { capture: true, signal: this.listening.signal });
  }

  boxes(): Box[] {
    return this.rings.map(({ target }) => boxOf(target));
  }

  remove(): void {
    clearInterval(this.timer);
    this.listening.abort();
    this.layer.host.remove();
  }

  private follow(): void {
    const boxes = this.boxes();
    const zoom = pageZoom();
    this.rings.forEach(({ target, ring }, position) => {
      const { left, top, width, height } = boxes[position] as Box;
      ring.hidden = target instanceof Element && !target.isConnected;
      ring.style.left = `${left / zoom - PADDING}px`;
      ring.style.top = `${top / zoom - PADDING}px`;
      ring.style.width = `${width / zoom + 2 * PADDING}px`;
      ring.style.height = `${height / zoom + 2 * PADDING}px`;
    });
  }
}
