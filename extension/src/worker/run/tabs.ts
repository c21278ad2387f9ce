/** Which tab a run may work in. */

import { readPreferences } from "../../shared/preferences";
import type { Begin } from "../../shared/protocol.gen";
import { originOf, originsUnder, ruleFor, type SiteRules, siteName } from "../../shared/sites";
import { blockOrigins } from "../frames";
import { Refusal } from "../refusal";

export type Tab = chrome.tabs.Tab & { id: number };

const STORE = /^https:\/\/(chromewebstore\.google\.com|chrome\.google\.com\/webstore)(\/|$)/;

export const tabClosed = () => new Refusal("tab_closed", "The tab was closed during the run.");

export const siteBlocked = (origin: string) =>
  new Refusal("site_blocked", `You have blocked ${siteName(origin)} in Tabhand's options.`);

/** The rules as they stand now, which from here on also keep blocked frames out of reach. */
export async function currentRules(): Promise<SiteRules> {
  const { sites } = await readPreferences();
  blockOrigins(originsUnder(sites, "block"));
  return sites;
}

/** The origin of a page in which a run may work. */
export function admit(url: string, rules: SiteRules): string {
  const origin = STORE.test(url) ? null : originOf(url);
  if (!origin) {
    throw new Refusal(
      "restricted_page",
      "Tabhand works only on ordinary web pages (http and https), and this tab shows something else.",
    );
  }
  if (ruleFor(rules, origin) === "block") throw siteBlocked(origin);
  return origin;
}

async function activeTab(): Promise<chrome.tabs.Tab | undefined> {
  const window = await chrome.windows.getLastFocused({ windowTypes: ["normal"] }).catch(() => null);
  return (await chrome.tabs.query({ active: true, windowId: window?.id }))[0];
}

/** Web pages come before the browser's own, and among them the one last looked at. */
async function tabWithText(text: string): Promise<chrome.tabs.Tab | undefined> {
  const wanted = text.toLowerCase();
  const isPage = (tab: chrome.tabs.Tab) => Number(originOf(tab.url ?? "") !== null);
  return (await chrome.tabs.query({}))
    .filter(({ title, url }) => [title, url].some((each) => each?.toLowerCase().includes(wanted)))
    .sort((a, b) => isPage(b) - isPage(a) || (b.lastAccessed ?? 0) - (a.lastAccessed ?? 0))[0];
}

export async function findTab({ tab_id, tab_text }: Pick<Begin, "tab_id" | "tab_text">): Promise<Tab> {
  if (typeof tab_id === "number") {
    return (await chrome.tabs.get(tab_id).catch(() => {
      throw new Refusal("no_tab", "That tab is no longer open.");
    })) as Tab;
  }
  const tab = tab_text ? await tabWithText(String(tab_text)) : await activeTab();
  if (tab) return tab as Tab;
  const missing = tab_text ? `No open tab has “${tab_text}” in its title or address.` : "No tab is open.";
  throw new Refusal("no_tab", missing);
}

/** Whether a card in this tab could be seen. The page can't tell: the debugger makes it look visible. */
export async function isShowing(tabId: number): Promise<boolean> {
  const { active, windowId } = await chrome.tabs.get(tabId);
  return active && (await chrome.windows.get(windowId)).state !== "minimized";
}

export async function bringForward(tabId: number): Promise<void> {
  const tab = await chrome.tabs.update(tabId, { active: true });
  if (tab) await chrome.windows.update(tab.windowId, { focused: true });
}
