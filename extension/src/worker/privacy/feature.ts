/** Screens what the host is about to store, and drops the extension's copies of runs that were deleted. */

import { readPreferences, writePreferences } from "../../shared/preferences";
import type { ForgetRuns, Recent, Screened, ScreenTexts } from "../../shared/protocol.gen";
import type { Feature } from "../feature";
import type { HostLink } from "../host/link";
import { runNamed } from "../run/runs";
import { state, update } from "../state";
import { forgetSecretsOf, onTypedSecret } from "./copies";
import { forgetDrafts } from "./drafts";
import { GoalSecrets } from "./goal-secrets";
import { screened, screenedGoal } from "./screening";

async function screenTexts({ texts = [], run: id, ended = false }: ScreenTexts): Promise<Screened> {
  if (!id) return { texts: screened(texts) };
  const { secrets, said } = runNamed(id);
  for (const { text, field } of texts) if (field) secrets.enter(String(text));
  const answered = said.slice(1).flatMap((answer) => new GoalSecrets(answer).named());
  return { texts: screened(texts, [...secrets.secrets(ended), ...answered]) };
}

async function forgetRuns({ id, tab_id }: ForgetRuns): Promise<null> {
  if (!id) forgetDrafts();
  update({ runs: state.runs.filter(({ phase, tabId }) => phase !== "ended" || (tab_id ?? tabId) !== tabId) });
  if ((await readPreferences()).recentGoals.length) await writePreferences({ recentGoals: [] });
  return null;
}

/** Version 0.1.0 kept recent goals in the profile. They are shown, without their secrets, until the next Clear. */
async function screenEarlierGoals(host: HostLink): Promise<void> {
  const { recentGoals } = await readPreferences();
  if (!recentGoals.length) return;
  const safe = recentGoals.map(screenedGoal);
  if (String(safe) !== String(recentGoals)) await writePreferences({ recentGoals: safe });
  const { cleared } = await host.request<Recent>({ method: "read_recent" });
  if (cleared) await writePreferences({ recentGoals: [] });
}

export const privacy: Feature = {
  calls: { screen_texts: screenTexts, forget_runs: forgetRuns },
  start(host) {
    chrome.tabs.onRemoved.addListener(forgetDrafts);
    chrome.tabs.onRemoved.addListener(forgetSecretsOf);
    chrome.runtime.onMessage.addListener(onTypedSecret);
    screenEarlierGoals(host).catch(() => {});
  },
};
