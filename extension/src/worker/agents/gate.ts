/** Stands between the host and every request about a run that another program started. */

import type { Admission, AdmitAgent, ReadableTabs } from "../../shared/protocol.gen";
import { readGrants } from "../../shared/readers";
import { redactText, redactUrl, wellFormed } from "../../shared/redact";
import { originOf, ruleFor } from "../../shared/sites";
import { Refusal } from "../refusal";
import { runNamed } from "../run/runs";
import { currentRules, findTab } from "../run/tabs";
import { Reader } from "./reader";

/** These tell the host nothing of a page that it has not read. Any other request counts as a reading. */
const BLIND = ["understood", "act", "ask", "progress", "finish", "admit_agent", "screen_texts"];

const readers = new Map<string, Reader>();

export async function admitAgent(call: AdmitAgent): Promise<Admission> {
  const run = runNamed(call.run);
  const known = readers.get(call.run);
  if (known) return { verdict: known.verdict, tab_id: run.tabId };
  const reader = new Reader(run, String(call.agent).slice(0, 60));
  readers.set(call.run, reader);
  if ((await chrome.tabs.get(run.tabId)).incognito) {
    throw new Refusal("restricted_page", "Other programs can't use an incognito tab.");
  }
  try {
    await run.exclusively(() => reader.clear());
  } catch (error) {
    if (reader.verdict === "granted") throw error;
  }
  return { verdict: reader.verdict, tab_id: run.tabId };
}

/** Of a tab whose site is not granted, only its number. Blocked and incognito tabs are left out. */
export async function readableTabs(): Promise<ReadableTabs> {
  const [open, rules, grants, front] = await Promise.all([
    chrome.tabs.query({}),
    currentRules(),
    readGrants(),
    findTab({}).catch(() => null),
  ]);
  const tabs = open.flatMap(({ id = 0, url = "", pendingUrl, title = "", incognito }) => {
    const origin = originOf(url);
    if (!origin || incognito || ruleFor(rules, origin) === "block") return [];
    const readable = origin in grants && (!pendingUrl || originOf(pendingUrl) === origin);
    const shown = readable ? { title: wellFormed(redactText(title, null)), url: redactUrl(url) } : {};
    return [{ id, active: id === front?.id, readable, ...shown }];
  });
  return { tabs };
}

/** A goal about other tabs sees only those that the program may read. */
async function onlyReadable(reply: { tabs?: { id: number }[] }): Promise<unknown> {
  const { tabs = [] } = await readableTabs();
  const isReadable = (id: number) => tabs.some((tab) => tab.id === id && tab.readable);
  return { ...reply, tabs: reply.tabs?.filter(({ id }) => isReadable(id)) };
}

/** Serves any request of the host's. What was read without a grant never leaves the extension. */
export async function withReaderConsent(call: unknown, serve: () => Promise<unknown>): Promise<unknown> {
  const { method = "", run: name = "" } = (call ?? {}) as { method?: string; run?: string };
  const reader = readers.get(name);
  if (reader && method === "finish") readers.delete(name);
  if (!reader || BLIND.includes(method)) return serve();
  const clear = () => runNamed(name).exclusively(() => reader.clear());
  try {
    await clear();
    const reply = await serve();
    // What came of a card must be told even if it ended the run, or led to another site.
    if (reply && typeof reply === "object" && "verdict" in reply) return reply;
    // The page may have moved, or gained a frame, since the first check.
    await clear();
    return method === "list_tabs" ? await onlyReadable(reply as object) : reply;
  } catch (error) {
    const namesSite = error instanceof Refusal && error.code === "site_blocked";
    throw namesSite ? new Refusal("site_blocked", "The user has blocked that site.") : error;
  }
}
