/** Tells a screen reader in the run's tab how the run ended, since the popup is closed by then. */

import { ENDING_TITLES, type RunView } from "../../shared/panel";
import { callFrame } from "../frames";
import { onChange } from "../state";
import { currentRules } from "./tabs";

/** A reason or an answer may quote the goal or another site, so those stay in the popup, out of the page's reach. */
async function announce(tabId: number, title: string): Promise<void> {
  const [commands] = await Promise.all([chrome.commands.getAll(), currentRules()]);
  const keys = commands.find(({ name }) => name === "_execute_action")?.shortcut;
  const more = keys ? `Press ${keys}` : "Open its popup";
  await callFrame({ tabId }, "announce", `Tabhand: ${title}. ${more} for the result.`);
}

export function announceEnding(view: RunView): void {
  const unsubscribe = onChange(() => {
    if (!view.result) return;
    unsubscribe();
    announce(view.tabId, ENDING_TITLES[view.result.status] ?? ENDING_TITLES.error).catch(() => {});
  });
}
