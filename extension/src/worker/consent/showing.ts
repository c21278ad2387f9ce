/** The user does a part by hand while the recorder watches. That approves nothing, and Tabhand sends no input. */

import type { ActResult } from "../../shared/protocol.gen";
import { originOf } from "../../shared/sites";
import { Recording } from "../recording/recording";
import type { Run } from "../run/run";
import { sleep } from "../waiting";
import { holdOf } from "../writes/hold";
import { CHANGED, withheld } from "./endings";
import { HAND_OVER_MS, type Outcome, prompt } from "./prompt";

export const SHOW_THIS_STEP = "Show Tabhand the way.";
/** A new document has no place for a card until its body has begun. */
const NEW_PAGE_MS = 250;

async function untilContinued(run: Run, text: string): Promise<Outcome["choice"]> {
  const { tabId, goal, signal } = run;
  const deadline = performance.now() + HAND_OVER_MS;
  for (;;) {
    const frame = await chrome.webNavigation.getFrame({ tabId, frameId: 0 });
    const site = originOf(frame?.url ?? "") ?? "";
    const view = { kind: "show" as const, text, goal, site, frames: [] };
    const card = { tabId, documentId: site && frame ? frame.documentId : null, view, spots: [] };
    const { choice } = await prompt(card, deadline - performance.now(), signal);
    if (choice !== "navigated" || !frame) return choice;
    await sleep(NEW_PAGE_MS);
  }
}

export async function watchUser(run: Run, text: string): Promise<ActResult> {
  // What the user sends while they have the page is theirs.
  holdOf(run.signal).rest();
  run.show("waiting", text);
  const asked = performance.now();
  const recording = new Recording(run.tabId, false, () => {});
  await recording.start();
  const choice = await untilContinued(run, text).finally(() => recording.end());
  const waited_ms = Math.round(performance.now() - asked);
  if (choice !== "continue") return { ...((await withheld(run, choice)) ?? CHANGED), waited_ms };
  return { verdict: "shown", shown: await recording.end(), waited_ms };
}
