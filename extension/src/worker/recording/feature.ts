/** Starts, saves and discards the one recording, for the popup and the command line. */

import { readPreferences } from "../../shared/preferences";
import type {
  AskChoice,
  EndRecording,
  RecordRoutine,
  ReportRows,
  RoutineInfo,
} from "../../shared/protocol.gen";
import type { Sighting } from "../../shared/recording";
import { askChoice } from "../consent/choice";
import { askList } from "../consent/lists";
import { itemLine } from "../consent/wording";
import type { Feature } from "../feature";
import type { HostLink } from "../host/link";
import { Refusal } from "../refusal";
import { isBusy, runNamed, tabBusy } from "../run/runs";
import { admit, currentRules, findTab, type Tab } from "../run/tabs";
import { changeView, onChange, state, update } from "../state";
import { Recording } from "./recording";

const SHOWN_ROWS = 100;

let link: HostLink | null = null;
let current: Recording | null = null;
/** A command that waits for the recording that it asked for. */
let waiting: { name: string; cancel: AbortController; settle(info: RoutineInfo | Refusal): void } | null =
  null;

async function checkTab(tab: Tab): Promise<void> {
  admit(tab.url ?? "", await currentRules());
  if (tab.incognito) throw new Refusal("bad_request", "Nothing is recorded in an incognito tab.");
  if (isBusy(tab.id)) throw tabBusy();
  if (current) throw new Refusal("busy", "A recording is under way: save or discard it in the popup.");
}

export async function startRecording(tabId: number, name = ""): Promise<void> {
  const { trustedInput } = await readPreferences();
  await checkTab(await findTab({ tab_id: tabId }));
  const recording = new Recording(tabId, trustedInput, (steps, watching) => {
    if (current === recording) update({ recording: { tabId, name, steps, watching } });
  });
  current = recording;
  await recording.start();
  if (current === recording && !state.recording)
    update({ recording: { tabId, name, steps: 0, watching: true } });
}

/** If it can't be saved, it is still there to be saved under another name. */
export async function saveRecording(name: string): Promise<RoutineInfo> {
  if (!current || !link) throw new Refusal("bad_request", "Nothing is being recorded.");
  const gestures = await current.end();
  const info = await link.request<RoutineInfo>({ method: "save_recording", name, gestures }, null);
  close(info);
  return info;
}

export function discardRecording(): void {
  void current?.end();
  close(new Refusal("stopped", "The recording was discarded."));
}

function close(outcome: RoutineInfo | Refusal): void {
  current = null;
  update({ recording: null });
  waiting?.settle(outcome);
}

/** A program may not watch the user without being let. */
async function recordFor({ name, tab_text }: RecordRoutine): Promise<RoutineInfo> {
  const tab = await findTab({ tab_text });
  await checkTab(tab);
  if (waiting) throw new Refusal("busy", "Another command is waiting to record.");
  const outcome = Promise.withResolvers<RoutineInfo | Refusal>();
  const cancel = new AbortController();
  waiting = { name, cancel, settle: outcome.resolve };
  try {
    const card = {
      heading: "Record what you do in this tab",
      lines: [itemLine("What you click, type and choose, but no passwords", "")],
      terms: "It is saved on this computer. End it in the popup, or in the terminal.",
    };
    const choice = await askList(tab.id, `Record the routine “${name}”`, card, cancel.signal);
    if (choice !== "approve")
      throw new Refusal("stopped", "The card was not approved, so nothing was recorded.");
    await startRecording(tab.id, String(name));
    const result = await outcome.promise;
    if (result instanceof Refusal) throw result;
    return result;
  } finally {
    waiting = null;
  }
}

async function endFor({ name, keep = true }: EndRecording): Promise<null> {
  if (waiting?.name !== name) return null;
  waiting.cancel.abort();
  if (!keep) discardRecording();
  else if (current) await saveRecording(name).catch((failure: Refusal) => close(failure));
  return null;
}

async function reportRows({ run, total, ended }: ReportRows): Promise<null> {
  const { view } = runNamed(run);
  const troubles = ended.filter(({ state }) => state !== "done" && state !== "pending");
  const rows = {
    total,
    ended: (view.rows?.ended ?? 0) + ended.filter(({ state }) => state !== "pending").length,
    troubles: [...(view.rows?.troubles ?? []), ...troubles].slice(0, SHOWN_ROWS),
  };
  changeView(view, { rows, steps: [] });
  return null;
}

export const recording: Feature = {
  calls: {
    record_routine: recordFor,
    end_recording: endFor,
    report_rows: reportRows,
    ask_choice: (call: AskChoice) => {
      const run = runNamed(call.run);
      return run.exclusively(() => askChoice(run, call));
    },
  },
  start(host) {
    link = host;
    chrome.runtime.onMessage.addListener((message: Sighting | null, { tab, frameId = 0 }, reply) => {
      if (typeof message?.recording !== "string") return;
      const named = Recording.named(message.recording);
      const isWanted = named?.covers(tab?.id) ?? false;
      if (isWanted && tab?.id !== undefined) named?.hear(message, tab.id, frameId);
      reply(isWanted);
    });
    // A run's input is trusted too, and would be recorded as the user's.
    onChange(() => {
      if (state.runs.some(({ tabId, phase }) => phase !== "ended" && current?.covers(tabId)))
        void current?.end();
    });
  },
};
