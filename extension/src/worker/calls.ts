/** The host's requests beyond those of a plain run. */

import { agents } from "./agents/feature";
import { answers } from "./answers/feature";
import { bulk } from "./bulk/feature";
import type { HostLink } from "./host/link";
import { lists } from "./lists/feature";
import { pixels } from "./pixels/feature";
import { privacy } from "./privacy/feature";
import { proof } from "./proof/feature";
import { recording } from "./recording/feature";
import { Refusal } from "./refusal";
import { tabs } from "./tabs/feature";
import { undo } from "./undo/feature";
import { writing } from "./writing/feature";

const FEATURES = [agents, answers, bulk, lists, pixels, privacy, proof, recording, tabs, undo, writing];
const CALLS = new Map(FEATURES.flatMap(({ calls }) => Object.entries(calls)));

export function startFeatures(host: HostLink): void {
  for (const feature of FEATURES) feature.start?.(host);
}

export function serveFeature(call: unknown): Promise<unknown> {
  const serve = CALLS.get((call as { method?: string } | null)?.method ?? "");
  if (!serve) throw new Refusal("bad_request", "The extension does not know that request.");
  return serve(call as never);
}
