/** Switches to tabs and closes them. The cards are worded here, from the tabs as the browser has them. */

import type { CardView, Line } from "../../shared/card";
import type { CloseTabs, TabsOutcome, UseTab } from "../../shared/protocol.gen";
import { redactUrl } from "../../shared/redact";
import { originOf, siteName } from "../../shared/sites";
import { withheld } from "../consent/endings";
import { approveList } from "../consent/lists";
import { ANSWER_MS, prompt } from "../consent/prompt";
import { onlyReads } from "../consent/read-only";
import { counted, itemLine } from "../consent/wording";
import { Refusal } from "../refusal";
import type { Run } from "../run/run";
import { isBusy, moveRun } from "../run/runs";
import { bringForward, type Tab } from "../run/tabs";
import { within } from "../waiting";
import { reachableTabs, tabsNamed, titleOf } from "./listing";

const CLOSE_MS = 3000;

const lineOf = (tab: Tab): Line =>
  itemLine(titleOf(tab), siteName(redactUrl(tab.url ?? "")) + (tab.pinned ? " (pinned)" : ""));

function unapproved(verdict: string | undefined): TabsOutcome {
  if (verdict === "denied" || verdict === "unanswered") return { verdict };
  throw new Refusal("no_tab", "The page changed while the card was showing. Run the goal again.");
}

async function choose(run: Run, tabs: Tab[]): Promise<Tab | TabsOutcome> {
  const text = "Which tab do you mean?";
  const frame = await chrome.webNavigation.getFrame({ tabId: run.tabId, frameId: 0 });
  const site = originOf(frame?.url ?? "") ?? "";
  const view: CardView = { kind: "choose", text, lines: tabs.map(lineOf), goal: run.goal, site, frames: [] };
  run.show("waiting", text);
  const card = { tabId: run.tabId, documentId: frame?.documentId ?? null, view, spots: [] };
  const outcome = await prompt(card, ANSWER_MS, run.signal);
  if (outcome.choice === "pick") return tabs[outcome.position] as Tab;
  return unapproved((await withheld(run, outcome.choice))?.verdict);
}

export async function useTab(run: Run, { purpose, tab_ids }: UseTab): Promise<TabsOutcome> {
  const tabs = await tabsNamed(run, tab_ids);
  const tab = tabs.length > 1 ? await choose(run, tabs) : (tabs[0] as Tab);
  if ("verdict" in tab) return tab;
  if (purpose === "show" && tabs.length === 1) {
    const refused = await approveList(run, { heading: "Switch to this tab", lines: [lineOf(tab)] });
    if (refused) return unapproved(refused.verdict);
  }
  const started = performance.now();
  await tabsNamed(run, [tab.id]);
  // In front first: that wakes a tab which the browser has put to sleep.
  if (purpose === "show" || purpose === "work") await bringForward(tab.id);
  if (purpose === "work") await moveRun(run, tab.id);
  return { verdict: "done", tab_ids: [tab.id], act_ms: performance.now() - started };
}

export async function closeTabs(run: Run, { tab_ids }: CloseTabs): Promise<TabsOutcome> {
  if (run.readOnly) throw new Refusal("bad_request", onlyReads("to close tabs").detail);
  const tabs = await tabsNamed(run, tab_ids);
  const busy = tabs.some(({ id }) => id !== run.tabId && isBusy(id));
  const refused = await approveList(run, {
    heading: `Close ${counted(tabs.length, "tab")}`,
    lines: tabs.map(lineOf),
    warning: `Anything unsaved in ${tabs.length > 1 ? "them" : "it"} is lost.${busy ? " A run is under way there." : ""}`,
  });
  if (refused) return unapproved(refused.verdict);
  const started = performance.now();
  // A tab that has gone to another page since is not the one that the card listed.
  const now = await reachableTabs(run);
  const ids = tabs
    .filter(({ id, url }) => now.some((tab) => tab.id === id && tab.url === url))
    .map(({ id }) => id);
  // A page may ask its user before it closes. The run's own tab goes last, since the run ends with it.
  for (const group of [ids.filter((id) => id !== run.tabId), ids.filter((id) => id === run.tabId)]) {
    await within(CLOSE_MS, Promise.allSettled(group.map((id) => chrome.tabs.remove(id))));
  }
  const left = new Set((await chrome.tabs.query({})).map(({ id }) => id));
  return { verdict: "done", tab_ids: ids.filter((id) => !left.has(id)), act_ms: performance.now() - started };
}
