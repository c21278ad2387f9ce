/** The pointer and keyboard of one gesture: trusted where the worker can deliver, synthetic otherwise. */

import type { Input, Need } from "../../shared/act";
import { strokeOf } from "../../shared/keys";
import { isOwnNode } from "../card/own";
import { focusedElement } from "../see/flat";
import { isSecret, safeText } from "../see/secrets";
import { elementAt } from "../see/visibility";
import { type Aim, aimAt, bringIntoReach, centreOf, intercept, isWalledOff } from "./aim";
import type { Changes } from "./changes";
import { hook } from "./hook";
import * as synthetic from "./synthetic";

/** The target is no longer the one approved. */
export class Stale extends Error {}
/** The gesture did not take. The message is a sentence for the user. */
export class Failed extends Error {}

/** React tells an element of the pointer's arrival already as the pointer leaves the one before. */
const ARRIVALS = ["pointerout", "pointerover", "mouseout", "mouseover"];
const MAX_VALUE = 2000;
const POLL_MS = 15;
const CLICK_ATTEMPTS = 3;
/** How long an overlay gets to fade, or a moving target to come to rest. */
const AIM_PATIENCE_MS = 1000;

interface Pointing extends Aim {
  /** The real pointer is known to be over the element. */
  real: boolean;
}

export class Hand {
  begun = false;
  value: string | null = null;
  /** Runs just before the approved input, and throws Stale if the target has changed. */
  lastCheck: () => void = () => {};

  constructor(
    readonly changes: Changes,
    /** Aborts when the gesture ends or is abandoned. Listeners on the page must not outlive it. */
    readonly signal: AbortSignal,
    readonly need: (need: Need) => Promise<boolean>,
  ) {}

  /** Marks the point from which the page's changes are this gesture's effect. */
  begin(): void {
    if (this.begun) return;
    this.lastCheck();
    this.changes.forget();
    this.begun = true;
  }

  report(value: string): void {
    this.value = safeText(value, MAX_VALUE);
  }

  async pause(ms = POLL_MS): Promise<void> {
    await this.need({ kind: "pause", ms });
  }

  async settle(): Promise<void> {
    await this.need({ kind: "settle" });
  }

  /** Polls until `read` gives something truthy, for at most `ms`. */
  async until<T>(read: () => T, ms: number): Promise<T> {
    const deadline = performance.now() + ms;
    for (;;) {
      hook.hasPending();
      const found = read();
      if (found || performance.now() > deadline) return found;
      await this.pause();
    }
  }

  /** What `read` gives now if it is truthy, else once the page has reacted. */
  async soon<T>(read: () => T): Promise<T> {
    await this.until(() => read() || !hook.hasPending(), 1500);
    const early = read();
    if (early) return early;
    await this.settle();
    return read();
  }

  async hover(element: Element): Promise<void> {
    await this.pointAt(element, hook.noteCause);
  }

  /**
   * `preparing` is for a click that only brings the target into reach. `opensOnHover` is for a menu's
   * button that ignores the click, and opens a moment after the pointer arrives.
   */
  async click(element: Element, { count = 1, preparing = false, opensOnHover = false } = {}): Promise<void> {
    const { begun } = this;
    for (let attempt = 0; attempt < CLICK_ATTEMPTS; attempt++) {
      const aim = await this.pointAt(element, opensOnHover ? hook.noteCause : undefined);
      if (!preparing) this.begin();
      const interceptor = intercept(element, this.signal);
      await this.clickAt(aim, 1).finally(interceptor.stop);
      if (!interceptor.missed) return count === 2 ? this.clickAt(aim, 2) : undefined;
      this.begun = begun;
    }
    throw new Stale("The element keeps moving.");
  }

  async rightClick(element: Element, { preparing = false } = {}): Promise<void> {
    const { x, y, hit, real } = await this.pointAt(element);
    if (!preparing) this.begin();
    const interceptor = intercept(element, this.signal);
    // Chrome's own menu would stay open over the page, and no input of ours can close it.
    addEventListener("contextmenu", (event) => event.preventDefault(), { signal: this.signal });
    const sent = real && (await this.send({ kind: "click", x, y, count: 1, right: true }, "contextmenu"));
    interceptor.stop();
    if (interceptor.missed) throw new Failed("The element moved away from under the pointer.");
    if (sent) return;
    await this.pause(0);
    synthetic.rightClick(hit, { x, y });
  }

