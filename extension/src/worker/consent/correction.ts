/** After "Not this one", the user points. That approves nothing: the step comes again, on a card of its own. */

import type { ActResult } from "../../shared/protocol.gen";
import type { Reading, Run } from "../run/run";
import { CHANGED, withheld } from "./endings";
import { ANSWER_MS, prompt } from "./prompt";

const ASKS = "Click the right one in the page.";
const ASKS_AGAIN = "Tabhand can't use that. Click a button, a link or a field.";

export async function askToPoint(
  run: Run,
  { tabId, documentId, origin, snapshot }: Reading,
): Promise<ActResult> {
  const pointIn = [
    ...new Set([documentId, ...[...snapshot.targets.values()].map((each) => each.documentId)]),
  ];
  for (let text = ASKS; ; text = ASKS_AGAIN) {
    run.show("waiting", text);
    const view = { kind: "point" as const, text, goal: run.goal, site: origin, frames: [] };
    const outcome = await prompt({ tabId, documentId, view, spots: [], pointIn }, ANSWER_MS, run.signal);
    if (outcome.choice !== "pointed") return (await withheld(run, outcome.choice)) ?? CHANGED;
    const elements = (await run.read(outcome.words))?.snapshot.page.elements ?? [];
    const usable = elements.filter(({ role, operations }) => role !== "scroller" && operations?.length);
    const pointed = outcome.nodes.find((node) => usable.some((element) => element.node === node));
    if (!pointed) continue;
    run.pointedWords = outcome.words;
    return { verdict: "corrected", pointed };
  }
}
