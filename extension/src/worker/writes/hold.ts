/**
 * Decides, for one run, which requests must wait for a card.
 *
 * A write is put down to a harmless step while that step is under way and for a short time after, or at any
 * time if one of the step's timers sent it. A step whose card gave a warning may write freely.
 */

import { habitOf, isWrite } from "../../shared/write-rule";
import { LATE_MS, type Outgoing } from "../../shared/writes";

/** After this, the page's own clocks and the user are likelier senders than the step. */
const AFTERMATH_MS = 5000;
const MAX_HABITS = 200;
/** The writes of one gesture come together. The same one again after this long is on a clock. */
const POLL_GAP_MS = 100;

export interface HarmlessStep {
  readonly id: string;
  readonly tabId: number;
  /** Shows the card for a write. `gone` aborts if the request can no longer be sent. */
  ask(request: Outgoing, gone: AbortSignal): Promise<boolean>;
}

export interface ReadOnlyTab {
  refused: number;
  /** One for each renewal of its login, which resolves once the site has answered. */
  renewals: Promise<void>[];
}

const holds = new WeakMap<AbortSignal, WriteHold>();
const recentSteps = new Map<string, { step: HarmlessStep; hold: WriteHold }>();

/** The hold of the run that this signal ends. It goes with the run from tab to tab. */
export function holdOf(signal: AbortSignal): WriteHold {
  const hold = holds.get(signal) ?? new WriteHold();
  holds.set(signal, hold);
  return hold;
}

export const recentStep = (id: string) => recentSteps.get(id);

export class WriteHold {
  /** How long cards have kept steps waiting. */
  waitedMs = 0;
  /** How many writes have been approved. */
  approvals = 0;
  /** For a tab that is only read: its writes are never sent, and get no card. */
  readOnly: ReadOnlyTab | null = null;
  /** While a card keeps a step waiting: resolves when the step may go on. */
  pause: Promise<void> | null = null;
  private watched: HarmlessStep | null = null;
  private acting = false;
  private aftermath: number | undefined;
  private cards: Promise<unknown> = Promise.resolve();
  /** Writes that the page has made while nothing was being done to it. */
  private readonly habits = new Set<string>();
  /** By habit: when the first of its kind was held, and whether another came while its card waited. */
  private readonly waiting = new Map<string, { since: number; recurs: boolean }>();
  /** Approved at the page's gate, and still to pass the debugger. */
  private readonly passes = new Set<string>();

  /** `step` is null for one whose card gave a warning. */
  async begin(step: HarmlessStep | null): Promise<void> {
    const start = performance.now();
    await this.answered();
    this.waitedMs += performance.now() - start;
    clearTimeout(this.aftermath);
    this.acting = true;
    this.watched = step;
    if (step) recentSteps.set(step.id, { step, hold: this });
  }

  /** `isUnfinished` tells whether a dialog of the page's still holds the step up. */
  end(isUnfinished: () => boolean): void {
    this.acting = false;
    const step = this.watched;
    if (step) setTimeout(() => recentSteps.delete(step.id), 2 * LATE_MS);
    const linger = () => {
      const unfinished = isUnfinished();
      this.aftermath = self.setTimeout(
        () => (unfinished || isUnfinished() ? linger() : this.rest()),
        AFTERMATH_MS,
      );
    };
    linger();
  }

  /** From now on, what the page sends is its own doing or the user's. */
  rest(): void {
    clearTimeout(this.aftermath);
    this.aftermath = undefined;
    this.watched = null;
  }

  /** Resolves when no card for a write is waiting. */
  async answered(): Promise<void> {
    for (let seen: unknown; seen !== this.cards; await seen) seen = this.cards;
  }

  /** The step for which a request that the debugger paused must be held, if any. */
  culprit(request: Outgoing): HarmlessStep | null {
    if (this.passes.delete(`${request.method} ${request.url}`) || !isWrite(request)) return null;
    return this.isHabit(request) ? null : this.watched;
  }

  /** Hears of each write of the tab's, also while the debugger is detached. */
  notice(request: Outgoing): void {
    const unprompted = !this.acting && this.aftermath === undefined && !request.navigates;
    if (unprompted && this.habits.size < MAX_HABITS) this.habits.add(habitOf(request));
  }

  isHabit(request: Outgoing): boolean {
    return this.habits.has(habitOf(request));
  }

  letPass({ method, url }: Outgoing): void {
    this.passes.add(`${method} ${url}`);
  }

  /** One card at a time. The step under way stands still until `carryOut` has dealt with the request. */
  submit(
    step: HarmlessStep,
    request: Outgoing,
    gone: AbortSignal,
    carryOut: (allowed: boolean) => Promise<void> | void,
  ): void {
    const habit = habitOf(request);
    const kind = this.waiting.get(habit) ?? { since: performance.now(), recurs: false };
    kind.recurs ||= performance.now() - kind.since > POLL_GAP_MS;
    this.waiting.set(habit, kind);
    const decide = async () => {
      if (gone.aborted) return false;
      if (this.habits.has(habit)) return true;
      const allowed = await step.ask(request, gone).catch(() => false);
      this.waiting.delete(habit);
      if (allowed) this.approvals++;
      // A poll that was first seen during a step is asked about once.
      if (allowed && kind.recurs) this.habits.add(habit);
      return allowed;
    };
    this.cards = this.cards
      .then(decide)
      .then(carryOut)
      .catch(() => {});
    if (!this.acting || this.pause) return;
    const start = performance.now();
    this.pause = this.answered().then(() => {
      this.pause = null;
      this.waitedMs += performance.now() - start;
    });
  }
}
