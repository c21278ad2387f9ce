/** The runs under way: how they begin and end, and the host's requests about them. */

import { MAX_GOAL_LENGTH, type RunView } from "../../shared/panel";
import { readPreferences } from "../../shared/preferences";
import type { Act, Ask, Begin, Finish, Observe, Progress, Tab, Understood } from "../../shared/protocol.gen";
import { redactText, redactUrl, wellFormed } from "../../shared/redact";
import { TabDriver } from "../act/driver";
import { actWithConsent } from "../consent/approval";
import { noteReading } from "../consent/goal-reading";
import { askUser } from "../consent/questions";
import { FINISHED, failureOf, Refusal } from "../refusal";
import { changeView, cutOff, endView, openView, state, update, viewOf } from "../state";
import { announceEnding } from "./announcing";
import { Run } from "./run";
import { admit, findTab, type Tab as OpenTab, tabClosed } from "./tabs";

/** Time for the driver to go back to the opener of a window that closed itself. */
const TAB_RETURN_MS = 400;
const STOPPED = "You stopped the run.";

const runs = new Map<string, Run>();

export const tabBusy = () =>
  new Refusal("busy", "A run is already under way in this tab: stop it, or wait for it to end.");

export function checkGoal(goal: unknown): void {
  if (typeof goal !== "string" || !goal.trim()) {
    throw new Refusal("bad_request", "The goal is empty: type what you want done on this page.");
  }
  if ([...goal].length > MAX_GOAL_LENGTH) {
    const limit = MAX_GOAL_LENGTH.toLocaleString("en");
    throw new Refusal("bad_request", `The goal is longer than ${limit} characters: split it into several.`);
  }
}

/** Tabs whose run is still attaching. A second run must not slip in meanwhile. */
const opening = new Set<number>();

export function isBusy(tabId: number): boolean {
  return opening.has(tabId) || [...runs.values()].some((run) => run.tabId === tabId && !run.signal.aborted);
}

function described(tab: OpenTab): Tab {
  return {
    id: tab.id,
    title: wellFormed(redactText(tab.title ?? "", null)),
    url: redactUrl(tab.url ?? ""),
    incognito: tab.incognito,
  };
}

export async function begin(call: Begin): Promise<Tab> {
  checkGoal(call.goal);
  const [tab, { sites, trustedInput }] = await Promise.all([findTab(call), readPreferences()]);
  admit(tab.pendingUrl ?? tab.url ?? "", sites);
  if (runs.has(call.run)) throw new Refusal("bad_request", "That run has already begun.");
  if (isBusy(tab.id)) throw tabBusy();

  // The popup opened a view when it asked for this run, and Stop may have ended that since.
  const asked = viewOf(tab.id);
  const fromPopup = asked?.awaited && asked.goal === call.goal.trim();
  const view = fromPopup ? asked : openView(tab.id, call.goal);
  view.awaited = false;
  const life = new AbortController();
  opening.add(tab.id);
  try {
    if (view.result) throw new Refusal("stopped", STOPPED);
    const driver = await TabDriver.open(tab.id, { trusted: trustedInput, signal: life.signal });
    const run = new Run(call.goal, view, driver, life);
    if (view.result) await run.halt(new Refusal("stopped", STOPPED));
    run.signal.throwIfAborted();
    run.preference = view.preference ?? {};
    runs.set(call.run, run);
    announceEnding(view);
    run.show("thinking");
  } catch (error) {
    if (!view.result) endView(view, { status: "error", reason: failureOf(error).message });
    throw error;
  } finally {
    opening.delete(tab.id);
  }
  return described(tab);
}

/** Goes on in another tab, which is not brought forward. Call it within `run.exclusively`. */
export async function moveRun(run: Run, tabId: number): Promise<Tab> {
  const [tab, left, { sites, trustedInput }] = await Promise.all([
    findTab({ tab_id: tabId }),
    chrome.tabs.get(run.tabId).catch(() => null),
    readPreferences(),
  ]);
  if (tab.id === run.tabId) return described(tab);
  admit(tab.pendingUrl ?? tab.url ?? "", sites);
  if (left && left.incognito !== tab.incognito) {
    throw new Refusal("no_tab", "A run does not cross between incognito and ordinary tabs.");
  }
  if (isBusy(tab.id)) throw tabBusy();
  opening.add(tab.id);
  try {
    const driver = await TabDriver.open(tab.id, { trusted: trustedInput, signal: run.signal });
    const spent = run.signal.aborted ? driver : run.driver;
    if (spent !== driver) Object.assign(run, { driver, reading: null, cover: null });
    await spent.close();
  } finally {
    opening.delete(tab.id);
  }
  run.signal.throwIfAborted();
  // The popup shows a tab's last view, so the one of an earlier run there must give way.
  update({ runs: state.runs.filter((view) => view.tabId !== tab.id) });
  run.show("thinking");
  return described(tab);
}

export function runNamed(id: string): Run {
  const run = runs.get(id);
  if (!run) throw new Refusal("stopped", "That run has ended, or never began.");
  return run;
}

function addsToStop({ result }: RunView, { status, reason }: Finish["result"]): boolean {
  return result?.status === "stopped" && status === "stopped" && reason !== STOPPED;
}

export async function serveRun(call: Understood | Observe | Act | Ask | Progress | Finish): Promise<unknown> {
  const run = runNamed(call.run);
  const { view } = run;
  switch (call.method) {
    case "understood":
      return run.exclusively(async () => {
        run.readOnly ||= call.read_only === true;
        noteReading(run, String(call.reading ?? ""));
        return null;
      });
    case "observe":
      return run.exclusively(() => run.observe(Array.isArray(call.words) ? call.words.map(String) : []));
    case "act":
      return run.exclusively(() => actWithConsent(run, call));
    case "ask":
      return run.exclusively(() => askUser(run, call.question));
    case "progress":
      if (call.step) changeView(view, { steps: [...view.steps, String(call.step.summary)] });
      if (call.items) changeView(view, { items: call.items });
      if (call.notice) changeView(view, { notices: [...view.notices, String(call.notice)].slice(-5) });
      return null;
    case "finish":
      runs.delete(call.run);
      await run.halt(FINISHED);
      changeView(view, { canUndo: call.can_undo === true, table: call.table });
      // After Stop, only the extension knows whether a step was cut off, and only the host a job's count.
      if (!view.result || (run.cover && addsToStop(view, call.result))) endView(view, call.result);
      return null;
  }
}

/** Takes effect here and now, without the host. Returns the runs of which the host should be told. */
export function stopRuns(tabId: number | null): string[] {
  const views = state.runs.filter((view) => view.phase !== "ended" && (tabId ?? view.tabId) === view.tabId);
  const stopped = [...runs].filter(([, run]) => views.includes(run.view));
  for (const [, run] of stopped) void run.halt(new Refusal("stopped", STOPPED));
  for (const view of views) endView(view, { status: "stopped", reason: cutOff(view, STOPPED) });
  return stopped.map(([id]) => id);
}

export function abandonRuns(failure: Refusal): void {
  for (const view of state.runs.filter(({ phase }) => phase !== "ended")) {
    const reason = view.phase === "starting" ? failure.message : cutOff(view, failure.message);
    endView(view, { status: "error", reason });
  }
  for (const run of runs.values()) void run.halt(failure);
  runs.clear();
}

export function onTabClosed(tabId: number): void {
  for (const run of runs.values()) {
    if (run.tabId !== tabId) continue;
    setTimeout(() => run.tabId === tabId && run.halt(tabClosed()), TAB_RETURN_MS);
  }
}
