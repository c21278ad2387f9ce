/** A screen's line to the worker, and to the stored preferences. */

import { useEffect, useState } from "preact/hooks";
import { type FromPanel, PANEL_PORT, type PanelCall, type PanelState, type ToPanel } from "../shared/panel";
import { DEFAULT_PREFERENCES, type Preferences, watchPreferences } from "../shared/preferences";
import type { RoutineInfo, RoutineList } from "../shared/protocol.gen";

const RECONNECT_MS = 200;
const MAX_FILE_BYTES = 700_000;

let latest: PanelState = {
  host: { state: "connecting", problem: "", model: null, version: null },
  runs: [],
  settings: null,
  models: null,
  pull: null,
  recording: null,
};
const watchers = new Set<(state: PanelState) => void>();
const pending = new Map<number, (error: string | null, result?: unknown) => void>();
let lastId = 0;
let port: chrome.runtime.Port | null = null;

function connect(): chrome.runtime.Port {
  if (port) return port;
  port = chrome.runtime.connect({ name: PANEL_PORT });
  port.onMessage.addListener((message: ToPanel) => {
    if ("replyTo" in message) {
      pending.get(message.replyTo)?.(message.error, message.result);
      pending.delete(message.replyTo);
      return;
    }
    latest = message.state;
    for (const watcher of watchers) watcher(latest);
  });
  port.onDisconnect.addListener(() => {
    void chrome.runtime.lastError;
    port = null;
    for (const reply of pending.values()) reply("The browser restarted Tabhand: please try again.");
    pending.clear();
    setTimeout(connect, RECONNECT_MS);
  });
  return port;
}

/** Resolves with the answer, or rejects with an Error whose message is a sentence for the user. */
export function queryWorker<T>(call: PanelCall): Promise<T> {
  const id = ++lastId;
  connect().postMessage({ id, call } satisfies FromPanel);
  return new Promise((resolve, reject) =>
    pending.set(id, (error, result) => (error === null ? resolve(result as T) : reject(new Error(error)))),
  );
}

/** Resolves with what went wrong, as a sentence, or with null. */
export function askWorker(call: PanelCall): Promise<string | null> {
  return queryWorker(call).then(
    () => null,
    (error: Error) => error.message,
  );
}

export function askHost<T, Call extends { method: string } = { method: string; [field: string]: unknown }>(
  call: Call,
): Promise<T> {
  return queryWorker({ method: "host", call });
}

export function useWorkerState(): PanelState {
  const [state, setState] = useState(latest);
  useEffect(() => {
    connect();
    watchers.add(setState);
    setState(latest);
    return () => void watchers.delete(setState);
  }, []);
  return state;
}

export function usePreferences(): Preferences {
  const [preferences, setPreferences] = useState(DEFAULT_PREFERENCES);
  useEffect(() => watchPreferences(setPreferences), []);
  return preferences;
}

/** The keys that the user has bound to one of the extension's commands, if any. */
export function useShortcut(command: "_execute_action" | "stop"): string {
  const [keys, setKeys] = useState("");
  useEffect(() => {
    void chrome.commands
      .getAll()
      .then((all) => setKeys(all.find(({ name }) => name === command)?.shortcut ?? ""));
  }, [command]);
  return keys;
}

/** A file's bytes as the host takes them. It, not the browser, works out their encoding. */
export async function encoded(file: File): Promise<string> {
  if (file.size > MAX_FILE_BYTES) throw new Error(`${file.name} is too large: split it up.`);
  return btoa(
    Array.from(new Uint8Array(await file.arrayBuffer()), (byte) => String.fromCharCode(byte)).join(""),
  );
}

/** Null until the host has answered. `reload` asks again. */
export function useRoutines(): [routines: RoutineInfo[] | null, reload: () => void] {
  const [routines, setRoutines] = useState<RoutineInfo[] | null>(null);
  const isReady = useWorkerState().host.state === "ready";
  const reload = () => {
    askHost<RoutineList>({ method: "list_routines" }).then(
      (list) => setRoutines(list.routines ?? []),
      () => {},
    );
  };
  useEffect(() => void (isReady && reload()), [isReady]);
  return [routines, reload];
}
