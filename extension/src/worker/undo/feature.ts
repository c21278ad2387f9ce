/** One card for the steps that put things back: at each address, those steps, once and in order. */

import type { Line } from "../../shared/card";
import { OPERATIONS } from "../../shared/operations.gen";
import type { Action, ActResult, CoverUndo, Page, Reversal, ReversalStep } from "../../shared/protocol.gen";
import { originOf } from "../../shared/sites";
import type { Cover } from "../consent/cover";
import { approveList } from "../consent/lists";
import { onlyReads } from "../consent/read-only";
import { elementAt } from "../consent/requests";
import { counted, describe, plain } from "../consent/wording";
import { type Feature, inRun } from "../feature";
import { Refusal } from "../refusal";
import type { Run } from "../run/run";

const MAX_STEPS = 80;
const CONTEXT_LENGTH = 140;

const fills = ({ operation, checked }: ReversalStep) =>
  OPERATIONS[operation].risk === "fills" || checked != null;

function plans(step: ReversalStep, page: Page, action: Action): boolean {
  const element = elementAt(page, action.index);
  const row = page.rows?.find(({ id }) => id === element?.row)?.text ?? "";
  const isOneOfMany =
    !!row && !!page.elements?.some((other) => other.name === element?.name && other.row !== element?.row);
  return (
    action.operation === step.operation &&
    (element?.name ?? "") === (step.name ?? "") &&
    (action.value ?? null) === (step.value ?? null) &&
    (action.checked ?? null) === (step.checked ?? null) &&
    !!action.enter === !!step.enter &&
    (step.row ? row.includes(step.row) : !isOneOfMany)
  );
}

class UndoCover implements Cover {
  readonly leadsOn = () => true;
  private begun: ReversalStep[] = [];
  private earlier: [Reversal[], ReversalStep[]];

  constructor(
    readonly origins: string[],
    private waiting: Reversal[],
  ) {
    this.earlier = [waiting, []];
  }

  spend(page: Page, [action, ...others]: Action[]): boolean {
    if (!action || others.length) return false;
    this.earlier = [this.waiting, this.begun];
    const loads =
      action.operation === "reload" && !page.posted
        ? page.url
        : action.operation === "open_url" && action.value;
    if (loads) return this.waiting.some(({ address }) => address === loads);
    // A field that holds its old value already is passed over. A button never is: it says which record is meant.
    const after = (steps: ReversalStep[]) => {
      const at = steps.findIndex((step) => plans(step, page, action));
      return at >= 0 && steps.slice(0, at).every(fills) ? steps.slice(at + 1) : null;
    };
    const next = after(this.begun)
      ? undefined
      : this.waiting.find(({ address, steps }) => address === page.url && after(steps));
    const rest = after(next?.steps ?? this.begun);
    if (!rest) return false;
    [this.begun, this.waiting] = [rest, this.waiting.filter((other) => other !== next)];
    return true;
  }

  refund(): void {
    [this.waiting, this.begun] = this.earlier;
  }
}

function lineOf({ address, steps }: Reversal): Line {
  const phrases = steps.flatMap(({ role, name, row: _, ...action }, at) => {
    const page = { table: "", url: address, elements: [{ index: 1, role, name, value: " " }] };
    const aimed = { ...action, index: name || role ? 1 : null };
    return [{ text: at ? ". " : "" }, ...describe(page, aimed).phrases];
  });
  const { pathname, search, hash } = new URL(address);
  const row = steps.find((step) => step.row)?.row;
  return {
    phrases,
    context: plain(`${row ? `Row: ${row}. ` : ""}At ${pathname}${search}${hash}`, CONTEXT_LENGTH),
  };
}

async function coverUndo(run: Run, { reversals }: CoverUndo): Promise<ActResult> {
  if (run.readOnly) return onlyReads("to undo a run");
  const origin = originOf((await chrome.tabs.get(run.tabId)).url ?? "");
  const isSound = ({ address, steps }: Reversal) =>
    originOf(address) === origin &&
    steps.length <= MAX_STEPS &&
    steps.every(({ operation }) => OPERATIONS[operation]?.target !== "page");
  if (!origin || !reversals.length || !reversals.every(isSound)) {
    throw new Refusal("bad_request", "A card for undoing needs steps, all on the site that the tab shows.");
  }
  run.cover = null;
  const asked = performance.now();
  const unapproved = await approveList(run, {
    heading: `Undo ${counted(reversals.length, "change")}`,
    lines: reversals.map(lineOf),
    terms: "Each page is loaded afresh. A value that has changed since is left as it is.",
    warning: "These steps change something, and will not ask again.",
  });
  if (!unapproved) {
    run.cover = new UndoCover([origin], reversals);
    for (const { address, steps } of reversals) {
      run.addresses.add(address);
      run.said.push(...steps.flatMap(({ value }) => value ?? []));
    }
  }
  return { verdict: "acted", ...unapproved, waited_ms: Math.round(performance.now() - asked) };
}

export const undo: Feature = { calls: { cover_undo: inRun<CoverUndo>(coverUndo) } };
