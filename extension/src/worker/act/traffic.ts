/** A tab's requests: which ones a gesture caused, and which are the page's steady polling. */

import { isWrite } from "../../shared/write-rule";
import type { Outgoing } from "../../shared/writes";
import { WriteLog } from "./writes";

const FILTER_TYPES = ["main_frame", "sub_frame", "xmlhttprequest", "script", "stylesheet"] as const;
const READS = new Set(["GET", "HEAD", "OPTIONS"]);
const ANALYTICS = /[/._-](collect|analytics|telemetry|beacon|heartbeat|rum|envelope|matomo|piwik)([/._-]|$)/i;
/** A request this soon after an input is its doing, even if the page has once made it unprompted. */
const PROMPT_MS = 100;
const READ_PATIENCE_MS = 4000;
const WRITE_PATIENCE_MS = 15_000;
const BODY_PATIENCE_MS = 1000;
const MAX_HABITS = 500;

interface Request {
  habit: string;
  writes: boolean;
  caused: boolean;
  /** When to stop waiting for it. */
  due: number;
}

type Details = { requestId: string; url: string; method: string; type: string };

/** What the requests since `begin` came to. */
export interface Tally {
  requested: boolean;
  wrote: boolean;
  /** The status or network error with which a write was turned down. */
  refusal: string;
}

export class Traffic {
  tally: Tally = { requested: false, wrote: false, refusal: "" };
  /** When a request that we waited for last ended. */
  lastReplyAt = 0;
  readonly log: WriteLog;
  private readonly open = new Map<string, Request>();
  /** How often the page has made each kind of request while nothing was being done to it. */
  private readonly habits = new Map<string, number>();
  private active = false;
  private inputAt = 0;
  private redirected = "";

  constructor(
    tabId: number,
    private readonly onWrite: (request: Outgoing) => void,
  ) {
    this.log = new WriteLog(tabId);
    const filter = { tabId, urls: ["http://*/*", "https://*/*"], types: [...FILTER_TYPES] };
    chrome.webRequest.onBeforeRequest.addListener(this.onStart, filter, ["requestBody"]);
    chrome.webRequest.onBeforeRedirect.addListener(this.onRedirect, filter);
    chrome.webRequest.onResponseStarted.addListener(this.onHeaders, filter, ["responseHeaders"]);
    chrome.webRequest.onCompleted.addListener(this.onEnd, filter);
    chrome.webRequest.onErrorOccurred.addListener(this.onEnd, filter);
  }

  close(): void {
    this.log.close();
    chrome.webRequest.onBeforeRequest.removeListener(this.onStart);
    chrome.webRequest.onBeforeRedirect.removeListener(this.onRedirect);
    chrome.webRequest.onResponseStarted.removeListener(this.onHeaders);
    chrome.webRequest.onCompleted.removeListener(this.onEnd);
    chrome.webRequest.onErrorOccurred.removeListener(this.onEnd);
  }

  /** Requests from now on are waited for, and count as an effect. */
  begin(): void {
    this.active = true;
    this.tally = { requested: false, wrote: false, refusal: "" };
    for (const request of this.open.values()) Object.assign(request, { caused: false, due: 0 });
  }

  rest(): void {
    this.active = false;
  }

  noteInput(): void {
    this.inputAt = performance.now();
  }

  /** A write that the gesture caused has not been answered yet. */
  get writing(): boolean {
    return [...this.open.values()].some(({ writes, caused }) => writes && caused);
  }

  busy(): boolean {
    const now = performance.now();
    for (const request of this.open.values()) {
      if (request.due >= now) return true;
      // It outlasted our patience, as a long poll does. Its like is not waited for again.
      if (request.due && !request.writes) this.habits.set(request.habit, 2);
      request.due = 0;
    }
    return false;
  }

