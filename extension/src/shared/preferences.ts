/** What the extension stores in the browser profile. The host can neither read nor change it. */

import { parsePattern, type SiteRule, type SiteRules } from "./sites";
import { readStored, writeStored } from "./storage";

export interface Preferences {
  version: 1;
  trustedInput: boolean;
  sites: SiteRules;
  recentGoals: string[];
}

export const DEFAULT_PREFERENCES: Preferences = {
  version: 1,
  trustedInput: true,
  sites: {},
  recentGoals: [],
};

function soundRules(stored: unknown): SiteRules {
  const entries = Object.entries(stored ?? {}) as [string, SiteRule][];
  // Version 0.1.0 stored "a.example,b.example" as one pattern, which covered neither.
  const listed = entries.flatMap(([pattern, rule]) =>
    /[,;]/.test(pattern)
      ? pattern.split(/[,;]/).map((site): [string, SiteRule] => [parsePattern(site, rule) ?? "", rule])
      : [],
  );
  return Object.fromEntries(
    [...listed, ...entries].filter(
      ([pattern, rule]) =>
        ["allow", "ask", "block"].includes(rule) && parsePattern(pattern, rule) === pattern,
    ),
  );
}

/** A damaged entry falls back to its default, and the rest are kept. */
export async function readPreferences(): Promise<Preferences> {
  const { trustedInput, sites, recentGoals } = await readStored(["trustedInput", "sites", "recentGoals"]);
  return {
    version: 1,
    trustedInput: trustedInput !== false,
    sites: soundRules(sites),
    recentGoals: Array.isArray(recentGoals) ? recentGoals.filter((goal) => typeof goal === "string") : [],
  };
}

export function writePreferences(changes: Partial<Preferences>): Promise<void> {
  return writeStored(changes);
}

export async function setSiteRule(pattern: string, rule: SiteRule | null): Promise<void> {
  const { [pattern]: _, ...sites } = (await readPreferences()).sites;
  await writePreferences({ sites: rule ? { ...sites, [pattern]: rule } : sites });
}

/** Calls back with the preferences now and after each change. Returns the way to stop. */
export function watchPreferences(listener: (preferences: Preferences) => void): () => void {
  const update = () => void readPreferences().then(listener);
  chrome.storage.local.onChanged.addListener(update);
  update();
  return () => chrome.storage.local.onChanged.removeListener(update);
}
