/** A frame's signs of life during a run, which the worker reads to know when it has settled. */

import { type DialogMessage, HOOK_REPORT, type Pulse } from "../../shared/act";
import { isOwnNode } from "../card/own";
import { safeLine } from "../see/secrets";
import { Changes } from "./changes";
import { hook } from "./hook";
import { noteReply } from "./replies";

/** Animating these moves or shows something. A colour's fade does not. */
const MOVING =
  /transform|translate|rotate|scale|opacity|height|width|top|left|right|bottom|margin|visib|grid/i;
const TRANSITION_STEP = /-(appear|enter|leave)-(prepare|start|from)( |$)/;
const SKELETON = "[class*=skeleton i], [class*=shimmer i], .animate-pulse, .placeholder-glow";
const SPINNER = "[role=progressbar]:not([aria-valuenow]), [class*=spin i], [class*=load i]";
const LONGEST_ANIMATION_MS = 1200;
/** The worker hears of a navigation well within this time, unless it turned out to be a download. */
const LEAVING_MS = 400;

export class Watch {
  readonly changes = new Changes();
  private readonly stop = new AbortController();
  private older = new Set<Animation | Element>(activity());
  private readonly untold = new Set<Animation>();
  private resting = false;
  private leavingAt = -LEAVING_MS;
  private popupBlocked = false;
  private submission?: { event: Event; at: number };

  constructor() {
    const options = { capture: true, signal: this.stop.signal };
    addEventListener(HOOK_REPORT, this.onReport, options);
    addEventListener("submit", this.onSubmit, options);
    const navigation = (window as { navigation?: EventTarget }).navigation;
    navigation?.addEventListener("navigate", this.onNavigate, options);
  }

  close(): void {
    this.stop.abort();
    this.changes.close();
    hook.remove();
  }

  /** `timerMs` is the longest timer that counts as the page still reacting. */
  expect(timerMs: number): void {
    this.resting = false;
    this.popupBlocked = false;
    this.older = new Set(activity());
    this.untold.clear();
    this.changes.expect();
    hook.arm(timerMs);
  }

  rest(): void {
    this.resting = true;
    this.changes.rest();
    hook.arm(0);
  }

  pulse(): Pulse {
    // A form's navigation starts a task later, which a background tab may put off.
    const sentAt =
      this.submission && !this.submission.event.defaultPrevented ? this.submission.at : -LEAVING_MS;
    const pending = hook.hasPending() || performance.now() - Math.max(this.leavingAt, sentAt) < LEAVING_MS;
    const signs = activity().filter((sign) => !this.older.has(sign));
    return {
      loading: document.readyState,
      pending,
      changed: this.changes.changed,
      quietMs: performance.now() - this.changes.lastMutationAt,
      animating: !this.resting && (this.isAnimating(signs.filter(showsWork)) || this.isAboutToAnimate()),
      awaitingContent: !this.resting && signs.some(standsForContent),
      popupBlocked: this.popupBlocked,
    };
  }

  /** An animation is over a frame before the page is told so, and what the page does then belongs to it. */
  private isAnimating(signs: (Animation | Element)[]): boolean {
    for (const animation of this.untold)
      if (animation.playState !== "finished" && !signs.includes(animation)) this.untold.delete(animation);
    for (const sign of signs) {
      if (sign instanceof Element || this.untold.has(sign)) continue;
      this.untold.add(sign);
      sign.addEventListener("finish", () => this.untold.delete(sign), { once: true });
    }
    return signs.length + this.untold.size > 0;
  }

  /** A transition's classes go on some frames before it starts, and meanwhile its popup can't be seen. */
  private isAboutToAnimate(): boolean {
    return [...this.changes.touched].some((element) => {
      const classes = element.getAttribute("class") ?? "";
      return (
        TRANSITION_STEP.test(classes) && !/ripple|wave|tooltip/i.test(classes) && element.checkVisibility()
      );
    });
  }

  private readonly onSubmit = (event: Event): void => {
    this.submission = { event, at: performance.now() };
  };

  private readonly onNavigate = (event: Event): void => {
    const { destination } = event as Event & { destination: { sameDocument: boolean } };
    // A router may yet take the navigation over, or cancel it.
    if (!destination.sameDocument) this.leavingAt = performance.now();
  };

  private readonly onReport = (event: Event): void => {
    const report = String((event as CustomEvent).detail);
    if (report === "blocked") this.popupBlocked = true;
    if (report.startsWith("reply ")) noteReply(report.slice("reply ".length));
    if (!report.startsWith("dialog ")) return;
    const message: DialogMessage = { pageDialog: safeLine(report.slice("dialog ".length), 400) };
    chrome.runtime.sendMessage(message).catch(() => {});
  };
}

function activity(): (Animation | Element)[] {
  return [...document.getAnimations(), ...document.querySelectorAll("[aria-busy=true]")];
}

/** A small spinner, or one in a row, may show a job's state for as long as the job runs. */
function standsForContent(sign: Animation | Element): boolean {
  const effect = sign instanceof Element ? null : (sign.effect as KeyframeEffect | null);
  if (effect && effect.getComputedTiming().endTime !== Number.POSITIVE_INFINITY) return false;
  const target = sign instanceof Element ? sign : effect?.target;
  if (
    !target ||
    isOwnNode(target) ||
    !target.checkVisibility({ opacityProperty: true, visibilityProperty: true })
  )
    return false;
  const { top, bottom, width, height } = target.getBoundingClientRect();
  if (bottom < 0 || top > innerHeight) return false;
  if (target.closest(SKELETON)) return width > 40;
  const spins = sign instanceof Element || (showsWork(sign) && height >= 24 && !!target.closest(SPINNER));
  return spins && !target.closest("tr, li, button, a, [role=row], [role=listitem]");
}

function showsWork(sign: Animation | Element): boolean {
  if (sign instanceof Element) return true;
  const { effect, playState } = sign;
  if (playState !== "running" || !(effect instanceof KeyframeEffect) || !effect.target) return false;
  const { target } = effect;
  if (isOwnNode(target) || /ripple|waves|tooltip|cursor|caret/i.test(target.getAttribute("class") ?? ""))
    return false;
  const properties = String(
    Object.keys(effect.getKeyframes()[0] ?? {}).filter((name) => !/color/i.test(name)),
  );
  const end = Number(effect.getComputedTiming().endTime);
  // An endless turn is a spinner. A long finite one is a countdown or an ornament.
  if (end === Number.POSITIVE_INFINITY) return /transform|rotate/.test(properties);
  // What a control does to itself under the pointer is not worth a wait.
  return end <= LONGEST_ANIMATION_MS && MOVING.test(properties) && !target.closest("a, button, label");
}
