/** One run's hold on its tab: gestures, what came of them, and the tabs that its clicks open. */

import type { Ending } from "../../shared/act";
import type { Action, Effect } from "../../shared/protocol.gen";
import { callFrame, FrameGone, type FrameTarget } from "../frames";
import type { Snapshot } from "../see/observe";
import { sleep } from "../waiting";
import type { Cdp } from "./debugger";
import { gestureOf, Progress, runGesture } from "./gesture";
import { movesTab, moveTab } from "./history";
import { settle } from "./settle";
import { HeldTab, Interrupted } from "./tab";
import type { WriteLog } from "./writes";

export type { Cdp };

export interface DriverOptions {
  /** Whether to use the debugger for input. */
  trusted: boolean;
  /** Once it aborts, no more input is sent. */
  signal: AbortSignal;
}

const DONE: Ending = { outcome: "done", detail: "" };
/** How long `wait` gives an idle page to do something. */
const WAIT_MS = 2000;
/** A table that is asked for this soon after the page came to rest need not wait for it again. */
const STILL_CALM_MS = 15;

export class TabDriver {
  private tab: HeldTab;
  /** The tabs that the run came from, to go back to when a pop-up closes itself. */
  private readonly openers: number[] = [];
  private mayReopen = false;
  /** The last gesture raised a dialog, so its effect is still to come. */
  private unfinished = false;
  private closed = false;
  private preparing: Promise<void> | null = null;
  private restedAt = Number.NEGATIVE_INFINITY;

  private constructor(
    tabId: number,
    private readonly options: DriverOptions,
  ) {
    this.tab = new HeldTab(tabId, options.signal);
    chrome.tabs.onRemoved.addListener(this.onRemoved);
  }

  static async open(tabId: number, options: DriverOptions): Promise<TabDriver> {
    const driver = new TabDriver(tabId, options);
    // The page is made ready while the host reads the goal. Whoever needs it so hears of a failure then.
    const attached = driver.attach();
    driver.preparing = attached.then(() => driver.calmDown()).catch(() => {});
    await attached;
    return driver;
  }

  /** For work on the tab that is no gesture. Call `attach` before any that may set off a write. */
  get held(): HeldTab {
    return this.tab;
  }

  get tabId(): number {
    return this.tab.id;
  }

  /** Null while the debugger is not attached. */
  get cdp(): Cdp | null {
    return this.tab.session.cdp;
  }

  get writes(): WriteLog {
    return this.tab.traffic.log;
  }

  /** The text of the page's own pending alert, confirm or prompt; empty if unknown. Only the user answers it. */
  get dialog(): string | null {
    return this.tab.dialog;
  }

  /** Waits until the tab is loaded and quiet, blocked by a dialog, or the run is stopped. */
  async ready(): Promise<void> {
    try {
      await this.preparing;
      await this.attach();
      const { navigation, traffic } = this.tab;
      const moving = navigation.underWay || navigation.committedAt > this.restedAt || traffic.busy();
      if (moving || performance.now() - this.restedAt > STILL_CALM_MS) await this.calmDown();
    } catch (error) {
      if (!(error instanceof Interrupted)) throw error;
    }
  }

  /** Checks the target again, acts, waits for the page to settle and reads the effect back. */
  async perform(snapshot: Snapshot, action: Action): Promise<Effect | { stale: string }> {
    const start = performance.now() - this.tab.hold.waitedMs;
    await this.attach();
    const { tab } = this;
    const top = await tab.topFrame();
    if (!top) return { stale: "The tab is gone." };
    const target = snapshot.targets.get(action.index ?? 0);
    const frame = target ? { tabId: tab.id, frameId: target.frameId, documentId: target.documentId } : top;
    const progress = new Progress();
    if (!(this.unfinished && action.operation === "wait")) {
      tab.traffic.begin();
      tab.navigation.begin(top.url);
    }
    const front = await this.tabInFront();

    let ending: Ending | null = null;
    try {
      ending = await this.carryOut(snapshot, action, { top, frame }, progress);
      if (progress.begun && !("stale" in ending)) {
        if (!progress.settled) await progress.settle(this.tab, frame.frameId ? frame : null);
        await this.follow(progress, front);
      }
      await this.rest(frame);
      // A background tab or a busy machine may send a form only after the page has looked calm.
      if (progress.begun && (this.tab.traffic.writing || this.tab.navigation.underWay)) {
        await progress.settle(this.tab, null);
        await this.rest(null);
      }
    } catch (error) {
      if (!(error instanceof Interrupted)) throw error;
      // The frame's word on what the dialog says is sent with the debugger's, and may trail it.
      if (tab.dialog === "") await sleep(60);
    }
    this.unfinished = progress.begun && tab.dialog !== null;
    if (!this.unfinished) tab.traffic.rest();
    if (!ending && !progress.begun) {
      return { stale: tab.dialog === null ? "The run was stopped." : "The page is showing a dialog." };
    }
    if (ending && "stale" in ending) return ending;

    const effect = this.effectOf(tab, ending, progress);
    this.mayReopen = !effect.wrote && !effect.rejected && !effect.navigated && !this.unfinished;
    if (progress.settled && effect.outcome === "done") this.restedAt = performance.now();
    const { settleMs, waitedMs } = progress;
    const act_ms = Math.max(0, performance.now() - tab.hold.waitedMs - start - settleMs - waitedMs);
    return { ...effect, act_ms, settle_ms: settleMs, waited_ms: waitedMs };
  }

