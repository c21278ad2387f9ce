/**
 * Holds the card's frame in the page. Nothing here is trusted with consent: the frame is of the extension's
 * origin, checks for itself that it is seen, and answers to the worker alone.
 *
 * The holder is a popover, so the page keeps its focus and its open menus. It becomes a modal only when a
 * modal of the page's would leave it inert.
 */

import type { Box, Mount } from "../../shared/card";
import { focusedElement } from "../see/flat";
import { create, openLayer, pageZoom } from "./layer";

const CSS = `
  dialog {
    position: fixed; inset: auto; margin: 0; padding: 0; border: 0; outline: 0; overflow: visible;
    max-width: none; max-height: none; border-radius: 14px; background: none; opacity: 0; pointer-events: none;
    box-shadow: 0 0 0 1px #80809059, 0 12px 40px #10102847, 0 2px 8px #1010281f;
  }
  dialog.placed { opacity: 1; pointer-events: auto; }
  iframe { display: block; border: 0; border-radius: 14px; color-scheme: light dark; }
`;
const WIDTH = 380;
const MARGIN = 16;
const SMALLEST_VIEWPORT = { width: 280, height: 200 };
const WATCH_MS = 200;
/** After this many tries to get back on top, the page is hostile and the card moves to a window. */
const MAX_RAISES = 3;
const CORNERS = [
  ["bottom", "right"],
  ["bottom", "left"],
  ["top", "left"],
  ["top", "right"],
] as const;

function viewport(): { width: number; height: number } {
  return { width: visualViewport?.width ?? innerWidth, height: visualViewport?.height ?? innerHeight };
}

function overlap(a: Box, b: Box): number {
  const across = Math.min(a.left + a.width, b.left + b.width) - Math.max(a.left, b.left);
  const down = Math.min(a.top + a.height, b.top + b.height) - Math.max(a.top, b.top);
  return Math.max(0, across) * Math.max(0, down);
}

export function canHoldCard(): boolean {
  const { width, height } = viewport();
  // A sandboxed document passes its sandbox on to the frame, which then can't answer.
  return origin !== "null" && width >= SMALLEST_VIEWPORT.width && height >= SMALLEST_VIEWPORT.height;
}

export class Holder {
  readonly width = Math.floor(Math.min(WIDTH, viewport().width - 2 * MARGIN));
  private readonly layer = openLayer(CSS);
  private readonly dialog = create("dialog");
  private readonly frame = create("iframe");
  private readonly listening = new AbortController();
  private focused = focusedElement();
  private timer: number | undefined;
  private raises = 0;

  constructor(private readonly mount: Mount) {
    const { dialog, frame } = this;
    frame.title = "Tabhand";
    frame.src = `${chrome.runtime.getURL("card.html")}#${mount.token}`;
    frame.style.width = `${this.width}px`;
    dialog.ariaLabel = "Tabhand is waiting for you. Press Tab to reach its card.";
    dialog.role = "alertdialog";
    dialog.popover = "manual";
    dialog.style.zoom = String(1 / pageZoom());
    dialog.append(frame);
    this.layer.root.append(dialog);
    this.withoutTakingFocus(() => dialog.showPopover());
    dialog.addEventListener("cancel", (event) => event.preventDefault());
    const options = { capture: true, signal: this.listening.signal };
    addEventListener("keydown", (event) => this.enterOnTab(event), options);
    // A page's focus trap would pull the focus straight back out of the card.
    addEventListener("focusin", (event) => this.hideFromPage(event), options);
  }

  /** The card takes the corner that hides least of its targets, and stays there: a page must not steer it. */
  place(wanted: number): number {
    const view = viewport();
    const height = Math.floor(Math.min(wanted, view.height - 2 * MARGIN));
    this.frame.style.height = `${height}px`;
    if (this.timer !== undefined) return height;

    const hidden = ([vertical, horizontal]: (typeof CORNERS)[number]) => {
      const left = horizontal === "left" ? MARGIN : view.width - MARGIN - this.width;
      const top = vertical === "top" ? MARGIN : view.height - MARGIN - height;
      const card = { left, top, width: this.width, height };
      return this.mount.avoid.reduce(
        (sum, box) => sum + overlap(card, box) / (box.width * box.height || 1),
        0,
      );
    };
    const corner = CORNERS.reduce((best, next) => (hidden(next) < hidden(best) - 0.01 ? next : best));
    for (const side of corner) this.dialog.style[side] = `${MARGIN}px`;
    this.dialog.classList.add("placed");
    this.stayOnTop();
    // With nothing focused, nothing closes when the focus leaves.
    if (this.focused === document.body && this.mount.mayBlock) this.frame.focus({ preventScroll: true });
    this.timer = window.setInterval(() => this.stayOnTop(), WATCH_MS);
    return height;
  }

  remove(): void {
    const hadFocus = document.activeElement === this.layer.host;
    clearInterval(this.timer);
    this.listening.abort();
    this.layer.host.remove();
    if (!hadFocus) return;
    window.focus();
    if (this.focused instanceof HTMLElement) this.focused.focus({ preventScroll: true });
  }

  /** A dialog that is shown focuses its first control, unless it has none. */
  private withoutTakingFocus(show: () => void): void {
    this.dialog.inert = true;
    show();
    this.dialog.inert = false;
  }

  private isOnTop(): boolean {
    const { left, top, width, height } = this.frame.getBoundingClientRect();
    return document.elementFromPoint(left + width / 2, top + height / 2) === this.layer.host;
  }

  private stayOnTop(): void {
    const { dialog } = this;
    if (!dialog.isConnected || this.isOnTop() || this.raises++ >= MAX_RAISES) return;
    if (dialog.open) dialog.close();
    else dialog.togglePopover(false);
    this.withoutTakingFocus(() => dialog.showPopover());
    if (this.isOnTop() || !this.mount.mayBlock) return;
    dialog.hidePopover();
    dialog.showModal();
  }

  /** Where the user is to work in the page, Tab stays the page's, and reaches the card last. */
  private enterOnTab(event: KeyboardEvent): void {
    if (!event.isTrusted || event.key !== "Tab" || !this.mount.mayBlock) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    this.focused = focusedElement();
    this.frame.focus({ preventScroll: true });
  }

  private hideFromPage(event: Event): void {
    if (event.target === this.layer.host) event.stopImmediatePropagation();
  }
}
