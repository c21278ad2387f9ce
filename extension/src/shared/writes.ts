/** A request that a page is about to send, and how the gate in the page's own world is spoken to. */

export interface Outgoing {
  /** `SOCKET` for a message on a WebSocket. */
  method: string;
  url: string;
  /** Empty if there is none. One that can't be read as text is `OPAQUE_BODY`. */
  body: string;
  /** The value of a header that overrides the method. */
  override: string;
  /** It loads a document into a tab or frame. */
  navigates: boolean;
}

export const OPAQUE_BODY = "\ufffd";
export const OVERRIDE_HEADERS = ["x-http-method-override", "x-http-method", "x-method-override"];

/** A timer that a step set is still its doing this long after. Undo bars and autosaves wait 30 s at most. */
export const LATE_MS = 60_000;

export const GATE_COMMAND = "tabhand-gate-command";
export const GATE_QUESTION = "tabhand-gate-question";

export type GateCommand =
  /** A harmless step begins. With `alone`, no debugger stands behind the gate. */
  | { verb: "open"; step: string; alone: boolean }
  | { verb: "close" }
  /** A write is held or was refused, so the page may try again. Lasts until the next real input. */
  | { verb: "shut" | "unshut" }
  | { verb: "answer"; id: number; allowed: boolean }
  /** The run has ended. The gate goes once the steps' timers have. */
  | { verb: "leave" };

export interface GateQuestion {
  id: number;
  step: string;
  request: Outgoing;
}

export interface GateMessage {
  heldWrite: GateQuestion;
}
