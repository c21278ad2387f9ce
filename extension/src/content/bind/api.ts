/** Keeps what a card's steps would touch, and says whether that still holds when they are taken. */

import type { BindingApi, BoundStep, Change } from "../../shared/binding";
import { planDate } from "../act/date-plan";
import { flatParent } from "../see/flat";
import { holdsTheSame } from "./forms";
import { steady, type TextLine } from "./lines";
import { Look, pageAddress, type State, Surroundings } from "./state";

interface Bound {
  address: string;
  steps: { step: BoundStep; state: State }[];
}

/** A person's or a script's edit comes once, and a pane may turn twice. A counter keeps going. */
const TICKS = 3;
/** Sums of money and references such as #12 or INV-12 are never counters. */
const NO_COUNTER = /[\p{Sc}#№]|\p{L}-?\d|\d[.,]\d\d\b/u;

const ANOTHER = "The record is no longer the one that was shown.";

let bound: Bound | null = null;
let confirmed: Bound | null = null;
/** The fills of a card whose first has been made, and all that it types. */
let later: (Bound & { values: string[] }) | null = null;
let ticks = new WeakMap<Element, number>();

const watcher = new MutationObserver((records) => {
  const changed = new Set<Element>();
  for (const { target } of records) {
    let at = target instanceof Element ? target : flatParent(target);
    // Up to the line that holds it.
    for (let up = 0; at && up < 4; up++, at = flatParent(at)) changed.add(at);
  }
  for (const element of changed) ticks.set(element, (ticks.get(element) ?? 0) + 1);
});

const same = (one: string[], other: string[]) => JSON.stringify(one) === JSON.stringify(other);

function couldTick(then: TextLine, now: TextLine): boolean {
  const words = ({ key }: TextLine) => key.replace(/\d+/g, "").replace(/s\b/g, "");
  return then.element === now.element && words(then) === words(now) && !NO_COUNTER.test(now.key);
}

function compareLines(then: State, now: State, pointerMoved: boolean): "same" | "other" | "may_tick" {
  if (then.lines.length !== now.lines.length) {
    // A link that is drawn only under the pointer joins its line once it shows.
    const whole = ({ lines }: State) => lines.map(({ key }) => key.trim()).join(" ");
    if (whole(then) === whole(now)) return "same";
    // Under the pointer, a row may show its links or hide its date.
    const [fewer = [], more = []] = [then.lines, now.lines].sort((a, b) => a.length - b.length);
    const keys = new Set(more.map(({ key }) => key));
    return pointerMoved && fewer.length && fewer.every(({ key }) => keys.has(key)) ? "same" : "other";
  }
  const moved = now.lines.flatMap((line, at) => {
    const old = then.lines[at] as TextLine;
    return old.key === line.key ? [] : [{ line, old, isName: at === 0 && !now.headings.length }];
  });
  if (moved.some(({ line, old, isName }) => isName || !couldTick(old, line))) return "other";
  return moved.every(({ line }) => (ticks.get(line.element) ?? 0) >= TICKS) ? "same" : "may_tick";
}

/** `reached` says that the gesture has moved the pointer and the focus, and opened what hid its target. */
function changeOf(step: BoundStep, then: State, now: State, reached: boolean): Change | null {
  const change = (detail: string, mayTick = false) => ({ detail, mayTick });
  if (!same(then.addresses, now.addresses)) return change("It now leads to another address.");
  if (!same(then.selection, now.selection) || then.unseen !== now.unseen)
    return change("Other rows are ticked now.");
  const opened = reached && (step.opener !== null || !/click|press/.test(step.action.operation));
  const lines = opened ? "same" : compareLines(then, now, reached || then.hovered !== now.hovered);
  const marked = opened || [...then.marks].every(([name, value]) => now.marks.get(name) === value);
  if (lines === "other" || (!opened && !same(then.headings, now.headings))) return change(ANOTHER);
  if (!opened && !holdsTheSame(then.held, now.held)) return change("The form now holds other values.");
  if (!marked) return change(ANOTHER);
  return lines === "may_tick" && !reached ? change(ANOTHER, true) : null;
}

/** A fill may change its form's values and messages, and a heading may echo it. None changes whose form it is. */
function isSameRecord(then: State, now: State, typed: string[]): boolean {
  const echoes = (heading: string) => typed.some((value) => heading.includes(steady(value)));
  const keepsHeading = (heading: string) =>
    now.headings.some((each) => each.includes(heading) || (echoes(each) && !then.headings.includes(each)));
  const keepsMark = ([name, value]: [string, string]) =>
    !/ data-(.*-)?(id|pk|uuid)$/.test(name) || (now.marks.get(name) ?? value) === value;
  const ids = ({ held }: State) =>
    held.filter(({ name, hidden }) => hidden && /^_?(id|pk|uuid)$/i.test(name)).map(({ value }) => value);
  return (
    same(then.addresses, now.addresses) &&
    same(ids(then), ids(now)) &&
    then.headings.every(keepsHeading) &&
    [...then.marks].every(keepsMark)
  );
}

function check({ address, steps }: Bound, reached: boolean): Change | Bound {
  if (address !== pageAddress()) return { detail: "The page now has another address.", mayTick: false };
  const fresh: Bound["steps"] = [];
  const look = new Look();
  for (const { step, state } of steps) {
    // Whether a control that is gone has a twin in a menu opened again is for the gesture to say.
    const now = Surroundings.of(step, look)?.state;
    const change = now && changeOf(step, state, now, reached);
    if (change) return change;
    if (now) fresh.push({ step, state: now });
  }
  return { address, steps: fresh };
}

export function unbind(): void {
  watcher.disconnect();
  bound = confirmed = later = null;
}

/** The check that a gesture on this node makes just before its input. It gives a sentence if it fails. */
export function takeLastCheck(node: string): () => string | undefined {
  const steps = confirmed?.steps.filter(({ step }) => step.node === node) ?? [];
  const last = confirmed && steps.length ? { ...confirmed, steps } : null;
  const card = confirmed
    ? { ...confirmed, values: confirmed.steps.flatMap(({ step }) => step.action.value || []) }
    : later;
  const fill = !confirmed && later?.steps.find(({ step }) => step.node === node);
  unbind();
  if (card && (last || fill)) later = { ...card, steps: card.steps.filter(({ step }) => step.node !== node) };
  return () => {
    if (card && fill) {
      const now = Surroundings.of(fill.step, new Look())?.state;
      if (card.address === pageAddress() && (!now || isSameRecord(fill.state, now, card.values)))
        return undefined;
      later = null;
      return ANOTHER;
    }
    const result = last && check(last, true);
    return result && "detail" in result ? result.detail : undefined;
  };
}

export const bindingApi: BindingApi = {
  bind(steps) {
    unbind();
    const look = new Look();
    const found = steps.map((step) => ({ step, around: Surroundings.of(step, look) }));
    const states = found.flatMap(({ step, around }) => (around ? [{ step, state: around.state }] : []));
    bound = { address: pageAddress(), steps: states };
    ticks = new WeakMap();
    const roots = new Set(
      states.flatMap(({ state }) => state.lines.map(({ element }) => element.getRootNode())),
    );
    for (const root of roots) watcher.observe(root, { subtree: true, childList: true, characterData: true });
    return found.map(({ around }) => around?.stakes ?? null);
  },

  changeSinceBound() {
    if (!bound) return { detail: "The page changed.", mayTick: false };
    const result = check(bound, false);
    if ("detail" in result) return result;
    confirmed = result;
    return null;
  },

  planDate,
};
