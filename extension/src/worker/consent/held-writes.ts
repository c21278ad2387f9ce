/** The card for a write that a step taken for harmless set off. */

import type { Line } from "../../shared/card";
import type { Action, ActResult } from "../../shared/protocol.gen";
import { MASK, redactText, redactUrl } from "../../shared/redact";
import { originOf, siteName } from "../../shared/sites";
import { fieldsOf, isPlainPost, methodOf } from "../../shared/write-rule";
import { type GateCommand, OPAQUE_BODY, type Outgoing } from "../../shared/writes";
import { FINISHED, Refusal } from "../refusal";
import type { Reading, Run } from "../run/run";
import { abortable, within } from "../waiting";
import { type HarmlessStep, holdOf, type WriteHold } from "../writes/hold";
import { tellGate } from "../writes/page-gate";
import { UNANSWERED } from "./endings";
import { ANSWER_MS, type Outcome, prompt } from "./prompt";
import { onlyReads } from "./read-only";
import { asText, describe, plain, sentence, valued } from "./wording";

const WARNING = "This step looked harmless, but it may change something. Nothing has been sent yet.";
const GATE_MS = 1500;
const SHOWN_LENGTH = 200;
const PLUMBING = /csrf|xsrf|token|nonce|^_method$/i;
const DEEDS: Record<string, string> = {
  DELETE: "delete something on",
  PUT: "save something on",
  PATCH: "save something on",
  GET: "give a command to",
  SOCKET: "send a message to",
};

/** What it carries, without the fields that only prove who sent it. */
function contentOf({ body }: Outgoing): string {
  if (body === OPAQUE_BODY) return "data that can't be shown";
  const fields = Object.entries(fieldsOf(body));
  const shown = fields
    .filter(([name]) => !PLUMBING.test(name))
    .map(
      ([name, value]) =>
        `${name}: ${/pass|pwd|secret/i.test(name) ? MASK : typeof value === "string" ? value : JSON.stringify(value)}`,
    );
  return plain(redactText(fields.length ? shown.join(", ") : body, null), SHOWN_LENGTH);
}

function lineFor(step: Line, request: Outgoing): Line {
  const url = new URL(redactUrl(request.url.replace(/^ws/, "http")));
  const [method, content] = [methodOf(request), contentOf(request)];
  const address = valued(plain(url.pathname + url.search, SHOWN_LENGTH));
  const deed = `${DEEDS[method] ?? "send something to"} ${siteName(url.origin)}`;
  return {
    phrases: sentence`Let the page ${deed}, at ${address}`,
    context: `Set off by: ${asText([step])}.${content && ` It sends ${content}`}`,
  };
}

/** By run: how to answer the host, once a write's card has ended the run. */
const endings = new WeakMap<Run, ActResult>();

export interface StepToWatch {
  /** Names it on the card. */
  line: Line;
  /** The top document, and that of the frame in which it is taken. */
  documentIds: string[];
  /** For a step that is repeated: an address that the user has approved once is kept here, and passes from then on. */
  approved?: Set<string>;
  /** It works a list's pager, which may have to post for its rows. */
  turnsPage?: boolean;
  /** Hears of each write that a read-only run refuses. */
  onRefused(refusal: ActResult): void;
}

class WatchedStep implements HarmlessStep {
  readonly id = crypto.randomUUID();
  readonly tabId: number;

  constructor(
    private readonly run: Run,
    private readonly step: StepToWatch,
  ) {
    this.tabId = run.tabId;
  }

  /** A frame that is behind a dialog answers only once the user has, and is not waited for. */
  async tell(command: GateCommand): Promise<void> {
    const told = this.step.documentIds.map((documentId) =>
      tellGate({ tabId: this.tabId, documentId }, command),
    );
    await within(GATE_MS, Promise.all(told));
  }

  async ask(request: Outgoing, gone: AbortSignal): Promise<boolean> {
    const { run } = this;
    const address = `${methodOf(request)} ${request.url.split("?")[0]}`;
    if (this.step.approved?.has(address)) return true;
    if (run.readOnly && !(this.step.turnsPage && isPlainPost(request))) {
      // The page may try again.
      await this.tell({ verb: "shut" });
      const path = plain(new URL(redactUrl(request.url.replace(/^ws/, "http"))).pathname, SHOWN_LENGTH);
      this.step.onRefused(onlyReads(`to let the page write to ${path} (${asText([this.step.line])})`));
      return false;
    }
    // A timer's write still gets its card after the run has finished, but not after it was cut off.
    const cutOff = new AbortController();
    const onEnd = () => run.signal.aborted && run.signal.reason !== FINISHED && cutOff.abort();
    run.signal.addEventListener("abort", onEnd);
    onEnd();
    void this.tell({ verb: "shut" });
    const signal = AbortSignal.any([cutOff.signal, gone]);
    const { phase, current } = run.view;
    if (!signal.aborted) run.show("waiting", `${asText([this.step.line])} would send something`);
    const choice = await this.show(request, signal).finally(() =>
      run.signal.removeEventListener("abort", onEnd),
    );
    if (choice === "approve") {
      this.step.approved?.add(address);
      run.show(phase, current);
      await this.tell({ verb: "unshut" });
      return true;
    }
    if (!run.signal.aborted) {
      const ending: ActResult =
        choice === "deny" ? { verdict: "denied" } : choice === "silence" ? UNANSWERED : LOST;
      endings.set(run, ending);
      void run.halt(
        new Refusal(
          choice === "deny" ? "denied" : "stopped",
          "The card was not approved, which ends the run.",
        ),
      );
    }
    return false;
  }

