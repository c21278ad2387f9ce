/** One card for one command on each of many rows. Rows are known by their text, which outlasts their nodes. */

import { timeless } from "../../shared/binding";
import type { Action, ActResult, CoverItems, Element, ListedItem, Page } from "../../shared/protocol.gen";
import { type Cover, movesAbout } from "../consent/cover";
import { elementAt } from "../consent/requests";
import { agrees, turnsPages, warns } from "../consent/risk-words";
import { counted, itemLine, plain } from "../consent/wording";
import { Refusal } from "../refusal";
import type { Run } from "../run/run";
import { offerCover } from "./offer";

/** What may still follow an item's first step. */
interface Sequel {
  /** A menu was opened, and its command is still to be chosen. */
  command: boolean;
  /** The page's "Go" and "Are you sure?". */
  confirmations: number;
  /** What was on offer before, which therefore is no answer to the step. */
  before: Set<string>;
  /** The form of a select that waits for its button. */
  form: number | null;
}

interface State {
  left: ListedItem[];
  /** So that two rows that read the same can't both be spent on one. */
  used: string[];
  sequel: Sequel | null;
}

function rowText(page: Page, element: Element): string {
  return timeless(page.rows?.find(({ id }) => id === element.row)?.text ?? element.name ?? "");
}

const OF_THE_SELECTION = /^(\d+ ?)?(items?|messages?|rows?|them)?$|\b(selected|checked|marked)\b/;

const wordsOf = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
const signature = ({ role, name, dialog }: Element): string => JSON.stringify([role, name, dialog]);
const isRowBox = ({ role, row }: Element): boolean => role === "checkbox" && row != null;

function isPager(page: Page, element: Element): boolean {
  const { name = "", dialog, submits, form_method, checked } = element;
  const isAlone = rowText(page, element).length <= name.length + 12;
  const isPlain = dialog == null && checked == null && !(submits && form_method === "post");
  return isAlone && isPlain && turnsPages(name) && !warns(name);
}

class ItemsCover implements Cover {
  readonly leadsOn = movesAbout;
  private state: State;
  private earlier: State;
  /** Answers to the page's question that the user has approved on a card of their own. */
  private readonly agreed = new Set<string>();

  constructor(
    readonly origins: string[],
    private readonly job: CoverItems,
  ) {
    const left = job.items.map(({ text, control }) => ({ text: timeless(text), control }));
    this.state = { left, used: [], sequel: null };
    this.earlier = this.state;
  }

  spend(page: Page, actions: Action[]): boolean {
    this.earlier = this.state;
    const next = actions.reduce<State | null>(
      (state, action) => state && this.after(state, page, action),
      this.state,
    );
    // Whatever else is done, the page's next question is no longer about a listed item.
    this.state = next ?? { ...this.state, sequel: null };
    return next !== null;
  }

  refund(): void {
    this.state = this.earlier;
  }

  approved(page: Page, [action]: Action[]): void {
    const element = elementAt(page, action?.index);
    if (element?.dialog != null && this.earlier.sequel?.confirmations) this.agreed.add(signature(element));
  }

  private after(state: State, page: Page, action: Action): State | null {
    const element = elementAt(page, action.index);
    if (!element || action.enter || !["click", "select"].includes(action.operation)) return null;
    if (action.operation === "click" && isPager(page, element)) return { ...state, sequel: null };
    const next = this.job.way === "boxes" ? this.afterBoxes : this.afterItem;
    return this.afterSequel(state, action, element) ?? next.call(this, state, page, action, element);
  }

  private itemOf({ left }: State, page: Page, element: Element): ListedItem | undefined {
    const text = rowText(page, element);
    return left.find((item) => item.text === text && item.control === (element.name ?? ""));
  }

  private sequelTo(page: Page, action: Action, element: Element): Sequel {
    const ready = page.elements?.filter(({ state = "ready" }) => state === "ready") ?? [];
    const selects = action.operation === "select";
    return {
      command: this.job.way === "menu",
      confirmations: selects ? 2 : 1,
      before: new Set(ready.map(signature)),
      form: selects ? (element.form ?? -1) : null,
    };
  }

  private afterItem(state: State, page: Page, action: Action, element: Element): State | null {
    const { way, command } = this.job;
    const item = this.itemOf(state, page, element);
    const use = `${element.node} ${item?.text}`;
    if (!item || state.used.includes(use)) return null;
    if (way === "select" ? action.value !== command : action.operation !== "click") return null;
    // Putting a toggle in a given state does nothing the second time, so it spends nothing.
    if (way === "tick" || way === "untick") {
      return element.checked != null && action.checked === (way === "tick") ? state : null;
    }
    const left = state.left.filter((other) => other !== item);
    return { left, used: [...state.used, use], sequel: this.sequelTo(page, action, element) };
  }

