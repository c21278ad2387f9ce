/** The open tabs that a run may know of: web pages on sites that are not blocked, on its side of incognito. */

import type { OpenTab } from "../../shared/protocol.gen";
import { redactText, redactUrl, wellFormed } from "../../shared/redact";
import { Refusal } from "../refusal";
import type { Run } from "../run/run";
import { admit, currentRules, type Tab } from "../run/tabs";

const MAX_TITLE = 300;

export async function reachableTabs(run: Run | null): Promise<Tab[]> {
  const [open, rules] = await Promise.all([chrome.tabs.query({}), currentRules()]);
  const incognito = open.find(({ id }) => id === run?.tabId)?.incognito ?? false;
  return open.filter((tab): tab is Tab => {
    try {
      admit(tab.url ?? "", rules);
      if (tab.pendingUrl) admit(tab.pendingUrl, rules);
      return tab.incognito === incognito;
    } catch {
      return false;
    }
  });
}

/** Refuses alike a tab that is gone and one that the run may not know of. */
export async function tabsNamed(run: Run, ids: unknown): Promise<Tab[]> {
  const wanted = new Set(Array.isArray(ids) ? ids : []);
  const reachable = await reachableTabs(run);
  const tabs = [...wanted].flatMap((id) => reachable.find((tab) => tab.id === id) ?? []);
  if (tabs.length && tabs.length === wanted.size) return tabs;
  throw new Refusal("no_tab", "That tab is no longer open, or is one that Tabhand may not use.");
}

export const titleOf = ({ title = "" }: Tab): string =>
  wellFormed(redactText(title, null).slice(0, MAX_TITLE));

export async function listTabs(run: Run | null): Promise<OpenTab[]> {
  const tabs = await reachableTabs(run);
  return tabs.map((tab) => {
    const original = tabs.find(({ url }) => url === tab.url);
    return {
      id: tab.id,
      title: titleOf(tab),
      url: wellFormed(redactUrl(tab.url ?? "").slice(0, MAX_TITLE)),
      active: tab.active,
      pinned: tab.pinned,
      window: tab.windowId,
      last_used: tab.lastAccessed ?? 0,
      same_as: original === tab ? null : (original?.id ?? null),
    };
  });
}
