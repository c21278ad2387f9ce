/** One card for one command on each of many rows. Rows are known by their text, which outlasts their nodes. */

import { timeless } from "../../shared/binding";
import type { Action, ActResult, CoverItems, Element, ListedItem, Page } from "../../shared/protocol.gen";
import { CONFIRMS } from "../consent/confirmation";
import { type Cover, movesAbout } from "../consent/cover";
import { elementAt } from "../consent/requests";
import { agrees, warns } from "../consent/risk-words";
import { counted, itemLine, plain } from "../consent/wording";
import { Refusal } from "../refusal";
import type { Run } from "../run/run";
import { offerCover } from "./offer";

/** What may still follow an item's first step. */
interface Sequel {
  /** A menu or the row's own page was opened, and its command is still to be chosen. */
  command: boolean;
  /** Where the row's link leads. */
  address: string;
  /** The control, which may itself turn into the question, and the question marks in its row before. */
  node: string;
  questions: number;
  /** The page's "Go" and "Are you sure?". */
  confirmations: number;
  /** What was on offer before, which therefore is no answer to the step. */
  before: Set<string>;
  /** The form of a select that waits for its button. */
  form: number | null;
}

/** A walked row that was brought into view. A row with pinned columns has several texts in the table. */
interface Sighting {
  cells: string;
  /** By node, the table's text of the row that each of its controls lies in. */
  texts: Map<string, string>;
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
const OF_THE_RECORD = /^(this )?(?!all$|every|account$)\S*$/;
/** More than the host ticks at once. */
const SIGHTINGS = 100;

const wordsOf = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
const signature = ({ role, name, dialog }: Element): string => JSON.stringify([role, name, dialog]);
const isRowBox = ({ role, row }: Element): boolean => role === "checkbox" && row != null;

const questionsAt = (page: Page, element: Element): number =>
  `${element.name} ${rowText(page, element)}`.match(/[?？]/g)?.length ?? 0;
/** A wide grid may draw its columns in another order than they were walked in. */
const cellsKey = (cells: string[]): string => JSON.stringify(cells.map(timeless).filter(Boolean).sort());

/** A row may add its own words to a control's name: "Archive mail from Bob". */
function isNamed({ name, hint, column }: Element, control: string): boolean {
  const wanted = wordsOf(control);
  const says = (found: string[]) => found[0] === wanted[0] && wanted.every((word) => found.includes(word));
  return [name || column || hint || "", column ?? ""].some(
    (label) => label === control || (wanted.length > 0 && says(wordsOf(label))),
  );
}

class ItemsCover implements Cover {
  readonly leadsOn = movesAbout;
  private state: State;
  private earlier: State;
  /** Answers to the page's question that the user has approved on a card of their own. */
  private readonly agreed = new Set<string>();
  private sightings: Sighting[] = [];

  constructor(
    readonly origins: string[],
    private readonly job: CoverItems,
  ) {
    const known = (text: string) => (job.walked ? cellsKey(text.split("\t")) : timeless(text));
    const left = job.items.map(({ text, control }) => ({ text: known(text), control }));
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
    const { sequel } = this.earlier;
    if (!element || !sequel || !(sequel.command || (sequel.confirmations && element.dialog != null))) return;
    this.agreed.add(signature(element));
    if (sequel.command) this.state = { ...this.state, sequel: { ...sequel, command: false } };
  }

  shown(page: Page, cells: string[], controls: Element[]): void {
    const texts = new Map(controls.map((element) => [element.node ?? "", rowText(page, element)]));
    // A grid may use the same nodes for other rows.
    const others = this.sightings.filter((each) => ![...texts.keys()].some((node) => each.texts.has(node)));
    this.sightings = [{ cells: cellsKey(cells.join("\t").split("\t")), texts }, ...others].slice(
      0,
      SIGHTINGS,
    );
    this.state = { ...this.state, sequel: null };
  }

  private after(state: State, page: Page, action: Action): State | null {
    const element = elementAt(page, action.index);
    if (!element || action.enter || !["click", "select"].includes(action.operation)) return null;
    const next = this.job.way === "boxes" ? this.afterBoxes : this.afterItem;
    return this.afterSequel(state, page, action, element) ?? next.call(this, state, page, action, element);
  }

  private itemOf({ left }: State, page: Page, element: Element): ListedItem | undefined {
    const text = rowText(page, element);
    if (!this.job.walked) {
      return left.find((item) => item.text === text && item.control === (element.name ?? ""));
    }
    // Ticking one box may draw all the rows anew.
    const isRedrawn = ({ texts }: Sighting) =>
      this.job.way === "boxes" && wordsOf(text).length > 0 && [...texts.values()].includes(text);
    const seen =
      this.sightings.find(({ texts }) => texts.get(element.node ?? "") === text) ??
      this.sightings.find(isRedrawn);
    return left.find((item) => item.text === seen?.cells && this.isUsed(element, item.control));
  }

