/**
 * How the worker and a frame carry out a gesture together. The gesture runs in the frame, beside the DOM,
 * and pauses at each need: input, time, or quiet. Only the worker resumes it, so a stopped run sends
 * nothing more, and no wait depends on a background tab's throttled timers.
 */

import type { Action, Element as Entry } from "./protocol.gen";
import type { Identity } from "./see";

export interface Subject {
  node: string;
  identity: Identity;
  entry: Entry;
}

export interface Gesture {
  action: Action;
  target: Subject | null;
  /** What must be opened to show the target, outermost first. */
  openers: Subject[];
  /** Where a drag ends. */
  destination: Subject | null;
  /** The previous gesture neither wrote nor navigated, so a menu that it opened may be opened again. */
  mayReopen: boolean;
}

/** Points are in the frame's own viewport. */
export type Input =
  | { kind: "move"; x: number; y: number; held?: boolean }
  | { kind: "down" | "up" | "click"; x: number; y: number; count: number; right?: boolean }
  | { kind: "wheel"; x: number; y: number; deltaY: number }
  | { kind: "key"; chord: string }
  | { kind: "text"; text: string }
  | { kind: "activate" };

export type Need = Input | { kind: "pause"; ms: number; forUser?: boolean } | { kind: "settle" };

export type Ending = { stale: string } | { outcome: "done" | "failed"; detail: string };

export interface Turn {
  need: Need | { kind: "end"; ending: Ending };
  /** The input that the user approved has begun. What came before only brought the target into reach. */
  begun: boolean;
  /** What the field held when last read, in case the document goes away. */
  value: string | null;
}

export interface Pulse {
  loading: DocumentReadyState;
  /** Milliseconds since the last mutation that is not background noise. */
  quietMs: number;
  /** A timer or request that the input started, or a navigation that it began, is still to come. */
  pending: boolean;
  /** Something is sliding, fading or spinning that was not before. */
  animating: boolean;
  /** A new skeleton or a large spinner stands where content is to come. */
  awaitingContent: boolean;
  changed: boolean;
  popupBlocked: boolean;
}

export interface ActApi {
  beginGesture(gesture: Gesture): Promise<Turn>;
  /**
   * `sent` says whether the worker delivered the input. If not, the frame makes synthetic events.
   * Null where no gesture is paused: Chrome hands a call for a cached document to the one that replaced it.
   */
  resumeGesture(sent: boolean): Promise<Turn | null>;
  /** Starts judging changes in a frame that the gesture does not run in. */
  watchChanges(): void;
  pulse(): Pulse;
  /** Until the next gesture, whatever the page does is its own background noise. */
  rest(): void;
  goBack(): void;
  stopActing(): void;
}

/** Sent by a frame just before the page's own alert, confirm or prompt blocks it. */
export interface DialogMessage {
  pageDialog: string;
}

/** Sent by a frame when the body of the answer to a write reports a failure, or asks for a password. */
export interface ReplyMessage {
  failedReply: { url: string; error: string; signIn: boolean };
}

/** The DOM events by which a frame's content script and the hook in the page's own world talk. */
export const HOOK_COMMAND = "tabhand-command";
export const HOOK_REPORT = "tabhand-report";
