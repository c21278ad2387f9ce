/** Settles how each date will be typed, and asks where the page does not say whether day or month is first. */

import type { Spelling } from "../../shared/binding";
import type { Action, ActResult } from "../../shared/protocol.gen";
import { callFrame, FrameGone } from "../frames";
import type { Reading, Run } from "../run/run";
import { CHANGED, withheld } from "./endings";
import { ANSWER_MS, prompt, spotOf } from "./prompt";
import { elementAt } from "./requests";
import { dateQuestion, spellingLine } from "./wording";

/** The user's answer holds for the run, by origin, so a batch of rows asks once. */
const answers = new WeakMap<Run, Map<string, string>>();

export interface DatePlan {
  /** What will be typed for each date. A date that is picked from a calendar has nothing here. */
  typed: Map<Action, string>;
  waited_ms: number;
}

export async function planDates(
  run: Run,
  reading: Reading,
  actions: Action[],
): Promise<DatePlan | ActResult> {
  const { tabId, documentId, snapshot } = reading;
  const orders = answers.get(run) ?? new Map<string, string>();
  answers.set(run, orders);
  const plan: DatePlan = { typed: new Map(), waited_ms: 0 };
  for (const action of actions) {
    const entry = elementAt(snapshot.page, action.index);
    const target = entry && snapshot.targets.get(entry.index);
    if (action.operation !== "type" || action.value_kind !== "date" || !entry || !target) continue;
    const { node, identity, origin } = target;
    const spell = (): Promise<Spelling[]> =>
      callFrame(
        { tabId, documentId: target.documentId },
        "planDate",
        { node, identity, entry },
        action.value ?? "",
        orders.get(origin) ?? null,
      ).catch((error) => {
        if (error instanceof FrameGone) return [];
        throw error;
      });
    let spellings = await spell();
    if (spellings.length > 1) {
      const text = dateQuestion(action, entry);
      const where = {
        goal: run.goal,
        site: reading.origin,
        frames: origin === reading.origin ? [] : [origin],
      };
      const view = { kind: "choose" as const, text, lines: spellings.map(spellingLine), ...where };
      const asked = performance.now();
      run.show("waiting", text);
      const spots = spotOf(reading, entry, null);
      const outcome = await prompt({ tabId, documentId, view, spots }, ANSWER_MS, run.signal);
      plan.waited_ms += Math.round(performance.now() - asked);
      if (outcome.choice !== "pick")
        return { ...((await withheld(run, outcome.choice)) ?? CHANGED), waited_ms: plan.waited_ms };
      orders.set(origin, spellings[outcome.position]?.pattern ?? "");
      spellings = await spell();
    }
    if (spellings[0]) plan.typed.set(action, spellings[0].text);
  }
  return plan;
}
