/** One list that a run goes through: makes each move with consent, and waits for the rows that it brings. */

import { keyOf, type Likeness, type Look, type Move } from "../../shared/lists";
import type { ListTurn, OpenList } from "../../shared/protocol.gen";
import { originOf } from "../../shared/sites";
import { type HeldTab, Interrupted } from "../act/tab";
import { holdingWrites } from "../consent/held-writes";
import { asText } from "../consent/wording";
import { callAllFrames, callFrame, FrameGone, type FrameResult } from "../frames";
import { FINISHED } from "../refusal";
import type { Run } from "../run/run";
import { admit, currentRules } from "../run/tabs";
import { sleep } from "../waiting";
import { lineFor, WalkConsent, withoutSuspects } from "./consent";
import { LOGGED_OUT, Loads } from "./loads";

/** A page that takes longer than this counts as failed. */
const PAGE_MS = 30_000;
/** A move has come to nothing once the page has been idle this long. Debounced loads are seen as timers. */
const IDLE_MS = 400;
const VIRTUAL_IDLE_MS = 120;
/** A feed may look at its scroll position on a clock of its own, so its end is waited for longer. */
const FEED_IDLE_MS = 1000;
/** Rows that may be half drawn are taken once the page has been idle this long, or busy for the longer time. */
const CALM_MS = 60;
const UNSTEADY_MS = 3000;
const POLL_MS = 40;
const ATTEMPTS = 3;

type Seen = Look & { documentId: string; url: string };

/** By run, and by origin and columns: a list that is walked again needs no second card. */
const consents = new WeakMap<Run, Map<string, WalkConsent>>();

export function consentFor(run: Run, origins: string[], { view }: Look): WalkConsent {
  const known = consents.get(run) ?? new Map<string, WalkConsent>();
  const key = JSON.stringify([origins, view?.sheet.columns, view?.sheet.marks]);
  const consent = known.get(key) ?? new WalkConsent(run, [...new Set(origins)]);
  consents.set(run, known.set(key, consent));
  return consent;
}

const goesToAnEnd = (move: Move): boolean => move === "up" || move === "down";

/** Whether the rows are as many as the pager leads one to expect, so that no more need be waited for. */
function looksWhole(now: Look, before: Look, move: Move): boolean {
  const [pager, earlier] = [now.view?.pager ?? {}, before.view?.pager ?? {}];
  if (!now.isSteady) return false;
  if (move === "down" || move === "scroll") return !!now.view?.sheet.partial;
  if (move === "up") return false;
  if (move === "more") return "more" in now.offers;
  // A virtual list scrolls its old rows to the top while it waits for the next page's.
  if (now.view?.sheet.partial) return false;
  const place = ({ page, first, last }: typeof pager) => String([page, first, last]);
  if ((earlier.page || earlier.first) && place(pager) === place(earlier)) return false;
  const isFull = pager.first ? now.count > (pager.last ?? 0) - pager.first : now.count >= before.count;
  const goesOn = "next" in now.offers || `page ${(pager.page ?? 0) + 1}` in now.offers;
  return (
    isFull &&
    (goesOn || (!!pager.first && pager.last === pager.total) || (!!pager.pages && pager.page === pager.pages))
  );
}

export const likenessOf = ({ like, node }: OpenList): Likeness => ({
  sheet: like ?? null,
  node: String(node || like?.nodes?.[0] || ""),
  place: "",
  hasTurned: false,
});

/** The look of the frame that shows the list. */
export async function findList(tabId: number, like: Likeness): Promise<FrameResult<Look> | undefined> {
  const frames = await callAllFrames(tabId, "lookAtList", like, {
    patienceMs: 0,
    onlyNew: false,
    afresh: true,
  });
  const merit = ({ view, holdsNode, count }: Look) => (view ? 1 + count + (holdsNode ? 1e9 : 0) : 0);
  const [best, ...others] = frames.sort((a, b) => merit(b.result) - merit(a.result));
  for (const { frameId } of others) callFrame({ tabId, frameId }, "leaveList", []).catch(() => {});
  return best;
}

