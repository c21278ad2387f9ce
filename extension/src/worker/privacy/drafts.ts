/** Each tab's half-typed goal, from one opening of the popup to the next. It is held in memory only. */

import type { Recent } from "../../shared/protocol.gen";
import type { HostLink } from "../host/link";
import { screenedGoal } from "./screening";

const drafts = new Map<number, Promise<string> | string>();

async function keepable(host: HostLink, tabId: number, text: string): Promise<string> {
  const [tab, recent] = await Promise.all([
    chrome.tabs.get(tabId),
    host.request<Recent>({ method: "read_recent" }),
  ]);
  return tab.incognito || recent.off ? "" : screenedGoal(text);
}

export function keepDraft(host: HostLink, tabId: number, text: string): void {
  // A host that doesn't answer can't say that the history is on.
  const kept = text.trim() ? keepable(host, tabId, text).catch(() => "") : "";
  drafts.set(tabId, kept);
}

export async function draftOf(tabId: number): Promise<string> {
  return (await drafts.get(tabId)) ?? "";
}

export function forgetDrafts(tabId?: number): void {
  if (tabId === undefined) drafts.clear();
  else drafts.delete(tabId);
}
