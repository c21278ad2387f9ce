/** Puts a language model's plan to the user. */

import type { ActResult, ApprovePlan } from "../../shared/protocol.gen";
import { approveList } from "../consent/lists";
import { counted, valued } from "../consent/wording";
import type { Feature } from "../feature";
import { Refusal } from "../refusal";
import { runNamed } from "../run/runs";

const MAX_STEPS = 12;
const MAX_LENGTH = 400;

async function approvePlan({ run: id, steps }: ApprovePlan): Promise<ActResult> {
  const run = runNamed(id);
  const fits = (step: unknown) => typeof step === "string" && step.length <= MAX_LENGTH;
  if (!Array.isArray(steps) || !steps.length || steps.length > MAX_STEPS || !steps.every(fits)) {
    throw new Refusal("bad_request", "The extension refused the plan: it is not a short list of steps.");
  }
  const card = {
    heading: `Follow this plan of ${counted(steps.length, "step")}?`,
    lines: steps.map((step) => ({ phrases: [{ text: valued(step).text }], context: "" })),
    terms: "Your local model made it from the goal, without seeing the page. Each step still asks as usual.",
  };
  return (await run.exclusively(() => approveList(run, card))) ?? { verdict: "acted" };
}

export const writing: Feature = { calls: { approve_plan: approvePlan } };
