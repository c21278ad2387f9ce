/** One card for the same steps done once for each of many records, such as the rows of a CSV file. */

import type { Line } from "../../shared/card";
import { OPERATIONS } from "../../shared/operations.gen";
import type {
  Action,
  ActResult,
  CoverRecords,
  NextRecord,
  Page,
  PlannedStep,
} from "../../shared/protocol.gen";
import { originOf, siteName } from "../../shared/sites";
import type { Cover } from "../consent/cover";
import { approveList } from "../consent/lists";
import { elementAt } from "../consent/requests";
import { counted, plain } from "../consent/wording";
import { Refusal } from "../refusal";
import type { Run } from "../run/run";

const MAX_STEPS = 80;

class RecordsCover implements Cover {
  readonly leadsOn = () => true;
  private readonly begun = new Set<number>();
  values: string[] = [];
  private left: PlannedStep[] = [];

  constructor(
    readonly origins: string[],
    private readonly steps: PlannedStep[],
    private readonly records: string[][],
  ) {}

  begin(position: number): boolean {
    const values = this.begun.has(position) ? undefined : this.records[position];
    this.begun.add(position);
    this.values = values ?? [];
    this.left = values ? this.steps : [];
    return values !== undefined;
  }

  spend(page: Page, actions: Action[]): boolean {
    const left = [...this.left];
    for (const action of actions) {
      const at = left.findIndex((step) => this.plans(step, page, action));
      if (at < 0) return false;
      left.splice(at, 1);
    }
    this.left = left;
    return true;
  }

  private plans(step: PlannedStep, page: Page, { operation, index, value, enter }: Action): boolean {
    const element = elementAt(page, index);
    const holdsValue = (text = "") =>
      this.values.some((each) => each && text.toLowerCase().includes(each.toLowerCase()));
    // A control in a row is that of one record, which must be the one at hand.
    const row = page.rows?.find(({ id }) => id === element?.row)?.text;
    const twins = page.elements?.some((other) => other.name === element?.name && other.row !== element?.row);
    const name = element?.name ?? "";
    return (
      operation === step.operation &&
      !!enter === !!step.enter &&
      (step.name == null ? holdsValue(name) || holdsValue(row) : step.name === name) &&
      (value == null || (step.value == null ? this.values.includes(value) : step.value === value)) &&
      (!row || !twins || holdsValue(row))
    );
  }
}

function wording({ operation, name, value, enter }: PlannedStep): string {
  const target = name == null ? "what the row names" : `“${plain(name, 60)}”`;
  const fixed = value == null ? "" : ` (${plain(value, Number.POSITIVE_INFINITY)})`;
  return `${OPERATIONS[operation].batch_card} ${target}${fixed}${enter ? " and press Enter" : ""}`;
}

/** A value is shown whole, since it is what gets sent. */
function lineOf(values: string[]): Line {
  return { phrases: [{ text: plain(values.join(" · "), Number.POSITIVE_INFINITY) }], context: "" };
}

export async function coverRecords(run: Run, call: CoverRecords): Promise<ActResult> {
  const steps = call.steps.filter(({ operation }) => OPERATIONS[operation]?.batch_card);
  const records = call.records.map((values) => values.map(String));
  if (!records.length || !steps.length || steps.length > MAX_STEPS) {
    throw new Refusal("bad_request", `A card for many rows needs rows, and from 1 to ${MAX_STEPS} steps.`);
  }
  const origin = originOf(call.origin);
  if (!origin) throw new Refusal("bad_request", "A card for many rows needs the site that they go to.");
  run.cover = null;
  const asked = performance.now();
  const unapproved = await approveList(run, {
    heading: `Do these steps for ${counted(records.length, "row")} on ${siteName(origin)}`,
    lines: records.map(lineOf),
    terms: `For each row, once, starting at ${plain(call.origin, 200)}: ${steps.map(wording).join(", ")}. Harmless steps between them won't ask.`,
    warning: "These steps may change or send something, and will not ask again.",
  });
  if (!unapproved) {
    run.cover = new RecordsCover([origin], steps, records);
    run.addresses.add(call.origin);
  }
  return { verdict: "acted", ...unapproved, waited_ms: Math.round(performance.now() - asked) };
}

export function nextRecord({ cover, said }: Run, { position }: NextRecord): ActResult {
  if (!(cover instanceof RecordsCover && cover.begin(position))) {
    return { verdict: "refused", detail: "That row is not on the approved card, or was begun before." };
  }
  // They stood on the card, so they are as much the user's own as the goal.
  said.push(...cover.values);
  return { verdict: "acted" };
}