export class ListWalk {
  private readonly addresses: string[] = [];
  /** The list has grown on a scroll to its end. Until then, such a scroll is only a look. */
  private isFeed = false;
  /** Its pages have addresses of their own. */
  private followsLinks = false;
  private isTurning = false;
  private readonly left = new AbortController();

  private constructor(
    private readonly run: Run,
    private readonly frameId: number,
    private readonly like: Likeness,
    private readonly origin: string,
    private readonly consent: WalkConsent,
    private readonly scrolledTo: number[],
    private last: Seen | null,
  ) {
    run.signal.addEventListener("abort", () => this.abandon().catch(() => {}), { signal: this.left.signal });
  }

  static async open(run: Run, call: OpenList): Promise<[ListWalk | null, ListTurn]> {
    const { tabId, driver } = run;
    await driver.ready();
    const top = await driver.held.topFrame();
    if (!top || driver.dialog !== null) return [null, { failure: "the page shows a dialog" }];
    const origin = admit(top.url, await currentRules());
    const like = likenessOf(call);
    const best = await driver.held.ask(() => findList(tabId, like));
    if (!best?.result.view) return [null, {}];
    const { frameId, documentId, result: look } = best;
    const frame = await chrome.webNavigation.getFrame({ tabId, frameId });
    const scrolledTo = await callFrame({ tabId, documentId }, "listScroll");
    const consent = consentFor(run, [origin, originOf(look.origin) ?? "null"], look);
    like.sheet = { ...best.result.view.sheet, rows: [], nodes: [], details: [] };
    like.place = look.place;
    run.originsRead.add(look.origin);
    const seen = { ...withoutSuspects(look), documentId, url: frame?.url ?? "" };
    const walk = new ListWalk(run, frameId, like, look.origin, consent, scrolledTo, seen);
    return [walk, walk.told({})];
  }

