/** Consent for a target that exists only as pixels. Nothing can show it harmless, so each gets a card. */

import type { Box, Line } from "../../shared/card";
import type { ActResult, Effect } from "../../shared/protocol.gen";
import { ruleFor } from "../../shared/sites";
import type { Reading, Run } from "../run/run";
import { currentRules, siteBlocked } from "../run/tabs";
import { CHANGED, withheld } from "./endings";
import { ANSWER_MS, clearOfCards, prompt } from "./prompt";
import { onlyReads } from "./read-only";
import { asText } from "./wording";

const WARNING = "This was read from the picture of the page, so what it does is unknown.";

export interface AreaStep {
  line: Line;
  /** In CSS pixels of the top frame's viewport. */
  area: Box;
  /** The origins of any frames that lie under the area. */
  frames?: string[];
  /** Asked once the card and its highlight are gone: whether the pixels are still those approved. */
  isUnchanged(): Promise<boolean>;
  perform(): Promise<Effect | { stale: string }>;
}

/** Spends the run's reading, as any action does. Call it within `run.exclusively`. */
export async function actOnArea(run: Run, reading: Reading, step: AreaStep): Promise<ActResult> {
  const { tabId, documentId, origin } = reading;
  const { line, area, frames = [] } = step;
  if (run.reading !== reading || run.driver.dialog !== null) return CHANGED;
  run.reading = null;
  if (run.readOnly) return onlyReads(`a step that may change something (${asText([line])})`);
  const refusal = async (): Promise<ActResult | null> => {
    const rules = await currentRules();
    const blocked = [origin, ...frames].find((each) => ruleFor(rules, each) === "block");
    return blocked ? { verdict: "refused", detail: siteBlocked(blocked).message } : null;
  };
  const refused = await refusal();
  if (refused) return refused;

  const asked = performance.now();
  const where = { goal: run.goal, site: origin, frames };
  const view = { kind: "approve" as const, lines: [line], warning: WARNING, offerRun: false, ...where };
  const spots = [{ node: "", number: null, area, box: area, frameId: 0, documentId }];
  run.show("waiting", asText([line]));
  const { choice } = await prompt({ tabId, documentId, view, spots }, ANSWER_MS, run.signal);
  const card = { consequential: true, waited_ms: Math.round(performance.now() - asked) };
  const unapproved = (await withheld(run, choice)) ?? (await refusal());
  if (unapproved) return { ...unapproved, ...card };
  if (!(await run.isCurrent(reading)) || !(await step.isUnchanged())) return { ...CHANGED, ...card };
  run.signal.throwIfAborted();
  run.show("acting", asText([line]));
  const result = await clearOfCards(tabId, () => step.perform());
  if ("stale" in result) return { verdict: "stale", detail: result.stale, ...card };
  return { verdict: "acted", effects: [result], ...card };
}
