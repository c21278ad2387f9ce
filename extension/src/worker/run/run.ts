/** One run's hold on its tab: what it last read, what the user has granted, and whether it may go on. */

import type { Preference, RunView } from "../../shared/panel";
import type { Action, Page } from "../../shared/protocol.gen";
import { redactText, redactUrl, wellFormed } from "../../shared/redact";
import type { TabDriver } from "../act/driver";
import { noteAddress } from "../act/masked-addresses";
import { Entered } from "../consent/commit";
import type { Cover, Sequel } from "../consent/cover";
import { FrameGone } from "../frames";
import { GoalSecrets } from "../privacy/goal-secrets";
import { Places } from "../proof/places";
import { Refusal } from "../refusal";
import { observeTab, type Snapshot } from "../see/observe";
import { changeView } from "../state";
import { abortable, sleep, within } from "../waiting";
import { admit, currentRules, tabClosed } from "./tabs";

const READ_MS = 30_000;
const READ_ATTEMPTS = 20;
const POLL_MS = 100;

/** A table, and the document that it was read from. */
export interface Reading {
  snapshot: Snapshot;
  tabId: number;
  documentId: string;
  origin: string;
}

export class Run {
  /** The origins on which the user pressed Approve run. */
  readonly granted = new Set<string>();
  /** Every origin whose text the host has been given. */
  readonly originsRead = new Set<string>();
  /** What the user has written: the goal, and answers to questions. */
  readonly said: string[];
  readonly secrets: GoalSecrets;
  /** The addresses that the run may open again: pages that it has read, and those on an approved card. */
  readonly addresses = new Set<string>();
  readonly places = new Places();
  /** Values that were taken from another tab, with the origin that each came from. */
  readonly copied = new Map<string, string>();
  /** What the user approved on the latest card that listed a job's items. */
  cover: Cover | null = null;
  sequel: Sequel | null = null;
  readonly entered = new Entered();
  /** What the user chose in the popup's preview, in place of the likeliest. */
  preference: Preference = {};
  /** Words from what the user last pointed at, which keep it in the table of a crowded page. */
  pointedWords: string[] = [];
  /** The fields whose fills the user struck out. Whatever was granted, a step on one needs a card. */
  readonly struck = new Set<string>();
  /** The latest reading, until an action spends it. */
  reading: Reading | null = null;
  /** The host was last told of a dialog of the page's, in place of a table. */
  reportedDialog = false;
  /** The goal only asks, so every write is refused. Nothing lifts it. */
  readOnly = false;
  private lastPage: Page | null = null;
  private busy = false;
  private closed: Promise<void> | null = null;

  constructor(
    readonly goal: string,
    readonly view: RunView,
    public driver: TabDriver,
    private readonly life: AbortController,
  ) {
    this.said = [goal];
    this.secrets = new GoalSecrets(goal);
  }

  get signal(): AbortSignal {
    return this.life.signal;
  }

  get tabId(): number {
    return this.driver.tabId;
  }

  /** From here on every request is refused with this reason, whatever the host makes of it. */
  halt(reason: Refusal): Promise<void> {
    this.life.abort(reason);
    this.reading = null;
    this.closed ??= this.driver.close().catch(() => {});
    return this.closed;
  }

  show(phase: RunView["phase"], current = ""): void {
    if (this.view.phase !== "ended") changeView(this.view, { phase, current, tabId: this.tabId });
  }

  /** The node that the user chose for the first step, if that step is aimed at the one they turned down. */
  takePreferred(node: string | undefined, actions: Action[]): string | undefined {
    const { instead, of, ...rest } = this.preference;
    this.preference = rest;
    return actions.length === 1 && node === of ? instead : undefined;
  }

  /** One request at a time, so no input is ever sent while a card waits. */
  async exclusively<T>(work: () => Promise<T>): Promise<T> {
    this.signal.throwIfAborted();
    if (this.busy) throw new Refusal("busy", "The run is still busy with the request before.");
    this.busy = true;
    try {
      return await work();
    } catch (error) {
      await chrome.tabs.get(this.tabId).catch(() => this.halt(tabClosed()));
      this.signal.throwIfAborted();
      throw error;
    } finally {
      this.busy = false;
      if (this.view.phase !== "thinking") this.show("thinking");
    }
  }