  async close(): Promise<void> {
    this.closed = true;
    chrome.tabs.onRemoved.removeListener(this.onRemoved);
    await this.tab.close();
  }

  private async carryOut(
    snapshot: Snapshot,
    action: Action,
    { top, frame }: Record<"top" | "frame", Required<FrameTarget>>,
    progress: Progress,
  ): Promise<Ending> {
    const { tab } = this;
    if (movesTab(action)) {
      // Leaving may raise the page's "unsaved changes" dialog.
      progress.begun = tab.dialog === null && !tab.signal.aborted;
      return tab.guard(() => moveTab(tab, action));
    }
    const gesture = gestureOf(snapshot, action, this.mayReopen);
    if (!gesture) return { stale: "The table has no such element." };
    try {
      await Promise.all([tab.hook(top.documentId), tab.hook(frame.documentId)]);
      if (frame.frameId || action.operation === "wait") await tab.ask(() => callFrame(top, "watchChanges"));
      if (action.operation === "wait") return await this.awaitChange(progress);
      return await runGesture(tab, frame, gesture, progress);
    } catch (error) {
      if (!(error instanceof FrameGone)) throw error;
      if (!progress.begun) return { stale: "The page changed." };
      progress.changed = true;
      return DONE;
    }
  }

  private async awaitChange(progress: Progress): Promise<Ending> {
    const { tab } = this;
    progress.begun = true;
    const deadline = performance.now() + WAIT_MS;
    while (performance.now() < deadline) {
      await progress.settle(tab, null);
      if (progress.changed || tab.traffic.tally.requested || tab.navigation.navigated) break;
    }
    return DONE;
  }

  /** `ending` is null if the gesture was cut short after it began. */
  private effectOf(
    tab: HeldTab,
    ending: Exclude<Ending, { stale: string }> | null,
    progress: Progress,
  ): Effect {
    const { requested, wrote, refusal } = tab.traffic.tally;
    const navigated = progress.begun && (tab.navigation.navigated || tab !== this.tab);
    const asked = tab.dialog !== null;
    const rejected = !wrote && refusal !== "";
    const effect = {
      navigated,
      wrote,
      rejected,
      value: progress.value,
      changed: progress.begun && (progress.changed || requested || navigated || asked),
    };
    const failed = (detail: string): Effect => ({ ...effect, outcome: "failed", detail });
    if (ending?.outcome === "failed") return failed(ending.detail);
    if (asked) return { ...effect, outcome: "done", detail: "The page opened a dialog of its own." };
    if (!ending) return { ...effect, outcome: "unknown", detail: "The run was stopped part-way." };
    if (tab.navigation.error) return failed(`The page did not load (${tab.navigation.error}).`);
    if (progress.popupBlocked && tab === this.tab) {
      return failed("Chrome blocked the window that the page tried to open. Allow pop-ups for this site.");
    }
    return {
      ...effect,
      outcome: "done",
      detail: rejected ? `The site refused it (${refusal}).` : ending.detail,
    };
  }

  /** The tab that the user is looking at, if it is not ours. */
  private async tabInFront(): Promise<number | undefined> {
    const ours = await chrome.tabs.get(this.tabId).catch(() => null);
    if (!ours || ours.active) return undefined;
    return (await chrome.tabs.query({ active: true, windowId: ours.windowId }))[0]?.id;
  }

  private async follow(progress: Progress, front: number | undefined): Promise<void> {
    const opened = this.tab.navigation.openedTabId;
    if (opened === null) return;
    // Chrome brings a new tab forward, even over the one the user has moved on to.
    if (front !== undefined) await chrome.tabs.update(front, { active: true }).catch(() => {});
    progress.changed = true;
    const start = performance.now();
    while (performance.now() - start < 20_000) {
      const tab = await this.tab.guard(() => chrome.tabs.get(opened).catch(() => null));
      // A tab opened for a download closes by itself.
      if (!tab) return;
      if (tab.url && !tab.pendingUrl && (tab.url !== "about:blank" || performance.now() - start > 1000))
        break;
      await sleep(20);
    }
    progress.settleMs += performance.now() - start;
    this.openers.push(this.tabId);
    await this.moveTo(opened);
    await progress.settle(this.tab, null);
  }

  private async moveTo(tabId: number): Promise<void> {
    if (this.closed) return;
    const left = this.tab;
    this.tab = new HeldTab(tabId, this.options.signal);
    await Promise.all([left.close(), this.attach()]);
  }

  async attach(): Promise<void> {
    const { tab } = this;
    if (!this.options.trusted || tab.session.cdp) return;
    // A dialog that was open before the run stalls the session's first commands.
    await tab.guard(() => tab.session.attach(), { mayStall: true }).catch(() => {});
  }

  private async calmDown(): Promise<void> {
    await settle(this.tab, null, 0);
    await this.rest(null);
    this.restedAt = performance.now();
  }

  /** Hooks the present document early, so that its own timers are known before the next gesture. */
  private async rest(frame: FrameTarget | null): Promise<void> {
    const { tab } = this;
    const top = await tab.topFrame();
    if (!top) return;
    const frames = frame?.frameId ? [top, frame] : [top];
    const rested = frames.map((each) => tab.ask(() => callFrame(each, "rest")).catch(() => {}));
    await Promise.all([tab.hook(top.documentId), ...rested]);
  }

  private readonly onRemoved = (tabId: number): void => {
    const opener = tabId === this.tabId ? this.openers.pop() : undefined;
    if (opener !== undefined) void this.moveTo(opener);
  };
}