  private afterBoxes(state: State, page: Page, action: Action, element: Element): State | null {
    if (isRowBox(element)) {
      const allowed = action.checked === false || (action.checked && this.itemOf(state, page, element));
      return allowed ? { ...state, sequel: null } : null;
    }
    if (!this.isCommand(action, element)) return null;
    let { left } = state;
    const firstBoxes = [...Map.groupBy(page.elements?.filter(isRowBox) ?? [], ({ row }) => row).values()];
    for (const box of firstBoxes.flatMap(([first]) => (first?.checked ? [first] : []))) {
      const item = this.itemOf({ ...state, left }, page, box);
      if (!item) return null;
      left = left.filter((other) => other !== item);
    }
    return left === state.left ? null : { ...state, left, sequel: this.sequelTo(page, action, element) };
  }

  private afterSequel(state: State, action: Action, element: Element): State | null {
    const { sequel } = state;
    if (!sequel || action.operation !== "click") return null;
    const isNew = !sequel.before.has(signature(element));
    if (sequel.command) {
      const chosen = isNew && this.isCommand(action, element);
      return chosen ? { ...state, sequel: { ...sequel, command: false } } : null;
    }
    const name = element.name ?? "";
    const [verb] = wordsOf(this.job.command);
    const says = agrees(name) || wordsOf(name)[0] === verb || this.agreed.has(signature(element));
    const sends = sequel.form === (element.form ?? -1) && agrees(name);
    if (!sequel.confirmations || !(sends || (isNew && says))) return null;
    const confirmations = sends ? sequel.confirmations - 1 : 0;
    return { ...state, sequel: { ...sequel, confirmations, form: null } };
  }

  /** A command that was not showing yet is known by its first words: "delete" is "Delete 3 selected". */
  private isCommand({ operation, value }: Action, { name = "" }: Element): boolean {
    const label = operation === "select" ? (value ?? "") : name;
    const [wanted, found] = [wordsOf(this.job.command), wordsOf(label)];
    const rest = found.slice(wanted.length).join(" ");
    const begins = wanted.length > 0 && wanted.every((word, at) => found[at] === word);
    return label === this.job.command || (begins && OF_THE_SELECTION.test(rest));
  }
}

const CONFIRMS = "If the page asks whether you are sure, that is confirmed.";

function wording({ way, command, items, more }: CoverItems): { heading: string; terms: string } {
  const them = counted(items.length, more ? "more item" : "item");
  // Each row may word its control in its own way. The heading must be true of them all.
  const names = new Set(items.map(({ control }) => control));
  const words = wordsOf(command);
  const says = (name: string) => words.length > 0 && words.every((word) => wordsOf(name).includes(word));
  const isShared = [...names].every((name) => name === command || says(name));
  const own = command && isShared ? `“${plain(command, 60)}”` : "the control shown";
  const it = `“${plain(command, 60)}”`;
  const headings = {
    control: `Click ${own} for ${them}`,
    select: `Choose ${it} for ${them}`,
    menu: `Choose ${it} in the menus of ${them}`,
    boxes: `Tick ${them} and choose ${it}`,
    tick: own.startsWith("“") ? `Turn on ${own} for ${them}` : `Tick ${them}`,
    untick: own.startsWith("“") ? `Turn off ${own} for ${them}` : `Untick ${them}`,
  };
  const terms = [way === "boxes" && "Other rows are unticked first.", !way.endsWith("tick") && CONFIRMS];
  return { heading: headings[way], terms: terms.filter(Boolean).join(" ") };
}

/** A row's text ends with its buttons' labels, which only clutter a list. */
function withoutButtons(page: Page, text: string): string {
  const row = page.rows?.find((each) => each.text === text);
  const buttons = page.elements?.filter((each) => row && each.row === row.id && each.role === "button") ?? [];
  const drop = (rest: string, { name }: Element) =>
    name && rest.endsWith(` ${name}`) ? rest.slice(0, -name.length - 1) : rest;
  return buttons.reduceRight(drop, text);
}

export async function coverItems(run: Run, call: CoverItems): Promise<ActResult> {
  const items = call.items.map(({ text, control }) => ({ text: String(text), control: String(control) }));
  const job = { ...call, command: String(call.command), items };
  const { heading, terms } = wording(job);
  const page = run.reading?.snapshot.page;
  if (!items.length || typeof heading !== "string" || !page) {
    throw new Refusal("bad_request", "A card for many items needs items, a known way and a fresh table.");
  }
  const showsControl =
    heading.includes("the control shown") || !["control", "boxes", "tick", "untick"].includes(job.way);
  const listed = new Set(items.map(({ text, control }) => `${timeless(text)}\n${control}`));
  const shown =
    page.elements?.filter((each) => listed.has(`${rowText(page, each)}\n${each.name ?? ""}`)) ?? [];
  const lines = items.map(({ text, control }) =>
    itemLine(withoutButtons(page, text), showsControl ? control : ""),
  );
  const card = {
    heading,
    lines,
    terms: `${terms} Tabhand may then page on, and asks again for any more that it finds.`.trim(),
    warning: "Each of these may change or send something, and will not ask again.",
  };
  return offerCover(run, card, shown, (origins) => new ItemsCover(origins, job));
}
