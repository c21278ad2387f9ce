/** Cards that put a heading and a list of items to the user, to approve as a whole. */

import type { Line } from "../../shared/card";
import type { ActResult } from "../../shared/protocol.gen";
import { originOf } from "../../shared/sites";
import { Refusal } from "../refusal";
import type { Run } from "../run/run";
import { withheld } from "./endings";
import { ANSWER_MS, type Outcome, prompt } from "./prompt";
import type { Spot } from "./surface";

export const MAX_ITEMS = 5000;

export interface ListCard {
  /** Says what will be done, and to how many. */
  heading: string;
  lines: Line[];
  /** What else Approve allows, or how long it lasts. */
  terms?: string;
  warning?: string | null;
  frames?: string[];
  spots?: Spot[];
}

/** For a card outside any run. It shows in a window if the tab is hidden or is no web page. */
export async function askList(
  tabId: number,
  goal: string,
  { heading, lines, terms = "", warning = null, frames = [], spots = [] }: ListCard,
  signal: AbortSignal,
): Promise<Outcome["choice"]> {
  if (lines.length > MAX_ITEMS) {
    throw new Refusal("bad_request", `One card lists at most ${MAX_ITEMS.toLocaleString("en")} items.`);
  }
  const frame = await chrome.webNavigation.getFrame({ tabId, frameId: 0 });
  const site = originOf(frame?.url ?? "") ?? "";
  const view = { kind: "list", text: heading, lines, terms, warning, goal, site, frames } as const;
  const documentId = site && frame ? frame.documentId : null;
  return (await prompt({ tabId, documentId, view, spots }, ANSWER_MS, signal)).choice;
}

/** Null if the user approves, and otherwise what to tell the host. Call it within `run.exclusively`. */
export async function approveList(run: Run, card: ListCard): Promise<ActResult | null> {
  run.show("waiting", card.heading);
  return withheld(run, await askList(run.tabId, run.goal, card, run.signal));
}
