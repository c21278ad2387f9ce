/** What the user is shown of the host and the runs. It outlives the popup. */

import type { PanelState, RunView } from "../shared/panel";

const KEPT_RUNS = 12;
const KEPT_STEPS = 100;

export const state: PanelState = {
  host: { state: "connecting", problem: "", model: null, version: null },
  runs: [],
  settings: null,
  models: null,
  pull: null,
  recording: null,
};

const listeners = new Set<() => void>();

export function onChange(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function update(changes: Partial<PanelState>): void {
  Object.assign(state, changes);
  for (const listener of listeners) listener();
  if (!changes.runs) return;
  // The next worker needs to know only which runs were cut off, and where. No word of them is stored.
  const runs = state.runs.flatMap(({ tabId, phase }) => (phase === "ended" ? [] : [{ tabId, phase }]));
  void chrome.storage.session.set({ version: 1, runs });
}

export function viewOf(tabId: number): RunView | undefined {
  return state.runs.findLast((view) => view.tabId === tabId);
}

export function openView(tabId: number, goal: string): RunView {
  const view: RunView = { tabId, goal, phase: "starting", current: "", steps: [], notices: [], result: null };
  const others = state.runs.filter((other) => other.tabId !== tabId);
  const recent = others.filter((other, at) => other.phase !== "ended" || at >= others.length - KEPT_RUNS);
  update({ runs: [...recent, view] });
  return view;
}

export function changeView(view: RunView, changes: Partial<RunView>): void {
  Object.assign(view, changes);
  view.steps = view.steps.slice(-KEPT_STEPS);
  update({ runs: state.runs });
}

export function endView(view: RunView, { status, reason, answer }: NonNullable<RunView["result"]>): void {
  changeView(view, { phase: "ended", current: "", result: { status, reason, answer } });
}

/** What is true of a run that was cut off in this phase. */
export function cutOff(view: RunView, cause: string): string {
  const after =
    view.phase === "acting"
      ? "The last step's outcome is unknown: check the page before you run it again."
      : "Nothing more was done.";
  return `${cause} ${after}`;
}

/** Takes over from a worker that died. Its runs are reported as ended, and never resumed. */
export async function restoreViews(): Promise<void> {
  const { runs = [] } = await chrome.storage.session.get<{ runs?: Pick<RunView, "tabId" | "phase">[] }>(
    "runs",
  );
  for (const { tabId, phase } of runs.filter(({ tabId, phase }) => phase !== "ended" && !viewOf(tabId))) {
    const view = Object.assign(openView(tabId, ""), { phase });
    endView(view, { status: "error", reason: cutOff(view, "The browser restarted Tabhand during the run.") });
  }
}
