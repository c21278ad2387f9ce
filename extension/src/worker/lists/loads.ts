/** What a frame loads after one move of its list: whether any of it is still to come, and whether it failed. */

const TYPES = ["main_frame", "sub_frame", "xmlhttprequest"] as const;

const SIGN_IN = /[/.](log-?_?[io]n|sign-?_?in|sso|auth\w*)\b/i;

const domainOf = (url: string): string => new URL(url).hostname.split(".").slice(-2).join(".");

type Details = {
  requestId: string;
  frameId: number;
  type: string;
  url: string;
  statusCode?: number;
  error?: string;
};

export class Loads {
  /** As a clause. Empty unless the latest answer from some address was an error. */
  get failure(): string {
    return [...this.failures.values()].at(-1) ?? "";
  }

  /** The answer was to be the frame's next document. */
  hasFailedDocument = false;
  isRequested = false;
  private readonly open = new Set<string>();
  private readonly asked = new Map<string, string>();
  private readonly failures = new Map<string, string>();

  constructor(
    tabId: number,
    private readonly frameId: number,
    private readonly origin: string,
  ) {
    const filter = { tabId, urls: ["http://*/*", "https://*/*"], types: [...TYPES] };
    chrome.webRequest.onBeforeRequest.addListener(this.onStart, filter);
    chrome.webRequest.onCompleted.addListener(this.onEnd, filter);
    chrome.webRequest.onErrorOccurred.addListener(this.onEnd, filter);
  }

  close(): void {
    chrome.webRequest.onBeforeRequest.removeListener(this.onStart);
    chrome.webRequest.onCompleted.removeListener(this.onEnd);
    chrome.webRequest.onErrorOccurred.removeListener(this.onEnd);
  }

  get isWaiting(): boolean {
    return this.open.size > 0;
  }

  private readonly onStart = ({ requestId, frameId, url }: Details): undefined => {
    if (frameId !== this.frameId) return;
    this.isRequested = true;
    this.open.add(requestId);
    if (!this.asked.has(requestId)) this.asked.set(requestId, url);
  };

  private readonly onEnd = ({ requestId, type, url, statusCode = 0, error }: Details): void => {
    if (!this.open.delete(requestId) || error === "net::ERR_ABORTED") return;
    // What a page reports to others brings no rows, and is often blocked.
    if (error && type === "xmlhttprequest" && domainOf(url) !== domainOf(this.origin) && !SIGN_IN.test(url))
      return;
    const address = url.replace(/[?#].*/, "");
    // A script that is sent on to the sign-in page gets it with status 200.
    const wasSentOn = this.asked.get(requestId) !== url && SIGN_IN.test(url);
    if (statusCode === 401 || wasSentOn) this.failures.set(address, LOGGED_OUT);
    else if (statusCode >= 400) this.failures.set(address, `the site answered with status ${statusCode}`);
    else if (error) this.failures.set(address, `the connection failed (${error})`);
    else this.failures.delete(address);
    if (type !== "xmlhttprequest") this.hasFailedDocument = this.failures.has(address);
  };
}

export const LOGGED_OUT = "the site asks you to log in again";