  private readonly onStart = (details: chrome.webRequest.OnBeforeRequestDetails): undefined => {
    const now = performance.now();
    const document = details.type.endsWith("_frame");
    // One address may serve both a heartbeat and a save. Only the size of a body is looked at.
    const size = details.requestBody?.raw?.[0]?.bytes?.byteLength ?? 0;
    const habit = `${addressOf(details)} ${size >> 3}`;
    const seen = document ? 0 : (this.habits.get(habit) ?? this.habits.get(addressOf(details)) ?? 0);
    if (!this.active) this.learn(habit, seen + 1);
    const analytics = !document && ANALYTICS.test(details.url.replace(/\?.*/, ""));
    const prompt = now - this.inputAt < PROMPT_MS;
    const writes = !READS.has(details.method);
    const sent = writes ? sentAs(details) : null;
    const stores = sent !== null && isWrite(sent);
    if (stores) this.onWrite(sent);
    const caused = this.active && !analytics && (seen === 0 || (seen === 1 && prompt));
    const slow = (caused && writes) || details.type === "main_frame";
    const patience = slow ? WRITE_PATIENCE_MS : analytics || seen > 1 ? 0 : READ_PATIENCE_MS;
    if (caused) this.tally.requested = true;
    // An editor may save itself long after the last key. The first write of its kind is no heartbeat.
    if (stores && !analytics && (caused || (seen === 0 && this.inputAt > 0)))
      this.log.begin(details.requestId, details.method, details.url, details.type === "main_frame", caused);
    this.open.set(details.requestId, { habit, writes, caused, due: patience && now + patience });
  };

  private readonly onRedirect = (details: Details & { statusCode: number; redirectUrl: string }): void => {
    if (details.type === "main_frame") this.redirected = details.requestId;
    if (details.statusCode < 307) this.log.answer(details.requestId, details.statusCode, details.redirectUrl);
    // 307 and 308 send the write on to another address, which answers for it.
    if (details.statusCode < 307) this.judge(details.requestId, "");
  };

  private readonly onHeaders = (details: chrome.webRequest.OnResponseStartedDetails): void => {
    const { requestId, url, statusCode: status, fromCache, method } = details;
    this.log.answer(requestId, status);
    if (details.type === "main_frame") {
      const redirected = this.redirected === requestId;
      this.log.document = { url, status, fromCache, redirected, posted: !READS.has(method) };
    }
    this.judge(details.requestId, details.statusCode >= 400 ? `status ${details.statusCode}` : "");
    const request = this.open.get(details.requestId);
    if (!request?.due) return;
    const stream = details.responseHeaders?.some(({ value }) => value?.startsWith("text/event-stream"));
    request.due = performance.now() + (stream ? 0 : BODY_PATIENCE_MS);
  };

  private readonly onEnd = (details: Details & { error?: string }): void => {
    this.log.answer(details.requestId, 0);
    if (details.error && details.error !== "net::ERR_ABORTED") this.judge(details.requestId, details.error);
    const request = this.open.get(details.requestId);
    if (request?.due) this.lastReplyAt = performance.now();
    // A request older than the run that ends now is a long poll, and its successor is on the way.
    if (!request && !details.error && details.type === "xmlhttprequest") this.learn(addressOf(details), 1);
    this.open.delete(details.requestId);
  };

  private judge(id: string, refusal: string): void {
    const request = this.open.get(id);
    if (!request?.caused || !request.writes) return;
    request.caused = false;
    if (refusal) this.tally.refusal = refusal;
    else this.tally.wrote = true;
  }

  private learn(habit: string, count: number): void {
    if (this.habits.size >= MAX_HABITS) this.habits.clear();
    this.habits.set(habit, count);
  }
}

function sentAs({ method, url, type, requestBody }: chrome.webRequest.OnBeforeRequestDetails): Outgoing {
  const fields = Object.entries(requestBody?.formData ?? {}).map(([name, [value]]) => [name, String(value)]);
  const bytes = requestBody?.raw?.[0]?.bytes;
  const body = bytes ? new TextDecoder().decode(bytes) : String(new URLSearchParams(fields));
  return { method, url, body, override: "", navigates: type.endsWith("_frame") };
}

/** Without the numbers and tokens in the query, by which one poll differs from the next. */
function addressOf({ method, url }: Details): string {
  const [path, query = ""] = url.split("?", 2);
  return `${method} ${path}?${query.replace(/=[^&]*\d[^&]*/g, "=")}`;
}
