/** Runs one gesture in its frame, serving its needs for input and time. */

import type { Ending, Gesture, Input, Subject, Turn } from "../../shared/act";
import type { Action } from "../../shared/protocol.gen";
import { callFrame, FrameGone, type FrameTarget } from "../frames";
import type { Snapshot } from "../see/observe";
import { frameOffset } from "../see/offsets";
import { sleep } from "../waiting";
import { settle } from "./settle";
import type { HeldTab } from "./tab";

const GESTURE_PATIENCE_MS = 45_000;
const MAX_OPENERS = 6;

/** What a gesture has come to so far. It outlives the document that the gesture ran in. */
export class Progress {
  begun = false;
  value: string | null = null;
  changed = false;
  popupBlocked = false;
  /** Nothing has been done since the page last settled. */
  settled = false;
  settleMs = 0;
  waitedMs = 0;

  async settle(tab: HeldTab, frame: FrameTarget | null): Promise<void> {
    const start = performance.now() - tab.hold.waitedMs;
    try {
      const calm = await settle(tab, frame);
      this.settled = this.begun;
      this.changed ||= calm.changed && this.begun;
      this.popupBlocked ||= calm.popupBlocked;
    } finally {
      this.settleMs += performance.now() - tab.hold.waitedMs - start;
    }
  }
}

function subjectOf({ page, targets }: Snapshot, index: number | null | undefined): Subject | null {
  const entry = page.elements?.find((element) => element.index === index);
  const target = entry && targets.get(entry.index);
  return target ? { node: target.node, identity: target.identity, entry } : null;
}

/** Null if the action names an element that the table does not have. */
export function gestureOf(snapshot: Snapshot, action: Action, mayReopen: boolean): Gesture | null {
  const target = subjectOf(snapshot, action.index);
  const destination = subjectOf(snapshot, action.to_index);
  if ((action.index != null && !target) || (action.to_index != null && !destination)) return null;
  const openers: Subject[] = [];
  for (let at = target; at?.entry.state === "collapsed" && openers.length < MAX_OPENERS; ) {
    at = subjectOf(snapshot, at.entry.opener);
    if (at) openers.unshift(at);
  }
  return { action, target, openers, destination, mayReopen };
}

/** Rejects with FrameGone if the document goes away, as it does when the gesture navigates. */
export async function runGesture(
  tab: HeldTab,
  frame: Required<FrameTarget>,
  gesture: Gesture,
  progress: Progress,
): Promise<Ending> {
  const deadline = performance.now() - tab.hold.waitedMs + GESTURE_PATIENCE_MS;
  let turn: Turn | null = await tab.ask(() => callFrame(frame, "beginGesture", gesture));
  for (;;) {
    if (!turn) throw new FrameGone("The page changed during the gesture.");
    const { need } = turn;
    if (turn.begun && !progress.begun) tab.traffic.begin();
    progress.begun = turn.begun;
    progress.value = turn.value;
    if (need.kind === "end") return need.ending;
    if (performance.now() - tab.hold.waitedMs - progress.waitedMs > deadline) {
      return { outcome: "failed", detail: "The page did not get there in time." };
    }
    progress.settled = false;
    let sent = false;
    if (need.kind === "settle") await progress.settle(tab, frame.frameId ? frame : null);
    else if (need.kind === "pause") {
      await sleep(need.ms);
      if (need.forUser) progress.waitedMs += need.ms;
    } else sent = await deliver(tab, frame, need);
    turn = await tab.ask(() => callFrame(frame, "resumeGesture", sent));
    // A synthetic input is made during that call.
    if ("chord" in need || "count" in need) tab.traffic.noteInput();
  }
}

async function deliver(tab: HeldTab, frame: Required<FrameTarget>, input: Input): Promise<boolean> {
  tab.traffic.noteInput();
  if (!tab.session.cdp) return false;
  let placed = input;
  if ("x" in input && frame.frameId) {
    try {
      const offset = await tab.guard(() => frameOffset(tab.id, frame.frameId));
      placed = { ...input, x: input.x + offset.x, y: input.y + offset.y };
    } catch (error) {
      if (error instanceof FrameGone) return false;
      throw error;
    }
  }
  return tab.guard(() => tab.session.deliver(placed));
}
