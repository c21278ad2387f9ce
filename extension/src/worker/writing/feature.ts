/** Puts a plan that the user did not write to them. */

import type { ActResult, ApprovePlan } from "../../shared/protocol.gen";
import { approveList } from "../consent/lists";
import { counted, plain, valued } from "../consent/wording";
import type { Feature } from "../feature";
import { Refusal } from "../refusal";
import { runNamed } from "../run/runs";

const MAX_STEPS = 12;
const MAX_LENGTH = 400;
const BY_A_MODEL = "Your local model made it from the goal, without seeing the page.";

async function approvePlan({ run: id, steps, why }: ApprovePlan): Promise<ActResult> {
  const run = runNamed(id);
  const fits = (step: unknown) => typeof step === "string" && step.length <= MAX_LENGTH;
  if (!Array.isArray(steps) || !steps.length || steps.length > MAX_STEPS || !steps.every(fits)) {
    throw new Refusal("bad_request", "The extension refused the plan: it is not a short list of steps.");
  }
  const card = {
    heading: `Follow this plan of ${counted(steps.length, "step")}?`,
    lines: steps.map((step) => ({ phrases: [{ text: valued(step).text }], context: "" })),
    terms: `${why ? plain(String(why), MAX_LENGTH) : BY_A_MODEL} Each step still asks as usual.`,
  };
  return (await run.exclusively(() => approveList(run, card))) ?? { verdict: "acted" };
}

export const writing: Feature = { calls: { approve_plan: approvePlan } };
