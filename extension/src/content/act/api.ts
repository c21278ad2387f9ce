/** The frame's side of acting: it steps one gesture at a time, as the worker allows. */

import type { ActApi, Ending, Gesture, Turn } from "../../shared/act";
import { unbind } from "../bind/api";
import { forgetOrigin } from "../bind/origin";
import { scrub } from "../see/secrets";
import { carryOut } from "./gestures";
import { Failed, Hand, Stale } from "./hand";
import { Watch } from "./watch";

// The longest timer that is taken for a reply to the input. Debounces are long; a toast's timer is longer.
const TYPING_TIMER_MS = 1500;
const CLICK_TIMER_MS = 1000;

let watch: Watch | null = null;
/** Ends the worker's present call. */
let answer: (turn: Turn) => void = () => {};
/** Continues the paused gesture. One that is never resumed is simply collected. */
let proceed: ((sent: boolean) => void) | null = null;
let life = new AbortController();

function abandon(): void {
  proceed = null;
  life.abort();
}

function stopActing(): void {
  abandon();
  unbind();
  forgetOrigin();
  watch?.close();
  watch = null;
}

function watching(): Watch {
  // A page in the back-forward cache cannot be reached to be told that the run is over.
  addEventListener("pagehide", stopActing);
  watch ??= new Watch();
  return watch;
}

function nextTurn(step: () => void): Promise<Turn> {
  return new Promise((resolve) => {
    answer = resolve;
    step();
  });
}

function endingOf(error: unknown, hand: Hand): Ending {
  if (error instanceof Stale && !hand.begun) return { stale: scrub(error.message) };
  const expected = error instanceof Stale || error instanceof Failed;
  return { outcome: "failed", detail: scrub(expected ? error.message : `The gesture broke off: ${error}`) };
}

async function run(gesture: Gesture): Promise<void> {
  abandon();
  life = new AbortController();
  const hand: Hand = new Hand(watching().changes, life.signal, (need) => {
    answer({ need, begun: hand.begun, value: hand.value });
    return new Promise((resolve) => {
      proceed = resolve;
    });
  });
  const typed = ["type", "select"].includes(gesture.action.operation);
  watching().expect(typed ? TYPING_TIMER_MS : CLICK_TIMER_MS);
  const ending = await carryOut(hand, gesture).then(
    (detail): Ending => ({ outcome: "done", detail: scrub(detail ?? "") }),
    (error) => endingOf(error, hand),
  );
  abandon();
  answer({ need: { kind: "end", ending }, begun: hand.begun, value: hand.value });
}

export const actApi: ActApi = {
  beginGesture: (gesture) => nextTurn(() => void run(gesture)),
  async resumeGesture(sent) {
    const resume = proceed;
    return resume && nextTurn(() => resume(sent));
  },
  watchChanges: () => watching().expect(CLICK_TIMER_MS),
  pulse: () => watching().pulse(),
  rest() {
    abandon();
    watching().rest();
  },
  goBack: () => history.back(),
  stopActing,
};
