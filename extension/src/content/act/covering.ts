/** Keeps a fill from going on under a dialog or an overlay that has come up since its card. */

import { entryOf, surfaceOf } from "../see/identity";
import { elementAt, probePoints } from "../see/visibility";
import { bringIntoReach, isWalledOff } from "./aim";
import { isCalendar } from "./calendar";
import { type Hand, Stale } from "./hand";
import { ancestors, markings } from "./nodes";
import { MENU_LIKE } from "./reach";

/** How long the last field's spinner or closing picker gets to go. */
const PATIENCE_MS = 1000;

function isCovered(field: Element): boolean {
  const surface = surfaceOf(field);
  const reached = bringIntoReach(surface) !== null;
  const state = entryOf(field)?.state;
  if (state === "behind_modal" || (!reached && isWalledOff(surface))) return true;
  if (reached || state !== "covered") return false;
  // The suggestions or the calendar of the field before close when the focus moves on.
  const [point] = probePoints(surface);
  const hit = point && elementAt(point);
  const over = hit ? [hit, ...ancestors(hit)].filter((each) => !each.contains(field)) : [];
  return !over.some((each) => MENU_LIKE.test(markings(each)) || isCalendar(each));
}

export async function awaitUncovered(hand: Hand, field: Element): Promise<void> {
  if (!(await hand.until(() => !isCovered(field), PATIENCE_MS)))
    throw new Stale("Something now covers the field.");
}