  private async show(request: Outgoing, signal: AbortSignal): Promise<Outcome["choice"]> {
    const { run } = this;
    const tabId = run.signal.aborted ? this.tabId : run.tabId;
    const lines = [lineFor(this.step.line, request)];
    for (;;) {
      const frame = await chrome.webNavigation.getFrame({ tabId, frameId: 0 });
      const where = { goal: run.goal, site: originOf(frame?.url ?? "") ?? "", frames: [] };
      const view = { kind: "approve" as const, lines, warning: WARNING, offerRun: false, ...where };
      // In a window, since a card in the page would detach the debugger that holds the request.
      const card = { tabId, documentId: null, view, spots: [] };
      const { choice } = await prompt(card, ANSWER_MS, signal, run.signal);
      // A beacon outlives the page that sent it.
      if (choice !== "navigated" || !frame) return choice;
    }
  }
}

const LOST: ActResult = {
  verdict: "refused",
  detail:
    "The step would have sent something, and Chrome let go of the tab before you answered. It was not sent.",
};

const gated = new WeakMap<Run, Map<string, WatchedStep>>();

function leaveWithRun(run: Run, documents: string, step: WatchedStep): void {
  const steps = gated.get(run) ?? new Map<string, WatchedStep>();
  if (!steps.size) {
    run.signal.addEventListener("abort", () => {
      for (const each of steps.values()) void each.tell({ verb: "leave" });
    });
  }
  gated.set(run, steps.set(documents, step));
}

/** Does `work`, and holds each write that it sets off until its card is answered. With null, none is held. */
export async function holdingWrites<T>(
  run: Run,
  harmless: StepToWatch | null,
  work: () => Promise<T>,
): Promise<T> {
  const hold = holdOf(run.signal);
  const step = harmless && new WatchedStep(run, harmless);
  await hold.begin(step);
  try {
    run.signal.throwIfAborted();
    if (step) {
      leaveWithRun(run, String(harmless.documentIds), step);
      await abortable(step.tell({ verb: "open", step: step.id, alone: !run.driver.cdp }), run.signal);
    }
    const result = await work();
    await hold.pause;
    return result;
  } finally {
    void step?.tell({ verb: "close" });
    hold.end(() => !run.signal.aborted && run.driver.dialog !== null);
  }
}

/** Takes the steps of one request from the host, and tells it of any card that their writes got. */
export class WriteWatch {
  private readonly hold: WriteHold;
  private readonly before: { waitedMs: number; approvals: number };
  private refusal: ActResult | undefined;

  constructor(
    private readonly run: Run,
    private readonly reading: Reading,
    private readonly harmless: boolean,
  ) {
    this.hold = holdOf(run.signal);
    this.before = { waitedMs: this.hold.waitedMs, approvals: this.hold.approvals };
  }

  during<T>(action: Action, perform: () => Promise<T>): Promise<T> {
    // Waiting sends no input, so what the page does meanwhile still follows from the step before.
    if (action.operation === "wait") return perform();
    const { snapshot, documentId } = this.reading;
    const documentIds = [
      ...new Set([documentId, snapshot.targets.get(action.index ?? 0)?.documentId ?? documentId]),
    ];
    const onRefused = (refusal: ActResult) => {
      this.refusal ??= refusal;
    };
    const step = { line: describe(snapshot.page, action), documentIds, onRefused };
    return holdingWrites(this.run, this.harmless ? step : null, perform);
  }

  report(result: ActResult): ActResult {
    const ending = endings.get(this.run) ?? this.refusal;
    const consequential = !this.harmless || !!ending || this.hold.approvals > this.before.approvals;
    const waited_ms = Math.round((result.waited_ms ?? 0) + this.hold.waitedMs - this.before.waitedMs);
    return { ...(ending ?? result), consequential, waited_ms };
  }
}
