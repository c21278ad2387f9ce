/** Reads all that a tab says, in every frame that is drawn and not blocked. */

import type { Content, Page } from "../../shared/protocol.gen";
import { callAllFrames, FrameGone } from "../frames";
import { Refusal } from "../refusal";
import type { Run } from "../run/run";
import { admit, currentRules } from "../run/tabs";
import { observeTab } from "../see/observe";
import { tabsNamed } from "../tabs/listing";
import { abortable, within } from "../waiting";

const READ_MS = 50_000;
export const GLANCE_MS = 10_000;
const ATTEMPTS = 3;

/** The last content of each tab that a run has read, with the tab's origin. */
const lastRead = new WeakMap<Run, Map<number, { origin: string; content: Content }>>();

export const lastReadOf = (run: Run, tabId: number) => lastRead.get(run)?.get(tabId);

async function inTime<T>(run: Run, ms: number, work: Promise<T>): Promise<T> {
  const result = await abortable(within(ms, work), run.signal);
  if (result !== undefined) return result;
  throw new Refusal("timeout", "That page does not respond. Look at its tab, then run the goal again.");
}

/** Another tab is read where it lies: the run does not move, and the debugger is not attached. */
async function glanceAt(run: Run, tabId: number, words: string[]): Promise<Page> {
  const [tab] = await tabsNamed(run, [tabId]);
  if (tab?.discarded)
    throw new Refusal("no_tab", "That tab is asleep. Open it once, then run the goal again.");
  const { page, targets } = await inTime(run, GLANCE_MS, observeTab(tabId, words, null));
  for (const { origin } of targets.values()) run.originsRead.add(origin);
  return page;
}

async function readOnce(run: Run, tabId: number, words: string[]): Promise<Content | null> {
  const before = await chrome.webNavigation.getFrame({ tabId, frameId: 0 });
  const page = await (tabId === run.tabId ? run.observe(words) : glanceAt(run, tabId, words));
  if (page.obstacle?.kind === "dialog") return { page };
  const frames = await inTime(run, READ_MS, callAllFrames(tabId, "readContent"));
  const top = frames.find(({ frameId }) => frameId === 0);
  if (!before || top?.documentId !== before.documentId) return null;
  const origin = admit(before.url, await currentRules());
  const parts = frames.sort((a, b) => a.frameId - b.frameId).flatMap(({ result }) => result ?? []);
  for (const each of [{ origin }, ...parts]) run.originsRead.add(each.origin);
  const content = {
    page,
    sheets: parts.flatMap(({ sheets }) => sheets),
    facts: parts.flatMap(({ facts }) => facts),
    passages: parts.flatMap(({ passages }) => passages),
    cut: parts.some(({ cut }) => cut),
  };
  lastRead.set(run, (lastRead.get(run) ?? new Map()).set(tabId, { origin, content }));
  return content;
}

export async function readContent(run: Run, tabId: number, words: string[]): Promise<Content> {
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const content = await readOnce(run, tabId, words).catch((error) => {
      if (error instanceof FrameGone) return null;
      throw error;
    });
    if (content) return content;
  }
  throw new Refusal("restricted_page", "The page can't be read: it keeps reloading, or failed to load.");
}