  private async clickAt({ x, y, hit, real }: Pointing, count: number): Promise<void> {
    if (real && (await this.send({ kind: "click", x, y, count }, "click"))) return;
    if (!real) await this.pause(0);
    // The first click of two may have redrawn the element, which a real pointer does not mind.
    const target = hit.isConnected || count === 1 ? hit : elementAt({ x, y });
    if (!target?.isConnected) throw new Stale("The element left the page.");
    synthetic.click(target, { x, y }, count);
  }

  async press(chord: string): Promise<void> {
    const stroke = strokeOf(chord);
    if (!stroke) throw new Failed(`There is no key called “${chord}”.`);
    this.checkFocus(!["Enter", "Tab", "Escape"].includes(stroke.key));
    this.begin();
    await this.useKeyboard({ kind: "key", chord }, "keydown", () => synthetic.press(stroke));
  }

  /** Puts text in at the caret in one piece, as an input method does. */
  async insert(text: string): Promise<void> {
    this.checkFocus(true);
    this.begin();
    await this.useKeyboard({ kind: "text", text }, "beforeinput", () => synthetic.edit("insertText", text));
  }

  /** Whether the input arrived. The debugger may detach just as it does, and it must not be made twice. */
  async send(input: Input, witness: string): Promise<boolean> {
    let seen = false;
    const see = (event: Event) => {
      seen ||= event.isTrusted;
    };
    addEventListener(witness, see, { capture: true, signal: this.signal });
    const sent = await this.need(input);
    removeEventListener(witness, see, true);
    return sent || seen;
  }

  async pointAt(element: Element, onArrival: () => void = () => {}): Promise<Pointing> {
    const deadline = performance.now() + AIM_PATIENCE_MS;
    for (let misses = 0; ; ) {
      if (!element.isConnected) throw new Stale("The element left the page.");
      const aim = bringIntoReach(element);
      const late = performance.now() > deadline;
      if (!aim && isWalledOff(element)) {
        if (late) throw new Stale("Something now covers the element.");
        await this.pause();
        continue;
      }
      for (const type of ARRIVALS) addEventListener(type, onArrival, { capture: true, signal: this.signal });
      const sent = aim && !late && (await this.need({ kind: "move", x: aim.x, y: aim.y }));
      for (const type of ARRIVALS) removeEventListener(type, onArrival, true);
      if (!sent) break;
      const again = aimAt(element);
      if (!again || Math.hypot(again.x - aim.x, again.y - aim.y) > 1) continue;
      // Only the browser knows what lies over this frame, our own card included. Hover is its answer.
      // In quirks mode a bare :hover matches only links.
      if (again.hit.matches(":not(:root):hover")) return { ...again, real: true };
      // A subframe's place reaches the browser only with the next frames drawn.
      if (++misses > 2 && window === top) break;
      await this.pause();
    }
    if (!element.isConnected) throw new Stale("The element left the page.");
    const aim = aimAt(element) ?? { ...centreOf(element), hit: element };
    onArrival();
    synthetic.hover(aim.hit, aim);
    return { ...aim, real: false };
  }

  private async useKeyboard(input: Input, witness: string, imitate: () => void): Promise<void> {
    // The page may move the focus between a key's press and its character.
    const shield = (event: Event) => {
      const focused = focusedElement();
      if (focused && isSecret(focused)) event.preventDefault();
    };
    addEventListener("beforeinput", shield, { capture: true, signal: this.signal });
    // Real keys go to whichever frame has the focus, which must be this one.
    const ours = document.hasFocus() && !(focusedElement() instanceof HTMLIFrameElement);
    const sent = ours ? await this.send(input, witness) : await this.need({ kind: "pause", ms: 0 });
    if (!sent) imitate();
    removeEventListener("beforeinput", shield, true);
  }

  private checkFocus(edits: boolean): void {
    if (document.activeElement && isOwnNode(document.activeElement)) {
      throw new Failed("Tabhand's own card has the keyboard.");
    }
    const focused = focusedElement();
    if (edits && focused && isSecret(focused)) throw new Failed("Tabhand never types into a secret field.");
  }
}
