/** Back, reload and going to an address. */

import type { Ending } from "../../shared/act";
import { OPERATIONS } from "../../shared/operations.gen";
import type { Action } from "../../shared/protocol.gen";
import { callFrame } from "../frames";
import { sleep } from "../waiting";
import { unmasked } from "./masked-addresses";
import type { HeldTab } from "./tab";

const START_PATIENCE_MS = 2000;

export function movesTab({ operation }: Action): boolean {
  return OPERATIONS[operation].target === "page" && operation !== "wait";
}

export async function moveTab(tab: HeldTab, { operation, value }: Action): Promise<Ending> {
  const failed = (detail: string): Ending => ({ outcome: "failed", detail });
  if (operation === "open_url") {
    if (!value || !/^https?:\/\//i.test(value) || !URL.canParse(value)) {
      return failed("Only an http or https address can be opened.");
    }
    const url = unmasked(value);
    if (!url) return failed("Its address held an id or a token, which was not kept. Open that page first.");
    await chrome.tabs.update(tab.id, { url });
  } else if (operation === "reload") await chrome.tabs.reload(tab.id);
  else {
    // Chrome's own Back skips pages that were left without a real gesture, as synthetic clicks leave them.
    await callFrame({ tabId: tab.id }, "goBack").catch(() => chrome.tabs.goBack(tab.id).catch(() => {}));
  }
  const { navigation } = tab;
  const started = () => navigation.underWay || navigation.navigated || navigation.error !== "";
  const deadline = performance.now() + START_PATIENCE_MS;
  while (!started() && performance.now() < deadline) await sleep(10);
  if (!started() && operation === "back") return failed("There is no earlier page in this tab.");
  return { outcome: "done", detail: "" };
}