  async observe(words: string[]): Promise<Page> {
    this.reading = null;
    const reading = await this.read([...words, ...this.pointedWords]);
    this.reportedDialog = !reading;
    if (!reading) return this.pageBehindDialog();
    const { page, targets } = reading.snapshot;
    this.reading = reading;
    this.lastPage = page;
    this.secrets.saw(page);
    this.originsRead.add(reading.origin);
    for (const { origin } of targets.values()) this.originsRead.add(origin);
    return page;
  }

  /** Null while a dialog of the page's blocks the tab: a call into it would hang until that is answered. */
  async read(words: string[]): Promise<Reading | null> {
    let poll: number | undefined;
    const dialog = new Promise<null>((resolve) => {
      poll = self.setInterval(() => this.driver.dialog !== null && resolve(null), POLL_MS);
    });
    const reading = within(READ_MS, Promise.race([this.readSteadily(words), dialog]));
    const result = await abortable(reading, this.signal).finally(() => clearInterval(poll));
    if (result !== undefined) return result;
    throw new Refusal(
      "timeout",
      "The page does not respond. If it shows a dialog, answer that and run again.",
    );
  }

  async isCurrent({ tabId, documentId }: Reading): Promise<boolean> {
    const frame = await chrome.webNavigation.getFrame({ tabId, frameId: 0 }).catch(() => null);
    return tabId === this.tabId && frame?.documentId === documentId;
  }

  private async readSteadily(words: string[]): Promise<Reading | null> {
    for (let attempt = 0; attempt < READ_ATTEMPTS && !this.signal.aborted; attempt++) {
      if (this.driver.dialog === null) await this.driver.ready();
      if (this.driver.dialog !== null) return null;
      const reading = await this.readOnce(words);
      if (reading) return reading;
      await sleep(POLL_MS);
    }
    throw new Refusal(
      "restricted_page",
      "The page can't be read: it keeps reloading, or is closed to extensions.",
    );
  }

  private async readOnce(words: string[]): Promise<Reading | null> {
    const { tabId } = this;
    const [frame, rules] = await Promise.all([
      chrome.webNavigation.getFrame({ tabId, frameId: 0 }).catch(() => null),
      currentRules(),
    ]);
    if (!frame?.url) return null;
    const origin = admit(frame.url, rules);
    try {
      const snapshot = await observeTab(tabId, words, this.driver.cdp);
      const reading = { snapshot, tabId, documentId: frame.documentId, origin };
      if (!(await this.isCurrent(reading))) return null;
      const { url, redirected, posted } = this.driver.writes.document;
      const isAnswer = url.split("#")[0] === frame.url.split("#")[0];
      if (isAnswer && posted) snapshot.page.posted = true;
      this.places.note(snapshot.page, frame.url, isAnswer && redirected);
      if (this.places.has(frame.url)) noteAddress(snapshot.page.url, frame.url);
      // The run may have to come back, as after a login.
      if (this.places.has(snapshot.page.url)) this.addresses.add(snapshot.page.url);
      return reading;
    } catch (error) {
      if (!(error instanceof FrameGone)) throw error;
      if (!/error page/.test(error.message)) return null;
      if (!this.lastPage) throw new Refusal("restricted_page", "The page failed to load.");
      // The answer to a save may have been lost, and the run must be able to find out and go on.
      const page: Page = { table: crypto.randomUUID(), url: redactUrl(frame.url), failed: true };
      return { snapshot: { page, targets: new Map() }, tabId, documentId: frame.documentId, origin };
    }
  }

  private async pageBehindDialog(): Promise<Page> {
    const last = this.lastPage ?? { url: redactUrl((await chrome.tabs.get(this.tabId)).url ?? "") };
    const text = wellFormed(redactText(this.driver.dialog ?? "", null).slice(0, 500));
    return { ...last, table: crypto.randomUUID(), obstacle: { kind: "dialog", text } };
  }
}
