/** What the host is told of a card that was not approved. */

import type { ActResult } from "../../shared/protocol.gen";
import { Refusal } from "../refusal";
import type { Run } from "../run/run";
import type { Outcome } from "./prompt";

export const CHANGED: ActResult = {
  verdict: "stale",
  detail: "The page changed before the step could be taken.",
};

export const UNANSWERED: ActResult = {
  verdict: "unanswered",
  detail: "The card was not answered in two minutes, so nothing more was done.",
};

/** Null if the card was approved. A denial or silence ends the run here, whatever the host does next. */
export async function withheld(run: Run, choice: Outcome["choice"]): Promise<ActResult | null> {
  run.signal.throwIfAborted();
  if (choice === "approve" || choice === "approve_run") return null;
  if (choice === "navigated") return CHANGED;
  await run.halt(new Refusal("stopped", "The card was not approved, which ends the run."));
  if (choice === "deny") return { verdict: "denied" };
  return UNANSWERED;
}
