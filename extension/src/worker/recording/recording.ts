/** One recording by hand: it follows the user through frames, pages and the tabs that they open. */

import type { Gesture, Page } from "../../shared/protocol.gen";
import type { Sighting } from "../../shared/recording";
import { redactUrl } from "../../shared/redact";
import { originOf, ruleFor } from "../../shared/sites";
import { DebuggerSession } from "../act/debugger";
import { callAllFrames, callFrame } from "../frames";
import { currentRules } from "../run/tabs";
import { mergeFrames, type Snapshot } from "../see/merge";
import { observeTab } from "../see/observe";
import { sleep, within } from "../waiting";

const MAX_GESTURES = 400;
const READ_MS = 5000;
const SETTLE_MS = 300;
/** A request this soon after a gesture is taken to be its effect. */
const EFFECT_MS = 1500;
const ALL_SITES = { urls: ["http://*/*", "https://*/*"] };

type Timed = Gesture & { at: number };
type Committed = chrome.webNavigation.WebNavigationTransitionCallbackDetails;

export class Recording {
  private static readonly watching = new Set<Recording>();

  static named(name: string): Recording | undefined {
    return [...Recording.watching].find((each) => each.name === name);
  }

  readonly name = crypto.randomUUID();
  private readonly gestures: Timed[] = [];
  private readonly writes: number[] = [];
  /** Each tab's debugger finds the controls that have nothing but a listener. Its bar shows that we watch. */
  private readonly tabs = new Map<number, DebuggerSession>();
  private page: Page | null = null;
  private queue: Promise<unknown> = Promise.resolve();
  private result: Promise<Gesture[]> | null = null;

  constructor(
    private tabId: number,
    private readonly useDebugger: boolean,
    private readonly onChange: (steps: number, watching: boolean) => void,
  ) {}

  get isWatching(): boolean {
    return this.result === null;
  }

  covers(tabId: number | undefined): boolean {
    return this.isWatching && this.tabs.has(tabId ?? chrome.tabs.TAB_ID_NONE);
  }

  async start(): Promise<void> {
    Recording.watching.add(this);
    chrome.webNavigation.onCommitted.addListener(this.onCommitted);
    chrome.webNavigation.onCompleted.addListener(this.onLoaded);
    chrome.webNavigation.onCreatedNavigationTarget.addListener(this.onOpened);
    chrome.webRequest.onSendHeaders.addListener(this.onRequest, ALL_SITES);
    chrome.tabs.onRemoved.addListener(this.onClosed);
    await this.follow(this.tabId);
    await this.refresh();
  }

  /** Stops watching. The last gesture holds the page as it was left. */
  end(): Promise<Gesture[]> {
    this.result ??= this.conclude();
    return this.result;
  }

  hear(sighting: Sighting, tabId: number, frameId: number): void {
    this.tabId = tabId;
    // What a frame's controls take from the page around it shows only in a reading of the whole tab.
    const whole = frameId === 0 ? null : this.read();
    this.enqueue(async () => {
      const { kind, at, reading, node, onto, key } = sighting;
      const origin = originOf(reading.origin);
      if (origin && ruleFor(await currentRules(), origin) === "block") return;
      const own = mergeFrames("", {
        frameId,
        documentId: "",
        reading: structuredClone(reading),
        children: [],
      }).page;
      const around = (await whole)?.page;
      const page = frameId === 0 ? own : inContext(own, [this.page, around], node);
      const indexOf = (id?: string) => page.elements?.find((element) => element.node === id)?.index ?? null;
      this.add({ kind, at, page, index: indexOf(node), to_index: indexOf(onto), value: key ?? "" });
    });
    if (sighting.kind !== "edit") void sleep(SETTLE_MS).then(() => this.refresh());
  }

  private add(gesture: Timed): void {
    if (this.gestures.length === MAX_GESTURES) void this.end();
    else this.gestures.push(gesture);
    const controls = this.gestures.filter(({ kind, index }) => kind !== "click" || index != null);
    const nodeOf = ({ page, index }: Timed) => page.elements?.find((one) => one.index === index)?.node;
    const steps = controls.filter(
      (one, at) => one.kind !== "edit" || !at || nodeOf(controls[at - 1] as Timed) !== nodeOf(one),
    );
    this.onChange(steps.length, this.isWatching);
  }

  private enqueue(work: () => Promise<void> | void): void {
    this.queue = this.queue.then(work).catch(console.error);
  }

  private async follow(tabId: number): Promise<void> {
    const session = new DebuggerSession(tabId, () => {});
    this.tabs.set(tabId, session);
    if (this.useDebugger) await session.attach();
  }

  private async read(): Promise<Snapshot | null> {
    await currentRules();
    const reading = observeTab(this.tabId, [], this.tabs.get(this.tabId)?.cdp ?? null).catch(() => null);
    return (await within(READ_MS, reading)) ?? null;
  }

