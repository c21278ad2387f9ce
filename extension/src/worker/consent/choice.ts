/** A card that asks the user to pick one of a few answers. It grants nothing. */

import type { CardView } from "../../shared/card";
import type { Answer, AskChoice } from "../../shared/protocol.gen";
import { originOf } from "../../shared/sites";
import { Refusal } from "../refusal";
import type { Run } from "../run/run";
import { outlineOf, unseenReading } from "./goal-reading";
import { ANSWER_MS, prompt } from "./prompt";
import { plain } from "./wording";

const MAX_OPTIONS = 100;

export async function askChoice(run: Run, call: AskChoice): Promise<Answer> {
  const { tabId, goal, signal } = run;
  const text = plain(String(call.text), 1000);
  const options = call.options.slice(0, MAX_OPTIONS).map((option) => outlineOf(run, String(option)));
  const preferred = options.findIndex((option) => option.text === run.preference.reading);
  if (preferred >= 0) return { verdict: "answered", index: preferred };
  const lines = options.map(({ lines }) =>
    lines.length > 1 ? { phrases: [], context: "", outline: lines } : { phrases: lines, context: "" },
  );
  const reading = options.some((option) => option.text === unseenReading(signal)?.text) ? [] : undefined;
  const frame = await chrome.webNavigation.getFrame({ tabId, frameId: 0 });
  const site = originOf(frame?.url ?? "") ?? "";
  const view: CardView = { kind: "choose", text, lines, reading, goal, site, frames: [] };
  run.show("waiting", text);
  const documentId = site && frame ? frame.documentId : null;
  const outcome = await prompt({ tabId, documentId, view, spots: [] }, ANSWER_MS, signal);
  signal.throwIfAborted();
  if (outcome.choice === "pick") return { verdict: "answered", index: outcome.position };
  await run.halt(new Refusal("stopped", "The question was not answered, which ends the run."));
  return { verdict: outcome.choice === "deny" ? "denied" : "unanswered" };
}
