/**
 * Holds a tab's writes in the debugger's Fetch domain.
 *
 * Chrome sends a paused request on its way if the debugger detaches, as it does when the user cancels its bar or
 * this worker dies. So a held request is parked: it is turned to an address that can only fail, and paused again
 * on that failure. Approval then answers it with a 307 to its own address, which repeats its method and body.
 */

import { isWrite, renewsLogin } from "../../shared/write-rule";
import { OPAQUE_BODY, type Outgoing, OVERRIDE_HEADERS } from "../../shared/writes";
import type { Cdp } from "../act/debugger";
import { within } from "../waiting";
import type { WriteHold } from "./hold";

const RESEND_MS = 2000;

export const FETCH_PATTERNS = [
  ...["Document", "XHR", "Fetch", "Ping", "Other"].map((resourceType) => ({ resourceType })),
  // An old way to send a GET. Pictures without a query are too many to look at.
  { resourceType: "Image", urlPattern: "*\\?*" },
];

export interface Paused {
  requestId: string;
  resourceType: string;
  redirectedRequestId?: string;
  responseErrorReason?: string;
  responseStatusCode?: number;
  request: {
    url: string;
    method: string;
    headers: Record<string, string>;
    postData?: string;
    hasPostData?: boolean;
  };
}

/** On the request's own origin: after a detour through another, Chrome sends no cookies and no referrer. */
const nowhere = (url: string): string => `blob:${new URL(url).origin}/held`;

function headerOf({ request }: Paused, names: string[]): string {
  return Object.entries(request.headers).find(([name]) => names.includes(name.toLowerCase()))?.[1] ?? "";
}

function outgoing(paused: Paused): Outgoing {
  const { url, method, postData, hasPostData } = paused.request;
  const body = postData ?? (hasPostData ? OPAQUE_BODY : "");
  const override = headerOf(paused, OVERRIDE_HEADERS);
  return { url, method, body, override, navigates: paused.resourceType === "Document" };
}

export class Interception {
  /** By request: what to do when Chrome next reports it. */
  private readonly awaited = new Map<string, () => void>();
  private readonly held = new Set<() => Promise<unknown>>();
  private gone = new AbortController();

  constructor(
    private readonly cdp: Cdp,
    private readonly hold: WriteHold,
  ) {}

  onPaused(paused: Paused, sessionId: string | undefined): void {
    const { requestId, redirectedRequestId } = paused;
    const send = (method: string, params: object = {}) =>
      this.cdp(`Fetch.${method}`, { requestId, ...params }, sessionId).catch(() => {});
    const answered = paused.responseErrorReason !== undefined || paused.responseStatusCode !== undefined;
    const awaited = this.awaited.get(answered ? requestId : `after ${redirectedRequestId}`);
    awaited?.();
    if (answered) return void (awaited || send("continueRequest"));
    const request = outgoing(paused);
    if (this.hold.readOnly && isWrite(request)) {
      if (renewsLogin(request)) {
        this.hold.readOnly.renewals.push(this.next(requestId).then(() => void send("continueRequest")));
        return void send("continueRequest", { interceptResponse: true });
      }
      this.hold.readOnly.refused++;
      // It stays parked until the tab closes. A page that heard it fail might sign all its tabs out.
      void this.next(requestId);
      return void send("continueRequest", { url: nowhere(request.url), interceptResponse: true });
    }
    // A redirect carries on a request that was let through.
    const step = redirectedRequestId ? null : this.hold.culprit(request);
    if (!step) return void send("continueRequest");

    const parked = this.next(requestId);
    void send("continueRequest", { url: nowhere(request.url), interceptResponse: true });
    // An aborted navigation leaves the page as it was.
    const fail = () => within(RESEND_MS, parked).then(() => send("failRequest", { errorReason: "Aborted" }));
    this.held.add(fail);
    this.hold.submit(step, request, this.gone.signal, async (allowed) => {
      if (!this.held.delete(fail)) return;
      if (!allowed) return void (await fail());
      await within(RESEND_MS, parked);
      const resent = this.next(`after ${requestId}`);
      const responseHeaders = [
        { name: "Location", value: request.url },
        { name: "Access-Control-Allow-Origin", value: headerOf(paused, ["origin"]) || "*" },
        { name: "Access-Control-Allow-Credentials", value: "true" },
      ];
      // Without a body, Chrome keeps the failure and only swaps its headers.
      await send("fulfillRequest", { responseCode: 307, responseHeaders, body: btoa(" ") });
      await within(RESEND_MS, resent);
    });
  }

  /** Fails what is held, and takes its cards away. */
  async drop(): Promise<void> {
    const failing = [...this.held].map((fail) => fail());
    this.held.clear();
    this.gone.abort();
    this.gone = new AbortController();
    await Promise.all(failing);
  }

  private next(key: string): Promise<void> {
    return new Promise<void>((resolve) => this.awaited.set(key, resolve)).then(
      () => void this.awaited.delete(key),
    );
  }
}
