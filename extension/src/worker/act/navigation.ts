/** Where a tab goes while a gesture runs, and which tabs it opens. */

/** Slow servers get this long to begin their answer. */
const COMMIT_PATIENCE_MS = 20_000;

type Details = {
  tabId: number;
  frameId: number;
  url: string;
  frameType?: string;
  documentLifecycle?: string;
};

export class Navigation {
  /** A new document or address in the top frame, since `begin`. */
  navigated = false;
  /** When the top frame last got a new document. */
  committedAt = 0;
  /** The network error that replaced the page, if one did. */
  error = "";
  openedTabId: number | null = null;
  private address = "";
  private startedAt: number | null = null;

  constructor(
    private readonly tabId: number,
    private readonly onNewDocument: () => void,
  ) {
    chrome.webNavigation.onBeforeNavigate.addListener(this.onStart);
    chrome.webNavigation.onCommitted.addListener(this.onCommit);
    chrome.webNavigation.onErrorOccurred.addListener(this.onError);
    chrome.webNavigation.onHistoryStateUpdated.addListener(this.onMove);
    chrome.webNavigation.onReferenceFragmentUpdated.addListener(this.onMove);
    chrome.webNavigation.onCreatedNavigationTarget.addListener(this.onOpen);
  }

  close(): void {
    chrome.webNavigation.onBeforeNavigate.removeListener(this.onStart);
    chrome.webNavigation.onCommitted.removeListener(this.onCommit);
    chrome.webNavigation.onErrorOccurred.removeListener(this.onError);
    chrome.webNavigation.onHistoryStateUpdated.removeListener(this.onMove);
    chrome.webNavigation.onReferenceFragmentUpdated.removeListener(this.onMove);
    chrome.webNavigation.onCreatedNavigationTarget.removeListener(this.onOpen);
  }

  /** `address` is where the tab is now: an app that restates it has not gone anywhere. */
  begin(address: string): void {
    this.address = address;
    this.navigated = false;
    this.error = "";
    this.openedTabId = null;
  }

  /** The old document is still there, and the next is on its way. */
  get underWay(): boolean {
    return this.startedAt !== null && performance.now() - this.startedAt < COMMIT_PATIENCE_MS;
  }

  // A prerendered page is a top frame too, with an id other than 0.
  private isTop({ tabId, frameId, frameType, documentLifecycle }: Details): boolean {
    const shown = frameType === "outermost_frame" && documentLifecycle === "active";
    return tabId === this.tabId && (frameId === 0 || shown);
  }

  private readonly onStart = (details: Details): void => {
    if (this.isTop(details)) this.startedAt = performance.now();
  };

  private readonly onCommit = (details: Details): void => {
    if (!this.isTop(details)) return;
    this.startedAt = null;
    this.navigated = true;
    this.error = "";
    this.committedAt = performance.now();
    this.onNewDocument();
  };

  private readonly onError = (details: Details & { error: string }): void => {
    if (!this.isTop(details)) return;
    this.startedAt = null;
    // A download or a 204 aborts the navigation and leaves the page as it was.
    if (details.error !== "net::ERR_ABORTED") this.error = details.error;
  };

  private readonly onMove = (details: Details): void => {
    // A link to "#" is a button in disguise.
    const bare = (url: string) => url.replace(/#!?$/, "");
    if (this.isTop(details) && bare(details.url) !== bare(this.address)) this.navigated = true;
  };

  private readonly onOpen = (details: { sourceTabId: number; tabId: number }): void => {
    if (details.sourceTabId === this.tabId) this.openedTabId = details.tabId;
  };
}
