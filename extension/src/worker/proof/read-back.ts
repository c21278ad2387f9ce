/** Loads a page again in a background tab, so that the user keeps their place and their unsaved input. */

import { readPreferences } from "../../shared/preferences";
import type { FreshPage, ReadBack } from "../../shared/protocol.gen";
import { redactUrl } from "../../shared/redact";
import { originOf, ruleFor } from "../../shared/sites";
import { TabDriver } from "../act/driver";
import { FrameGone } from "../frames";
import type { Run } from "../run/run";
import { observeTab, type Snapshot } from "../see/observe";
import { abortable, sleep, within } from "../waiting";
import { holdOf, type ReadOnlyTab } from "../writes/hold";
import { laterPages } from "./later-pages";

const PATIENCE_MS = 20_000;
const AFTER_REFUSAL_MS = 2000;
const STORING_MS = 200;
const NO_TABLE: Snapshot = { page: { table: "", url: "" }, targets: new Map() };

async function load(driver: TabDriver, url: string, words: string[]): Promise<FreshPage> {
  await driver.perform(NO_TABLE, { operation: "open_url", value: url });
  if (driver.writes.document.fromCache) await driver.perform(NO_TABLE, { operation: "reload" });
  await driver.ready();
  const { tabId } = driver;
  const landed = (await chrome.webNavigation.getFrame({ tabId, frameId: 0 }))?.url ?? "";
  const fresh = { status: driver.writes.document.status, url: redactUrl(landed) };
  if (originOf(landed) !== originOf(url) || driver.dialog !== null) return fresh;
  try {
    return { ...fresh, page: (await observeTab(tabId, words, driver.cdp)).page };
  } catch (error) {
    if (error instanceof FrameGone) return fresh;
    throw error;
  }
}

/** A page whose request was refused may wait for it without end, and would prove nothing anyway. */
async function refusal(writes: ReadOnlyTab, signal: AbortSignal): Promise<undefined> {
  while (!writes.refused && !signal.aborted) await sleep(100);
  await sleep(AFTER_REFUSAL_MS);
}

export async function readBack(run: Run, { table, link, words = [], rows }: ReadBack): Promise<FreshPage> {
  const url = run.places.addressOf(table, link);
  const { sites, trustedInput } = await readPreferences();
  if (!url || ruleFor(sites, originOf(url) ?? "") === "block") return {};
  const { windowId } = await chrome.tabs.get(run.tabId);
  const { id } = await chrome.tabs.create({ windowId, url: "about:blank", active: false });
  if (id === undefined) return {};
  const over = new AbortController();
  const signal = AbortSignal.any([run.signal, over.signal]);
  const writes: ReadOnlyTab = { refused: 0, renewals: [] };
  holdOf(signal).readOnly = writes;
  let driver: TabDriver | undefined;
  try {
    driver = await TabDriver.open(id, { trusted: trustedInput, signal });
    const loading = within(PATIENCE_MS, load(driver, url, words.map(String)));
    const fresh = await abortable(Promise.race([loading, refusal(writes, signal)]), run.signal);
    // What was refused may have been how the page gets its records, and then their absence proves nothing.
    if (writes.refused) return fresh ? { ...fresh, page: undefined } : {};
    if (!fresh?.page || !rows) return fresh ?? {};
    const { cdp } = driver;
    const observe = async () => (await observeTab(id, words.map(String), cdp)).page;
    const turning = laterPages(run, id, originOf(url) ?? "", rows === "all" ? observe : null);
    const rest = await abortable(
      within(
        2 * PATIENCE_MS,
        turning.catch(() => undefined),
      ),
      run.signal,
    );
    return { ...fresh, ...(rest && !writes.refused ? rest : { has_more: true }) };
  } finally {
    over.abort();
    // The site may have spent the old token, so the page must get to store the new one.
    if (writes.renewals.length)
      await within(PATIENCE_MS, Promise.all(writes.renewals)).then(() => sleep(STORING_MS));
    await chrome.tabs.remove(id).catch(() => {});
    await driver?.close();
  }
}
