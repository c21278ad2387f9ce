/** Puts a card to the user: in the page where it can be seen there, and otherwise in a window. */

import type { CardAnswer, CardView, Pointed } from "../../shared/card";
import type { Element } from "../../shared/protocol.gen";
import type { Reading } from "../run/run";
import { bringForward, isShowing } from "../run/tabs";
import { holdOf } from "../writes/hold";
import { unseenReading } from "./goal-reading";
import { openersOf } from "./requests";
import { type Card, leavesPageToUser, type Spot, Surface } from "./surface";

export type Outcome =
  CardAnswer | { choice: "silence" | "navigated" | "withdrawn" } | ({ choice: "pointed" } & Pointed);

export const ANSWER_MS = 120_000;
export const HAND_OVER_MS = 600_000;

const prompts = new Set<Prompt>();

/** Brings forward the card that waits in a tab, or else the tab. */
export async function showWaitingCard(tabId: number): Promise<void> {
  const waiting = [...prompts].find((prompt) => prompt.card.tabId === tabId);
  await (waiting ? waiting.bringForward() : bringForward(tabId));
}

const tabsInUse = new Set<number>();

/** Our own input is trusted input. While it is sent to a tab, any card about that tab is in a window. */
export async function clearOfCards<T>(tabId: number, sendInput: () => Promise<T>): Promise<T> {
  tabsInUse.add(tabId);
  try {
    await Promise.all([...prompts].filter(({ card }) => card.tabId === tabId).map((each) => each.place()));
    return await sendInput();
  } finally {
    tabsInUse.delete(tabId);
  }
}

/** Where to highlight an element. One that is tucked away is shown by what opens it. */
export function spotOf({ snapshot }: Reading, element: Element, number: number | null): Spot[] {
  const shown = openersOf(snapshot.page, element)[0] ?? element;
  const target = snapshot.targets.get(shown.index);
  if (!target) return [];
  const [left = 0, top = 0, width = 0, height = 0] = shown.box ?? [];
  const { node, frameId, documentId } = target;
  const box = shown.box ? { left, top, width, height } : null;
  return [{ node, frameId, documentId, number, box, area: (!node && box) || undefined }];
}

function isOffered(view: CardView, answer: CardAnswer): boolean {
  switch (answer.choice) {
    case "deny":
      return true;
    case "approve":
      return view.kind === "approve" || view.kind === "list";
    case "approve_run":
      return view.kind === "approve" && view.offerRun;
    case "correct":
    case "show":
      return view.kind === "approve" && view.offerCorrection === true;
    case "pick":
      return view.kind === "choose" && view.lines[answer.position] !== undefined;
    case "value":
      return view.kind === "value" || view.kind === "draft";
    case "continue":
      return view.kind === "hand_over" || view.kind === "show";
  }
}

class Prompt {
  private surface: Surface | null = null;
  private pageIsUnsafe: boolean;
  private ended = false;
  /** Moves between page and window happen one after the other. */
  private moving: Promise<void> = Promise.resolve();

  constructor(
    readonly card: Card,
    private readonly settle: (outcome: Outcome) => void,
  ) {
    this.pageIsUnsafe = card.documentId === null;
  }

  readonly place = (): Promise<void> => {
    this.moving = this.moving.then(() => this.move()).catch(() => this.settle({ choice: "navigated" }));
    return this.moving;
  };

  readonly onCommitted = ({ tabId, frameId }: { tabId: number; frameId: number }): void => {
    const concerned = frameId === 0 || this.card.spots.some((spot) => spot.frameId === frameId);
    if (tabId === this.card.tabId && concerned) this.settle({ choice: "navigated" });
  };

  async bringForward(): Promise<void> {
    await this.surface?.bringForward();
  }

  async close(): Promise<void> {
    this.ended = true;
    await this.surface?.close();
  }

  private async move(): Promise<void> {
    const { tabId, documentId } = this.card;
    const [showing, frame] = await Promise.all([
      isShowing(tabId),
      chrome.webNavigation.getFrame({ tabId, frameId: 0 }),
    ]);
    if (documentId && frame?.documentId !== documentId) return this.settle({ choice: "navigated" });
    this.pageIsUnsafe ||= tabsInUse.has(tabId);
    const kind = showing && !this.pageIsUnsafe ? "page" : "window";
    if (this.surface?.kind === kind) return;
    await this.surface?.close();
    if (this.ended) return;
    this.surface = new Surface(kind, this.card, {
      answer: (answer) => isOffered(this.card.view, answer) && this.settle(answer),
      pointed: (pointed) => this.settle({ choice: "pointed", ...pointed }),
      lost: () => {
        if (kind === "window") return this.settle({ choice: "deny" });
        this.pageIsUnsafe = true;
        void this.place();
      },
    });
    const { focused } = await chrome.windows.get((await chrome.tabs.get(tabId)).windowId);
    if (!this.ended) await this.surface.open(showing && focused && !leavesPageToUser(this.card.view));
  }
}

/**
 * The card is gone from the page by the time this resolves. Silence is never a yes.
 * `signal` withdraws the card. Where that is not the run's own signal, `runSignal` is.
 */
export async function prompt(
  card: Card,
  timeoutMs: number,
  signal: AbortSignal,
  runSignal = signal,
): Promise<Outcome> {
  let settle: (outcome: Outcome) => void = () => {};
  const outcome = new Promise<Outcome>((resolve) => {
    settle = resolve;
  });
  // Chrome detaches the debugger from a page that shows a card, which would drop a write that it holds.
  if (card.documentId) await holdOf(signal).answered();
  if (signal.aborted) return { choice: "withdrawn" };
  const reading = card.view.reading ? undefined : unseenReading(runSignal);
  const current = new Prompt({ ...card, view: { ...card.view, reading: reading?.lines } }, settle);
  const withdraw = () => settle({ choice: "withdrawn" });
  const timer = setTimeout(() => settle({ choice: "silence" }), timeoutMs);
  prompts.add(current);
  signal.addEventListener("abort", withdraw);
  chrome.webNavigation.onCommitted.addListener(current.onCommitted);
  chrome.tabs.onActivated.addListener(current.place);
  void current.place();
  try {
    const ending = await outcome;
    // A card that went by itself may not have been read.
    if (reading) reading.seen = !["navigated", "withdrawn"].includes(ending.choice);
    return ending;
  } finally {
    clearTimeout(timer);
    prompts.delete(current);
    signal.removeEventListener("abort", withdraw);
    chrome.webNavigation.onCommitted.removeListener(current.onCommitted);
    chrome.tabs.onActivated.removeListener(current.place);
    await current.close();
  }
}