  /** Listens in frames that are new, such as an editor's, and lets the frames learn their listeners. */
  private async refresh(): Promise<void> {
    if (!this.isWatching) return;
    await within(
      READ_MS,
      callAllFrames(this.tabId, "startRecording", this.name).catch(() => []),
    );
    const page = (await this.read())?.page;
    if (!page) return;
    // A message that came and went is reported once, and may be what proves that the task worked.
    const notices = page.notices?.length || page.url !== this.page?.url ? page.notices : this.page.notices;
    this.page = { ...page, notices };
  }

  private readonly onCommitted = (event: Committed): void => {
    const { tabId, frameId, url, transitionType, transitionQualifiers } = event;
    if (!this.covers(tabId)) return;
    callFrame({ tabId, frameId }, "startRecording", this.name).catch(() => {});
    const typed = transitionQualifiers.includes("from_address_bar") || /typed|bookmark/.test(transitionType);
    const kind = transitionQualifiers.includes("forward_back") ? "back" : typed ? "open" : null;
    const [page, at] = [this.page, Date.now()];
    if (frameId !== 0 || !kind || !page || !originOf(url)) return;
    this.enqueue(async () => {
      if (ruleFor(await currentRules(), originOf(url) ?? "") === "block") return;
      this.add({ kind, at, page, value: kind === "open" ? redactUrl(url) : "" });
    });
  };

  private readonly onLoaded = ({ tabId }: { tabId: number }): void => {
    if (this.covers(tabId) && tabId === this.tabId) void this.refresh();
  };

  private readonly onOpened = ({ sourceTabId, tabId }: { sourceTabId: number; tabId: number }): void => {
    if (!this.covers(sourceTabId)) return;
    this.tabId = tabId;
    void this.follow(tabId);
  };

  private readonly onRequest = ({
    tabId,
    method,
    type,
    timeStamp,
  }: chrome.webRequest.WebRequestDetails): void => {
    if (this.covers(tabId) && type !== "ping" && !/^(GET|HEAD|OPTIONS)$/.test(method))
      this.writes.push(timeStamp);
  };

  private readonly onClosed = (tabId: number): void => {
    void this.tabs.get(tabId)?.close();
    if (!this.tabs.delete(tabId)) return;
    const left = [...this.tabs.keys()].at(-1);
    if (left === undefined) void this.end();
    else if (tabId === this.tabId) this.tabId = left;
  };

  private async conclude(): Promise<Gesture[]> {
    Recording.watching.delete(this);
    chrome.webNavigation.onCommitted.removeListener(this.onCommitted);
    chrome.webNavigation.onCompleted.removeListener(this.onLoaded);
    chrome.webNavigation.onCreatedNavigationTarget.removeListener(this.onOpened);
    chrome.webRequest.onSendHeaders.removeListener(this.onRequest);
    chrome.tabs.onRemoved.removeListener(this.onClosed);
    const current = this.tabId;
    for (const tabId of this.tabs.keys()) {
      const frames = await within(
        READ_MS,
        callAllFrames(tabId, "stopRecording").catch(() => []),
      );
      for (const { result, frameId } of frames ?? []) if (result) this.hear(result, tabId, frameId);
    }
    this.tabId = current;
    await this.queue;
    const now = (await this.read())?.page;
    await Promise.all([...this.tabs.values()].map((session) => session.close()));
    this.onChange(this.gestures.length, false);
    // A frame in another process may report its edit after the click that ended it.
    this.gestures.sort((one, other) => one.at - other.at);
    const last = this.page ?? this.gestures.at(-1)?.page;
    const page =
      now && !now.notices?.length && now.url === last?.url
        ? { ...now, notices: last.notices }
        : (now ?? last);
    const gestures = this.gestures.map(({ at, ...gesture }, number): Gesture => {
      const until = Math.min(this.gestures[number + 1]?.at ?? Number.POSITIVE_INFINITY, at + EFFECT_MS);
      return { ...gesture, wrote: this.writes.some((time) => time >= at && time < until) };
    });
    return page ? [...gestures, { kind: "end", page }] : [];
  }
}

/** A frame's own table, with its controls set in a reading of the whole tab that has them. */
function inContext(own: Page, readings: (Page | null | undefined)[], node: string): Page {
  const whole = readings.find((page) => page?.elements?.some((element) => element.node === node));
  if (!whole) return { ...own, url: readings.find(Boolean)?.url ?? own.url };
  const states = new Map(own.elements?.map((element) => [element.node, element]));
  const elements = whole.elements?.map((element) => {
    const now = states.get(element.node);
    if (!now) return element;
    const { value, checked, options, filled, expanded, secret } = now;
    return { ...element, value, checked, options, filled, expanded, secret };
  });
  return { ...whole, elements };
}
