/** Ties an approval to what its card showed: the record, the ticked rows, the form's values and the address. */

import type { BoundStep, Stakes } from "../../shared/binding";
import { OPERATIONS } from "../../shared/operations.gen";
import type { Action, ActResult } from "../../shared/protocol.gen";
import { callFrame, FrameGone } from "../frames";
import type { Reading, Run } from "../run/run";
import { abortable, sleep } from "../waiting";
import type { Cover } from "./cover";
import { CHANGED } from "./endings";
import { elementAt, openersOf } from "./requests";

/** Long enough for a counter that ticks each second to show itself. */
const COUNTER_PATIENCE_MS = 2500;
const POLL_MS = 250;

/** Why the run's last card went stale, until the next card has said so. */
const lapses = new WeakMap<Run, string>();
/** For each row of a list card, by its text in the table, the digests of its whole text. */
const listedRows = new WeakMap<Cover, Map<string, string[]>>();

function stepOf({ snapshot }: Reading, action: Action): (BoundStep & { documentId: string }) | null {
  const { page, targets } = snapshot;
  // A key with no element falls on the one that has the focus.
  const focused = action.operation === "press" ? page.elements?.find((each) => each.focused) : undefined;
  const element = elementAt(page, action.index) ?? focused;
  const target = element && targets.get(element.index);
  if (!element || !target) return null;
  const opener = openersOf(page, element)[0]?.node ?? null;
  return { node: target.node, opener, action, documentId: target.documentId };
}

/** Going back leaves whatever the page holds. */
const touches = ({ operation }: Action): boolean =>
  OPERATIONS[operation].risk !== "looks" || operation === "back";

/** After a stale card, the next step that touches something gets a card whatever was granted. This says why. */
export function lapseBefore(run: Run, actions: Action[]): string | undefined {
  const detail = actions.some(touches) ? lapses.get(run) : undefined;
  return detail && `The last approval lapsed. ${detail}`;
}

export class Binding {
  private constructor(
    private readonly run: Run,
    private readonly reading: Reading,
    private readonly actions: Action[],
    private readonly documents: string[],
    /** One for each action. */
    readonly stakes: (Stakes | null)[],
  ) {}

  /** Null if the page has gone meanwhile. */
  static async of(
    run: Run,
    reading: Reading,
    actions: Action[],
    isHarmless = false,
  ): Promise<Binding | null> {
    const touching = actions.filter(touches);
    // Its card names no record, and a dashboard never stands still.
    const opensSiteMenu = ({ operation, index }: Action) => {
      const element = elementAt(reading.snapshot.page, index);
      return isHarmless && operation === "click" && element?.expanded === false && element.row == null;
    };
    const steps = touching.flatMap((action) => (!opensSiteMenu(action) && stepOf(reading, action)) || []);
    const documents = touching.length
      ? [...new Set([reading.documentId, ...steps.map((step) => step.documentId)])]
      : [];
    const found = new Map<Action, Stakes | null>();
    const bindIn = async (documentId: string) => {
      const own = steps.filter((step) => step.documentId === documentId);
      const stakes = await callFrame({ tabId: reading.tabId, documentId }, "bind", own);
      for (const [at, { action }] of own.entries()) found.set(action, stakes[at] ?? null);
    };
    try {
      await abortable(Promise.all(documents.map(bindIn)), run.signal);
    } catch (error) {
      if (error instanceof FrameGone) return null;
      throw error;
    }
    return new Binding(
      run,
      reading,
      actions,
      documents,
      actions.map((action) => found.get(action) ?? null),
    );
  }

  /** Null while all is as it was, and otherwise what to tell the host. `shown` says that it had a card. */
  async check(shown: boolean): Promise<ActResult | null> {
    const stale = await this.change();
    if (shown && stale && stale !== CHANGED) lapses.set(this.run, stale.detail ?? "");
    else if (shown && this.documents.length) lapses.delete(this.run);
    return stale;
  }

  private async change(): Promise<ActResult | null> {
    const { tabId } = this.reading;
    const deadline = performance.now() + COUNTER_PATIENCE_MS;
    // A call into a page that shows a dialog would hang.
    while (this.run.driver.dialog === null) {
      const asked = this.documents.map((documentId) => callFrame({ tabId, documentId }, "changeSinceBound"));
      const changes = await abortable(Promise.all(asked), this.run.signal).catch((error) => {
        if (error instanceof FrameGone) return null;
        throw error;
      });
      if (!changes) break;
      const change = changes.find((each) => each !== null);
      if (!change) return null;
      if (!change.mayTick || performance.now() > deadline) return { verdict: "stale", detail: change.detail };
      await sleep(POLL_MS);
    }
    return CHANGED;
  }

  private get rows(): [text: string, digest: string][] {
    const { page } = this.reading.snapshot;
    return this.actions.flatMap(({ index }, at) => {
      const text = page.rows?.find(({ id }) => id === elementAt(page, index)?.row)?.text;
      const digest = this.stakes[at]?.digest;
      // The cover itself compares what the table has of a row.
      return text?.endsWith("…") && digest ? [[text, digest]] : [];
    });
  }

  /** These are the rows that the cover's card listed. */
  listOn(cover: Cover): void {
    const listed = new Map<string, string[]>();
    for (const [text, digest] of this.rows) listed.set(text, [...(listed.get(text) ?? []), digest]);
    listedRows.set(cover, listed);
  }

  /** A cover judges by the table, which has only the start of a long row and may leave ticked rows out. */
  fits(cover: Cover): boolean {
    const listed = listedRows.get(cover);
    if (!listed) return true;
    const { elements = [] } = this.reading.snapshot.page;
    const ticked = new Set(
      elements.filter((each) => each.checked || each.selected).flatMap(({ row }) => row ?? []),
    );
    return (
      this.rows.every(([text, digest]) => listed.get(text)?.includes(digest) ?? true) &&
      this.stakes.every(
        (stakes) =>
          (stakes?.selection.length ?? 0) + (stakes?.unseen ?? 0) <= ticked.size ||
          elements.some((each) => each.state === "behind_modal"),
      )
    );
  }
}
