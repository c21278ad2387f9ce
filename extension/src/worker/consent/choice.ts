/** A card that asks the user to pick one of a few answers. It grants nothing. */

import type { Answer, AskChoice } from "../../shared/protocol.gen";
import { originOf } from "../../shared/sites";
import { Refusal } from "../refusal";
import type { Run } from "../run/run";
import { ANSWER_MS, prompt } from "./prompt";
import { plain } from "./wording";

const MAX_OPTIONS = 100;
/** Two readings of a long goal may differ only at their ends. */
const MAX_LENGTH = 8000;

export async function askChoice(run: Run, call: AskChoice): Promise<Answer> {
  const { tabId, goal, signal } = run;
  const text = plain(String(call.text), 1000);
  const lines = call.options
    .slice(0, MAX_OPTIONS)
    .map((option) => ({ phrases: [{ text: plain(String(option), MAX_LENGTH) }], context: "" }));
  const frame = await chrome.webNavigation.getFrame({ tabId, frameId: 0 });
  const site = originOf(frame?.url ?? "") ?? "";
  const view = { kind: "choose", text, lines, goal, site, frames: [] as string[] } as const;
  run.show("waiting", text);
  const documentId = site && frame ? frame.documentId : null;
  const outcome = await prompt({ tabId, documentId, view, spots: [] }, ANSWER_MS, signal);
  signal.throwIfAborted();
  if (outcome.choice === "pick") return { verdict: "answered", index: outcome.position };
  await run.halt(new Refusal("stopped", "The question was not answered, which ends the run."));
  return { verdict: outcome.choice === "deny" ? "denied" : "unanswered" };
}