  /** Whether this control of a walked row is the one that the card named. */
  private isUsed(element: Element, control: string): boolean {
    const { way } = this.job;
    if (way === "page") return !!element.href && element.risk === "harmless";
    if (way === "menu") return isNamed(element, control) && !warns(element.name ?? "");
    const isBox = way === "boxes" || (way.endsWith("tick") && !this.job.command);
    return isBox || way === "select" || isNamed(element, this.job.command);
  }

  private sequelTo(page: Page, action: Action, element: Element): Sequel {
    const ready = page.elements?.filter(({ state = "ready" }) => state === "ready") ?? [];
    const selects = action.operation === "select";
    return {
      command: this.job.way === "menu" || this.job.way === "page",
      address: this.job.way === "page" ? (element.href ?? "").replace(/#[^/].*/, "") : "",
      node: element.node ?? "",
      questions: questionsAt(page, element),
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

  private afterSequel(state: State, page: Page, action: Action, element: Element): State | null {
    const { sequel } = state;
    if (!sequel || action.operation !== "click") return null;
    const isNew = !sequel.before.has(signature(element));
    if (sequel.command) {
      const isIt = this.agreed.has(signature(element)) || this.isCommand(action, element);
      const isThere = !sequel.address || (page.url.startsWith(sequel.address) && element.row == null);
      if (!(isNew && isIt && isThere)) return null;
      const own = { ...this.sequelTo(page, action, element), command: false };
      return { ...state, sequel: own };
    }
    const name = element.name ?? "";
    const [verb] = wordsOf(this.job.command);
    const says = agrees(name) || wordsOf(name)[0] === verb || this.agreed.has(signature(element));
    const sends = sequel.form === (element.form ?? -1) && agrees(name);
    const asks = element.node === sequel.node && questionsAt(page, element) > sequel.questions;
    if (!sequel.confirmations || !(sends || asks || (isNew && says))) return null;
    const confirmations = sends ? sequel.confirmations - 1 : 0;
    return { ...state, sequel: { ...sequel, confirmations, form: null } };
  }

  /** A command that was not showing yet is known by its first words: "delete" is "Delete 3 selected". */
  private isCommand({ operation, value }: Action, { name = "" }: Element): boolean {
    const label = operation === "select" ? (value ?? "") : name;
    const [wanted, found] = [wordsOf(this.job.command), wordsOf(label)];
    const rest = found.slice(wanted.length).join(" ");
    const begins = wanted.length > 0 && wanted.every((word, at) => found[at] === word);
    const isOfIt = (this.job.way === "page" ? OF_THE_RECORD : OF_THE_SELECTION).test(rest);
    return label === this.job.command || (begins && isOfIt);
  }
}

const MAX_GUESSES = 3;
const PARTIAL = "Only part of the list could be read, so more rows may match.";

function wording({ way, command, items, walked }: CoverItems): { heading: string; terms: string } {
  const them = counted(items.length, "item");
  // Each row may word its control in its own way. The heading must be true of them all.
  const names = new Set(items.map(({ control }) => control));
  const words = wordsOf(command);
  const says = (name: string) => words.length > 0 && words.every((word) => wordsOf(name).includes(word));
  const isShared = walked || [...names].every((name) => name === command || says(name));
  const own = command && isShared ? `“${plain(command, 60)}”` : "the control shown";
  const it = `“${plain(command, 60)}”`;
  const headings = {
    control: `Click ${own} for ${them}`,
    select: `Choose ${it} for ${them}`,
    menu: `Choose ${it} in the menus of ${them}`,
    page: `Open each of ${them} and choose ${it} there`,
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
    !job.walked && (heading.includes("the control shown") || job.way === "select" || job.way === "menu");
  const listed = new Set(items.map(({ text, control }) => `${timeless(text)}\n${control}`));
  const shown =
    page.elements?.filter((each) => listed.has(`${rowText(page, each)}\n${each.name ?? ""}`)) ?? [];
  const lines = items.map(({ text, control }) =>
    itemLine(withoutButtons(page, text), showsControl ? control : ""),
  );
  const card = {
    heading,
    lines,
    terms: `${job.partial ? PARTIAL : ""} ${terms}`.trim(),
    warning: [
      ...(job.guesses ?? []).slice(0, MAX_GUESSES).map((guess) => plain(String(guess), 200)),
      "Each of these may change or send something, and will not ask again.",
    ].join(" "),
  };
  return offerCover(run, card, job.walked ? [] : shown, (origins) => new ItemsCover(origins, job));
}
