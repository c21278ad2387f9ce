/** Everything that a run holds on one tab, and the calls into it that a dialog or Stop cuts short. */

import type { DialogMessage } from "../../shared/act";
import { callFrame, FrameGone, type FrameTarget } from "../frames";
import { holdOf, type WriteHold } from "../writes/hold";
import { DebuggerSession } from "./debugger";
import { Navigation } from "./navigation";
import { installHook } from "./page-hook";
import { Traffic } from "./traffic";

/** With no debugger and no hook, a frame that is silent this long is taken to be showing a dialog. */
const STALL_MS = 4000;

/** The run was stopped, or a dialog of the page blocks the tab. */
export class Interrupted extends Error {}

export class HeldTab {
  dialog: string | null = null;
  readonly session: DebuggerSession;
  readonly hold: WriteHold;
  readonly traffic: Traffic;
  readonly navigation: Navigation;
  private readonly hooked = new Set<string>();
  private readonly askers = new Set<(error: Error) => void>();
  private readonly waiters = new Set<() => void>();

  constructor(
    readonly id: number,
    readonly signal: AbortSignal,
  ) {
    this.hold = holdOf(signal);
    this.session = new DebuggerSession(
      id,
      (open) => this.setDialog(open ? (this.dialog ?? "") : null),
      this.hold,
    );
    this.traffic = new Traffic(id, (request) => this.hold.notice(request));
    this.navigation = new Navigation(id, this.onNewDocument);
    chrome.runtime.onMessage.addListener(this.onMessage);
    signal.addEventListener("abort", this.interrupt);
  }

  async close(): Promise<void> {
    chrome.runtime.onMessage.removeListener(this.onMessage);
    this.signal.removeEventListener("abort", this.interrupt);
    this.traffic.close();
    this.navigation.close();
    // Not awaited: a frame behind a dialog answers only once the user has.
    callFrame({ tabId: this.id }, "stopActing").catch(() => {});
    for (const documentId of this.hooked) {
      callFrame({ tabId: this.id, documentId }, "stopActing").catch(() => {});
    }
    await this.session.close();
  }

  /** Runs `work` unless the tab is blocked or the run stopped, and gives up on it as soon as either is so. */
  guard<T>(work: () => Promise<T>, { mayStall = false } = {}): Promise<T> {
    if (this.signal.aborted || this.dialog !== null) return Promise.reject(new Interrupted());
    // No input is sent while a card asks about a write.
    if (this.hold.pause) return this.hold.pause.then(() => this.guard(work, { mayStall }));
    return new Promise<T>((resolve, reject) => {
      const giveUp = () => reject(new Interrupted());
      this.waiters.add(giveUp);
      const stall = mayStall ? setTimeout(() => this.blockedUntil(working, ""), STALL_MS) : undefined;
      const working = work();
      working.then(resolve, reject).finally(() => {
        clearTimeout(stall);
        this.waiters.delete(giveUp);
      });
    });
  }

  /** A guarded call into a frame. A document that is frozen as the tab leaves it would never answer. */
  ask<T>(work: () => Promise<T>): Promise<T> {
    const answer = () =>
      new Promise<T>((resolve, reject) => {
        this.askers.add(reject);
        work()
          .then(resolve, reject)
          .finally(() => this.askers.delete(reject));
      });
    return this.guard(answer, { mayStall: !this.session.cdp });
  }

  async hook(documentId: string): Promise<void> {
    if (this.hooked.has(documentId)) return;
    this.hooked.add(documentId);
    await this.ask(() => installHook(this.id, documentId)).catch((error) => {
      this.hooked.delete(documentId);
      if (!(error instanceof FrameGone)) throw error;
    });
  }

  /** Null if the tab is closed. */
  async topFrame(): Promise<(Required<FrameTarget> & { url: string }) | null> {
    const frame = await chrome.webNavigation.getFrame({ tabId: this.id, frameId: 0 }).catch(() => null);
    return frame && { tabId: this.id, frameId: 0, documentId: frame.documentId, url: frame.url };
  }

  private blockedUntil(answer: Promise<unknown>, text: string): void {
    this.setDialog(text);
    const clear = () => this.setDialog(null);
    answer.then(clear, clear);
  }

  private setDialog(text: string | null): void {
    this.dialog = text;
    if (text !== null) this.interrupt();
  }

  private readonly onNewDocument = (): void => {
    this.hooked.clear();
    for (const reject of this.askers) reject(new FrameGone("The tab went to another page."));
    this.askers.clear();
  };

  private readonly interrupt = (): void => {
    for (const giveUp of this.waiters) giveUp();
  };

  // The text comes from the frame, which can scrub it. The debugger's copy is never used.
  private readonly onMessage = (
    message: Partial<DialogMessage> | null,
    sender: chrome.runtime.MessageSender,
  ) => {
    if (sender.tab?.id !== this.id || typeof message?.pageDialog !== "string") return;
    const frame = { tabId: this.id, documentId: sender.documentId };
    this.blockedUntil(callFrame(frame, "pulse"), message.pageDialog);
  };
}
