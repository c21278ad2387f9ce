/** Serves the popup, the options page and the welcome page. */

import type { FromPanel, PanelCall, Preference, ToPanel } from "../shared/panel";
import type { ModelList, RunResult, Settings } from "../shared/protocol.gen";
import { showWaitingCard } from "./consent/prompt";
import type { HostLink } from "./host/link";
import { Previewer } from "./preview";
import { draftOf, keepDraft } from "./privacy/drafts";
import { discardRecording, saveRecording, startRecording } from "./recording/feature";
import { failureOf } from "./refusal";
import { checkGoal, stopRuns, tabBusy } from "./run/runs";
import { admit, currentRules, findTab } from "./run/tabs";
import { changeView, endView, onChange, openView, state, update, viewOf } from "./state";

async function start(host: HostLink, goal: string, tabId: number, preference?: Preference): Promise<void> {
  checkGoal(goal);
  const [tab, rules] = await Promise.all([findTab({ tab_id: tabId }), currentRules()]);
  admit(tab.url ?? "", rules);
  if ((viewOf(tabId)?.phase ?? "ended") !== "ended") throw tabBusy();
  const view = openView(tabId, goal);
  Object.assign(view, { awaited: true, preference });
  host
    .request<RunResult>({ method: "start", goal, tab_id: tabId, may_show: true }, null)
    .catch((error): RunResult => ({ status: "error", reason: failureOf(error).message }))
    .then((result) => {
      view.awaited = false;
      if (!view.result) endView(view, result);
    });
}

export function stop(host: HostLink, tabId: number | null): void {
  for (const run of stopRuns(tabId)) host.request({ method: "stop", run }).catch(() => {});
}

/** The command line can change the settings too, so they are read afresh whenever they matter. */
export async function refreshSettings(host: HostLink): Promise<void> {
  update({ settings: await host.request<Settings>({ method: "read_settings" }) });
}

async function pullModel(host: HostLink, name: string): Promise<void> {
  update({ pull: { name, done_bytes: 0, total_bytes: 0 } });
  try {
    update({ models: await host.request<ModelList>({ method: "pull_model", name }, null) });
  } finally {
    update({ pull: null });
  }
}

async function serve(host: HostLink, call: PanelCall, previewer: Previewer): Promise<unknown> {
  switch (call.method) {
    case "warm":
      return Promise.all([refreshSettings(host), host.warm()]);
    case "preview":
      return previewer.show(call.tabId, call.goal);
    case "outline":
      return previewer.outline(call.nodes);
    case "start":
      void previewer.end();
      return start(host, call.goal.trim(), call.tabId, call.preference);
    case "stop":
      return stop(host, call.tabId);
    case "show_card":
      return showWaitingCard(call.tabId);
    case "seen": {
      const view = viewOf(call.tabId);
      return view?.result && changeView(view, { seen: true });
    }
    case "read_draft":
      return draftOf(call.tabId);
    case "host":
      return host.request(call.call, null);
    case "record":
      return startRecording(call.tabId);
    case "save_recording":
      return saveRecording(call.name);
    case "discard_recording":
      return discardRecording();
    case "list_models":
      await refreshSettings(host);
      return update({ models: await host.request<ModelList>({ method: "list_models" }) });
    case "pull_model":
      return pullModel(host, call.name);
    case "write_settings":
      return update({ settings: await host.request<Settings>(call) });
  }
}

/** The caller has checked that the port comes from one of the extension's own pages. */
export function servePanel(host: HostLink, port: chrome.runtime.Port): void {
  const previewer = new Previewer(host);
  let open = true;
  let draft: { tabId: number; text: string } | null = null;
  const send = (message: ToPanel) => {
    try {
      if (open) port.postMessage(message);
    } catch {
      // The popup closed, and the news is still on its way.
    }
  };
  const unsubscribe = onChange(() => send({ state }));
  port.onDisconnect.addListener(() => {
    open = false;
    unsubscribe();
    void previewer.end();
    if (draft) keepDraft(host, draft.tabId, draft.text);
  });
  port.onMessage.addListener(({ id, call }: FromPanel) => {
    if (call.method === "note_draft") draft = call;
    serve(host, call, previewer).then(
      (result) => send({ replyTo: id, error: null, result }),
      (error) => send({ replyTo: id, error: failureOf(error).message }),
    );
  });
  send({ state });
}
