/** What the popup, the options page and the welcome page exchange with the worker. */

import type {
  AnswerTable,
  Items,
  ModelList,
  PullProgress,
  RowResult,
  RunResult,
  Settings,
} from "./protocol.gen";

export const PANEL_PORT = "panel";
export const MAX_GOAL_LENGTH = 4000;

export const ENDING_TITLES: Record<RunResult["status"], string> = {
  done: "Done",
  unverified: "Finished, but unverified",
  blocked: "Blocked",
  needs_user: "Needs you",
  denied: "Denied",
  stopped: "Stopped",
  limit: "Reached its limit",
  error: "Error",
};

export interface HostStatus {
  state: "connecting" | "ready" | "down";
  /** What keeps a run from starting, as a sentence. Commands in it stand between backticks. */
  problem: string;
  model: "cold" | "ready" | "missing" | null;
  version: string | null;
}

/** A choice made in the preview: another reading, or the node `instead` of the node `of`. */
export interface Preference {
  reading?: string;
  of?: string;
  instead?: string;
}

export interface PreviewView {
  reading: string[];
  rivals: string[];
  loose: string[];
  /** The first step in words, and what is outlined for it. */
  step: string;
  nodes?: string[];
  others: { node: string; text: string; context: string }[];
  rows: string;
  completions: string[];
}

export interface RunView {
  /** The tab it works in now. */
  tabId: number;
  goal: string;
  phase: "starting" | "thinking" | "waiting" | "acting" | "ended";
  /** What it is waiting for, or doing. */
  current: string;
  steps: string[];
  notices: string[];
  result: Pick<RunResult, "status" | "reason" | "answer"> | null;
  /** How far a routine has got through a file. */
  rows?: { total: number; ended: number; troubles: RowResult[] };
  items?: Items;
  table?: AnswerTable | null;
  /** The host has kept how to reverse it. */
  canUndo?: boolean;
  preference?: Preference;
  /** The user has looked at how it ended. */
  seen?: boolean;
  /** The popup has asked the host for it, and the host has yet to begin. */
  awaited?: boolean;
}

export interface RecordingView {
  tabId: number;
  name: string;
  steps: number;
  /** False once it has ended and waits to be saved. */
  watching: boolean;
}

export interface PanelState {
  host: HostStatus;
  /** The latest run of each tab. */
  runs: RunView[];
  settings: Settings | null;
  models: ModelList | null;
  pull: Omit<PullProgress, "method"> | null;
  recording: RecordingView | null;
}

export type PanelCall =
  | { method: "warm" }
  | { method: "start"; goal: string; tabId: number; preference?: Preference }
  | { method: "preview"; tabId: number; goal: string }
  | { method: "outline"; nodes: string[] }
  | { method: "stop"; tabId: number }
  | { method: "show_card"; tabId: number }
  | { method: "seen"; tabId: number }
  | { method: "note_draft"; tabId: number; text: string }
  | { method: "read_draft"; tabId: number }
  | { method: "host"; call: { method: string; [field: string]: unknown } }
  | { method: "record"; tabId: number }
  | { method: "save_recording"; name: string }
  | { method: "discard_recording" }
  | { method: "list_models" }
  | { method: "pull_model"; name: string }
  | { method: "write_settings"; settings: Settings };

export type FromPanel = { id: number; call: PanelCall };
export type ToPanel = { state: PanelState } | { replyTo: number; error: string | null; result?: unknown };

/** The host name of the endpoint to which page text goes, if the settings send it off this machine. */
export function remoteEndpoint(settings: Settings | null): string | null {
  const model = settings?.model ?? "";
  if (!settings?.allow_remote_endpoint || !/^https?:\/\//i.test(model) || !URL.canParse(model)) return null;
  const { hostname } = new URL(model);
  return /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname) ? null : hostname;
}
