/** The native port: the handshake, requests both ways, and reconnecting. */

import type { HostStatus } from "../../shared/panel";
import type { ExtensionRequest, HostRequest, HostState, Response } from "../../shared/protocol.gen";
import { failureOf, Refusal } from "../refusal";

type Call = HostRequest["call"] | { method: string; [field: string]: unknown };

export const PROTOCOL_VERSION = 2;
const HOST_NAME = "dev.tabhand.host";
const REQUEST_MS = 30_000;
const FIRST_RETRY_MS = 100;
const SLOWEST_RETRY_MS = 30_000;
/** Looking for a host that is not installed starts no process, so it can be done often. */
const MISSING_RETRY_MS = 1500;

// A copy from a store has no key, and so an id that the host must be told.
const STORE_ID = chrome.runtime.getManifest().key ? "" : ` --extension-id ${chrome.runtime.id}`;
const INSTALLER = navigator.userAgent.includes("Windows")
  ? "powershell -ExecutionPolicy Bypass -File installers\\install.ps1"
  : "installers/install.sh";
const NOT_INSTALLED =
  `Tabhand's host program is not set up for this browser: run \`${INSTALLER}\` in the folder of Tabhand's source. ` +
  `${STORE_ID ? "Then" : "If you already have the command, just"} run \`tabhand install${STORE_ID}\`.`;
const NOT_STARTING = "Tabhand's host program does not start: run `tabhand doctor` to see why.";
const MISMATCH =
  "The extension and the host are of different versions: run `tabhand install`, then reload the extension.";
const TOO_LARGE = "The page's content is larger than the 64 MB that the browser lets an extension pass on.";
const LOST = "Tabhand's host program stopped unexpectedly.";

export interface HostEvents {
  serve(call: ExtensionRequest["call"]): Promise<unknown>;
  status(status: HostStatus): void;
  lost(failure: Refusal): void;
}

interface Pending {
  resolve(result: unknown): void;
  reject(failure: Refusal): void;
}

export class HostLink {
  private port: chrome.runtime.Port | null = null;
  private handshake: Promise<void> = Promise.resolve();
  private greeted = false;
  private readonly pending = new Map<number, Pending>();
  private lastId = 0;
  private retryMs = FIRST_RETRY_MS;
  private retry: number | undefined;

  constructor(private readonly events: HostEvents) {}

  /** Resolves once the host has answered the handshake. */
  connect(): Promise<void> {
    if (this.port) return this.handshake;
    clearTimeout(this.retry);
    const port = chrome.runtime.connectNative(HOST_NAME);
    this.port = port;
    port.onMessage.addListener((message) => this.receive(port, message));
    port.onDisconnect.addListener(() => this.drop(port, chrome.runtime.lastError?.message ?? ""));
    this.handshake = this.hello(false).then(
      () => {
        this.greeted = true;
        this.retryMs = FIRST_RETRY_MS;
      },
      (failure: Refusal) => {
        this.drop(port, failure.code);
        throw failure;
      },
    );
    this.handshake.catch(() => {});
    return this.handshake;
  }

  /** A real round trip, which also has the host load its model. */
  async warm(): Promise<void> {
    await this.connect();
    await this.hello(true);
  }

  /** A `timeoutMs` of null is for calls that last as long as a run or a download. */
  async request<T>(call: Call, timeoutMs: number | null = REQUEST_MS): Promise<T> {
    await this.connect();
    return this.send(call, timeoutMs);
  }

  private async hello(warm: boolean): Promise<void> {
    const call = { method: "hello", protocol: PROTOCOL_VERSION, warm } as const;
    const host = await this.send<HostState | null>(call, REQUEST_MS);
    if (host?.protocol !== PROTOCOL_VERSION) throw new Refusal("version_mismatch", MISMATCH);
    this.events.status({
      state: "ready",
      problem: host.problem ?? "",
      model: host.model,
      version: host.version,
    });
  }

  private send<T>(call: Call, timeoutMs: number | null): Promise<T> {
    const id = ++this.lastId;
    let timer: number | undefined;
    return new Promise<T>((resolve, reject) => {
      if (!this.port) throw new Refusal("disconnected", LOST);
      this.pending.set(id, { resolve, reject });
      const silent = () => reject(new Refusal("timeout", "Tabhand's host is silent: run `tabhand doctor`."));
      if (timeoutMs !== null) timer = self.setTimeout(silent, timeoutMs);
      this.port.postMessage({ id, call });
    }).finally(() => {
      clearTimeout(timer);
      this.pending.delete(id);
    });
  }

  private receive(port: chrome.runtime.Port, message: Partial<ExtensionRequest & Response> | null): void {
    if (typeof message?.reply_to === "number") {
      const pending = this.pending.get(message.reply_to);
      if (message.error) pending?.reject(new Refusal(message.error.code, String(message.error.message)));
      else pending?.resolve(message.result ?? null);
    } else if (typeof message?.id === "number") {
      const reply = (body: object) =>
        this.port === port && port.postMessage({ reply_to: message.id, ...body });
      const deliver = (result: unknown) => {
        try {
          reply({ result: result ?? null });
        } catch {
          throw new Refusal("bad_request", TOO_LARGE);
        }
      };
      this.events
        .serve(message.call as ExtensionRequest["call"])
        .then(deliver)
        .catch((error) => reply({ error: failureOf(error) }));
    }
  }

  private drop(port: chrome.runtime.Port, cause: string): void {
    if (this.port !== port) return;
    port.disconnect();
    const worked = this.greeted;
    this.port = null;
    this.greeted = false;
    const missing = /not found|forbidden/i.test(cause);
    const problem = missing ? NOT_INSTALLED : cause === "version_mismatch" ? MISMATCH : NOT_STARTING;
    const failure = new Refusal("disconnected", worked ? LOST : problem);
    this.events.lost(failure);
    for (const pending of this.pending.values()) pending.reject(failure);
    // A host that worked may have left only to give its memory back, which is no news for the user.
    const status = worked
      ? ({ state: "connecting", problem: "" } as const)
      : ({ state: "down", problem } as const);
    this.events.status({ ...status, model: null, version: null });
    this.retry = self.setTimeout(() => void this.connect(), missing ? MISSING_RETRY_MS : this.retryMs);
    if (!missing) this.retryMs = Math.min(this.retryMs * 2, SLOWEST_RETRY_MS);
  }
}
