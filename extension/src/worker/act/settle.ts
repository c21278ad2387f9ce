/** Waits until a tab has finished reacting, by watching its navigation, requests, timers and mutations. */

import type { Pulse } from "../../shared/act";
import { callFrame, FrameGone, type FrameTarget } from "../frames";
import { sleep } from "../waiting";
import type { HeldTab } from "./tab";

/** How long nothing must happen. A new document gets longer: the hook missed its start. */
const QUIET_MS = 25;
const QUIET_AFTER_LOAD_MS = 70;
// How long each sign of work is believed, counted from the last commit or awaited reply.
const MUTATION_PATIENCE_MS = 1000;
const ANIMATION_PATIENCE_MS = 1500;
const LOAD_PATIENCE_MS = 2500;
const TIMER_PATIENCE_MS = 3500;
const CONTENT_PATIENCE_MS = 5000;
/** A chain of requests or a document that is still being parsed is waited for this long in all. */
const TOTAL_PATIENCE_MS = 20_000;
/** After this, further replies no longer renew the patience: the page is polling. */
const RENEWAL_MS = 5000;

export interface Calm {
  changed: boolean;
  popupBlocked: boolean;
}

/** `frame` is the subframe in which the gesture ran, if it did. */
export async function settle(tab: HeldTab, frame: FrameTarget | null, leastMs = QUIET_MS): Promise<Calm> {
  const calm: Calm = { changed: false, popupBlocked: false };
  let start = performance.now();
  let { waitedMs } = tab.hold;
  const { navigation, traffic } = tab;
  for (;;) {
    const polledAt = performance.now();
    const [top, inner] = await Promise.all([
      pulseOf(tab, { tabId: tab.id }),
      frame && pulseOf(tab, { tabId: tab.id, frameId: frame.frameId }),
    ]);
    const pulses = [top, inner].filter((pulse) => pulse !== null);
    calm.changed ||= pulses.some((pulse) => pulse.changed);
    calm.popupBlocked ||= pulses.some((pulse) => pulse.popupBlocked);

    // A write that waited for its card has only now been sent.
    if (tab.hold.pause || tab.hold.waitedMs > waitedMs) {
      [start, waitedMs] = [performance.now(), tab.hold.waitedMs];
      continue;
    }

    const now = performance.now();
    const origin = Math.max(start, navigation.committedAt);
    const age = now - Math.max(origin, Math.min(traffic.lastReplyAt, origin + RENEWAL_MS));
    const quietMs =
      now - navigation.committedAt < 5000 && navigation.navigated ? QUIET_AFTER_LOAD_MS : QUIET_MS;
    const polling = traffic.lastReplyAt > origin + RENEWAL_MS && !traffic.writing;
    const busy =
      navigation.underWay ||
      navigation.committedAt > polledAt ||
      (!polling && (traffic.busy() || now - traffic.lastReplyAt < QUIET_MS)) ||
      // Between two documents no frame answers; on a page closed to us none ever will.
      (!top && age < 200) ||
      pulses.some((pulse) => isBusy(pulse, age, quietMs));
    if ((!busy && now - start >= leastMs) || now - start > TOTAL_PATIENCE_MS) return calm;
    await sleep(now - start < 200 ? 12 : 30);
  }
}

function isBusy(pulse: Pulse, age: number, quietMs: number): boolean {
  return (
    pulse.loading === "loading" ||
    (pulse.loading === "interactive" && age < LOAD_PATIENCE_MS) ||
    (pulse.pending && age < TIMER_PATIENCE_MS) ||
    (pulse.animating && age < ANIMATION_PATIENCE_MS) ||
    (pulse.awaitingContent && age < CONTENT_PATIENCE_MS) ||
    (pulse.quietMs < quietMs && age < MUTATION_PATIENCE_MS)
  );
}

async function pulseOf(tab: HeldTab, frame: FrameTarget): Promise<Pulse | null> {
  try {
    return await tab.ask(() => callFrame(frame, "pulse"));
  } catch (error) {
    if (error instanceof FrameGone) return null;
    throw error;
  }
}