  async turn(move: Move, number: number): Promise<ListTurn> {
    try {
      for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
        if (attempt || move === "look")
          this.last = await this.look(0, move !== "look" && move === "more", true);
        const turn = move === "look" ? {} : await this.attempt(move, number);
        if (turn) return this.told(turn);
      }
      return this.told({ failure: "its pager keeps changing" });
    } catch (error) {
      if (!(error instanceof Interrupted)) throw error;
      this.run.signal.throwIfAborted();
      this.last = null;
      return { failure: "the page opened a dialog" };
    }
  }

  /** After Stop or Deny nothing is pressed, so only the address and the scroll position are put back. */
  private async abandon(): Promise<void> {
    const { run, frameId, addresses, isTurning } = this;
    // A job's last command may still be on its way.
    if (run.cover || run.signal.reason === FINISHED) return;
    const frame = { tabId: run.tabId, frameId };
    const { url = "", documentId } = (await chrome.webNavigation.getFrame(frame)) ?? {};
    const [home] = addresses;
    if (!isTurning && !addresses.includes(url)) return;
    if (home && this.followsLinks && (url !== home || isTurning)) {
      await this.reopen(home);
      for (const until = performance.now() + PAGE_MS; performance.now() < until; await sleep(POLL_MS)) {
        const now = await chrome.webNavigation.getFrame(frame);
        if (now?.url === home && now.documentId !== documentId) break;
      }
      await callFrame(frame, "lookAtList", this.like, { patienceMs: 0, onlyNew: false, afresh: true });
    }
    await callFrame(frame, "leaveList", this.scrolledTo);
  }

  /** Another walk has taken its place. */
  forget(): void {
    this.left.abort();
  }

  async close(stay: boolean): Promise<void> {
    this.forget();
    const frame = { tabId: this.run.tabId, frameId: this.frameId };
    await this.tab.ask(() => callFrame(frame, "leaveList", stay ? [] : this.scrolledTo)).catch(() => {});
  }

  cellsOf(row: string): string[] {
    const { rows = [], nodes = [] } = this.last?.view?.sheet ?? {};
    return rows[nodes.indexOf(row)] ?? [];
  }

  nodesInRow(row: string, nodes: string[]): Promise<string[] | null> {
    const frame = { tabId: this.run.tabId, frameId: this.frameId };
    return this.tab.ask(() => callFrame(frame, "nodesInRow", row, nodes)).catch(() => null);
  }

  private get tab(): HeldTab {
    return this.run.driver.held;
  }

  private told(turn: ListTurn): ListTurn {
    const { last, addresses } = this;
    if (!last?.view) return turn;
    if (!addresses.includes(last.url)) addresses.push(last.url);
    return { ...turn, view: { ...last.view, address: addresses.indexOf(last.url) } };
  }

  /** Null between two documents. A page of another site shows no list of ours, whatever it holds. */
  private async look(patienceMs: number, onlyNew: boolean, afresh = false): Promise<Seen | null> {
    const { tabId } = this.run;
    try {
      const frame = await chrome.webNavigation.getFrame({ tabId, frameId: this.frameId });
      if (!frame) return null;
      const { documentId, url } = frame;
      const look = await this.tab.ask(() =>
        callFrame({ tabId, documentId }, "lookAtList", this.like, { patienceMs, onlyNew, afresh }),
      );
      const now = look.origin === this.origin ? withoutSuspects(look) : { ...look, view: null, offers: {} };
      // A script may have changed the address while the rows were awaited.
      const after = await chrome.webNavigation.getFrame({ tabId, frameId: this.frameId });
      return { ...now, documentId, url: after?.documentId === documentId ? after.url : url };
    } catch (error) {
      if (error instanceof FrameGone) return null;
      throw error;
    }
  }

  /** Null if nothing was done because the page had changed, so that it must be read again. */
  private async attempt(move: Move, number: number): Promise<ListTurn | null> {
    const { run, last: before } = this;
    const offer = before?.offers[keyOf(before.offers, move, number)];
    const address = move === "address" ? this.addresses[number] : undefined;
    const isOffered = move === "fold" || before?.view?.pager?.moves?.includes(move);
    if (!address && !(offer || (isOffered && move !== "page" && move !== "size"))) {
      return { failure: "its pager has gone" };
    }
    const onlyLooks = move === "fold" || (goesToAnEnd(move) && !this.isFeed && !before?.view?.sheet.partial);
    const look = before ?? NO_LOOK;
    if (!onlyLooks && !(await this.consent.covers(look, move, offer))) {
      const refusal = await this.consent.ask(look, move, offer, {
        frameId: this.frameId,
        documentId: before?.documentId ?? "",
      });
      return refusal && refusal.verdict !== "stale" ? { consent: refusal } : null;
    }
    admit(this.origin, await currentRules());
    if (offer?.wiring === "post")
      this.consent.writes.add(`POST ${this.origin}${offer.destination.replace(/[?#].*/, "") || look.path}`);

    await run.driver.attach();
    const line = lineFor(move, offer);
    run.reading = null;
    run.show("acting", asText([line]));
    const loads = new Loads(run.tabId, this.frameId, this.origin);
    let wasRefused = false;
    const watched = {
      line,
      documentIds: before && offer?.wiring !== "link" ? [before.documentId] : [],
      approved: this.consent.writes,
      turnsPage: true,
      onRefused: () => {
        wasRefused = true;
      },
    };
    this.followsLinks ||= offer?.wiring === "link" && move !== "more";
    this.isTurning = true;
    const turn = await holdingWrites(run, watched, async () => {
      const isMade = await (address
        ? this.reopen(address)
        : this.press(before as Seen, move, number, offer?.wiring !== "link"));
      return isMade ? this.awaitRows(look, move, loads) : null;
    }).finally(() => {
      loads.close();
      this.isTurning = false;
    });
    this.followsLinks ||=
      !!offer && this.last?.documentId !== before?.documentId && this.last?.url !== before?.url;
    if (wasRefused && turn && !turn.moved)
      turn.failure = "its pager would change something, and this run only reads";
    if (offer && turn && (turn.failure || !this.last?.view)) this.consent.withdraw(move, offer);
    this.like.hasTurned ||= !!turn?.moved && !!offer && move !== "more";
    this.isFeed ||= !!turn?.moved && (move === "down" || (move === "up" && !before?.view?.sheet.partial));
    return (
      turn && { ...turn, label: offer?.name ?? "", loaded: this.last?.documentId !== before?.documentId }
    );
  }

  private async reopen(url: string): Promise<boolean> {
    const { tabId } = this.run;
    if (this.frameId) await callFrame({ tabId, frameId: this.frameId }, "openInFrame", url).catch(() => {});
    else await chrome.tabs.update(tabId, { url });
    return true;
  }

  private async press(
    { documentId }: Seen,
    move: Move,
    number: number,
    runsScript: boolean,
  ): Promise<boolean> {
    // The hook tells of the timers that the move sets.
    if (runsScript) await this.tab.hook(documentId);
    return this.tab
      .ask(() => callFrame({ tabId: this.run.tabId, documentId }, "moveList", move, number))
      .catch((error) => {
        // A quick navigation takes the answer with it.
        if (error instanceof FrameGone) return true;
        throw error;
      });
  }

  private async awaitRows(before: Look & Partial<Seen>, move: Move, loads: Loads): Promise<ListTurn> {
    const clock = () => performance.now() - this.tab.hold.waitedMs;
    const start = clock();
    const redraws = (move === "down" || move === "scroll") && before.view?.sheet.partial;
    const idleMs = redraws ? VIRTUAL_IDLE_MS : goesToAnEnd(move) && this.isFeed ? FEED_IDLE_MS : IDLE_MS;
    let [busyAt, changedAt, print] = [start, start, before.print];
    for (;;) {
      const now = await this.look(POLL_MS, move === "more" || move === "down");
      this.last = now;
      if (loads.hasFailedDocument) {
        this.last = now && { ...now, view: null, offers: {} };
        return { failure: loads.failure };
      }
      const isNew = !!now && now.documentId !== before.documentId;
      const isLeaving = this.tab.navigation.underWay;
      const hasRows = !!now?.view?.sheet.rows?.length;
      const moved = hasRows && now?.print !== before.print;
      if (now && now.print !== print) [changedAt, print] = [clock(), now.print];
      if (!now || isLeaving || loads.isWaiting || now.isBusy) busyAt = clock();
      if (now && hasRows && !isLeaving && (moved || isNew)) {
        const isCalm = clock() - Math.max(busyAt, changedAt) > CALM_MS;
        // What a new document goes on asking for is not its rows, if it shows a full page of them.
        const isWhole = looksWhole(now, before, move) && (isNew || !loads.isWaiting);
        if (isWhole) return { moved };
        if (
          isCalm ||
          (now.isSteady &&
            clock() - changedAt > UNSTEADY_MS &&
            (isNew || !loads.isWaiting || looksWhole(now, before, move)))
        ) {
          return { moved, failure: now.isSteady ? "" : loads.failure };
        }
      } else if (
        now &&
        clock() - Math.max(busyAt, changedAt) > Math.max(idleMs, loads.isRequested ? IDLE_MS : 0)
      ) {
        const isAway = !now.view && (now.asksForPassword || now.origin !== this.origin);
        return { failure: isAway ? LOGGED_OUT : loads.failure, fetched: loads.isRequested };
      }
      if (clock() - start > PAGE_MS) return { failure: `the site took more than ${PAGE_MS / 1000} seconds` };
      if (!now) await sleep(POLL_MS / 4);
    }
  }
}

const NO_LOOK: Look = {
  origin: "",
  path: "",
  place: "",
  view: null,
  print: "",
  count: 0,
  offers: {},
  holdsNode: false,
  isSteady: false,
  isBusy: false,
  asksForPassword: false,
};
