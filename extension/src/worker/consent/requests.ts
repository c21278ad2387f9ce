/** Checks what the host asks for against the table that the extension itself built. Free of I/O. */

import { OPERATIONS } from "../../shared/operations.gen";
import type { Action, Element, Page } from "../../shared/protocol.gen";
import { MASK } from "../../shared/redact";

const MAX_FILLS = 60;
const MAX_VALUE_LENGTH = 20_000;
const MAX_OPENERS = 6;
const TOGGLES = ["checkbox", "radio", "switch", "menuitemcheckbox", "menuitemradio"];
const KEY = /^((Control|Shift|Alt|Meta)\+){0,3}(\S|[A-Z][A-Za-z0-9]{1,11})$/u;

export function elementAt(page: Page, index: number | null | undefined): Element | undefined {
  return page.elements?.find((element) => element.index === index);
}

/** The menus and disclosures that acting on an element opens first, outermost first. */
export function openersOf(page: Page, element: Element): Element[] {
  const openers: Element[] = [];
  for (let inner = element; inner.state === "collapsed" && openers.length < MAX_OPENERS; ) {
    const opener = elementAt(page, inner.opener);
    if (!opener) break;
    openers.unshift(opener);
    inner = opener;
  }
  return openers;
}

export function isToggle(element: Element): boolean {
  return TOGGLES.includes(element.role);
}

/** The whole URL must be one of the goal's words: `bank.example.evil` does not stand in "bank.example". */
export function standsInGoal(url: string, goal: string): boolean {
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) return false;
  const wanted = new URL(url);
  const words = goal.split(/[\s"“”„«»<>，。、]+/).map((word) => word.replace(/^[('‘[]+/, ""));
  const latinRuns = goal.match(/[!-~]+/g) ?? [];
  return [...words, ...latinRuns]
    .flatMap((word) => [word, word.replace(/[.,;:!?)'’\]]+$/, "")])
    .map((word) => (word.includes("://") ? word : `${wanted.protocol}//${word}`))
    .some((address) => URL.canParse(address) && new URL(address).href === wanted.href);
}

function isWellTyped(action: Action): boolean {
  const optional = (value: unknown, type: string) =>
    value === undefined || value === null || typeof value === type;
  return (
    optional(action.value, "string") &&
    [action.index, action.to_index].every((value) => optional(value, "number")) &&
    [action.checked, action.append, action.suggestion, action.enter].every((value) =>
      optional(value, "boolean"),
    )
  );
}

function flawInValue({ operation, value, enter }: Action, goal: string): string | null {
  if ((value?.length ?? 0) > MAX_VALUE_LENGTH) return "its text is too long";
  if (operation === "type" && value?.includes(MASK)) return `it would type ${MASK} in the place of a secret`;
  if (enter && operation !== "type") return "only typing may end with Enter";
  if (operation === "press" && !KEY.test(value ?? "")) return "it names no key";
  if (operation === "scroll" && !["up", "down", "top", "bottom"].includes(value ?? ""))
    return "it has no direction";
  if (operation === "open_url" && !standsInGoal(value ?? "", goal)) return "that address is not in your goal";
  return OPERATIONS[operation].needs === "value" && typeof value !== "string" ? "it has no value" : null;
}

function flawInTarget(page: Page, action: Action): string | null {
  const { operation, index } = action;
  const aimed = typeof index === "number";
  const { target, needs } = OPERATIONS[operation];
  if (target === "page") return aimed ? `“${operation}” takes no element` : null;
  const element = aimed ? elementAt(page, index) : page.elements?.find(({ focused }) => focused);
  const submitsOrLeaves = ["Enter", "Tab", "Escape"].includes(action.value ?? "");
  if (element?.secret && (operation === "type" || (operation === "press" && !submitsOrLeaves))) {
    return "Tabhand never types into a secret field";
  }
  if (!aimed && target === "either") return null;
  if (!aimed || !element) return "it names an element that was not offered";
  const offered = element.operations ?? [];
  const supported = operation === "press" ? offered.length > 0 : offered.some((each) => each === operation);
  if (!supported) return `that element does not offer “${operation}”`;
  if (needs === "destination" && !elementAt(page, action.to_index))
    return "it drops on nothing that was offered";
  return null;
}

function isFill({ operation, enter }: Action, element: Element): boolean {
  return (
    (OPERATIONS[operation].risk === "fills" && !enter) || (operation === "click" && element.checked != null)
  );
}

function flawInBatch(page: Page, actions: Action[]): string | null {
  const elements = actions.flatMap((action) => elementAt(page, action.index) ?? []);
  const fills =
    elements.length === actions.length && actions.every((each, at) => isFill(each, elements[at] as Element));
  const forms = new Set(elements.map((element) => `${element.form ?? ""} ${element.frame_origin ?? ""}`));
  return fills && forms.size === 1 ? null : "only the fills of one form may share a card";
}

/** Why these actions may not even be put to the user, or null. */
export function flawIn(page: Page, actions: Action[], goal: string): string | null {
  if (!Array.isArray(actions) || !actions.length) return "it holds no action";
  if (actions.length > MAX_FILLS) return `it holds more than ${MAX_FILLS} actions`;
  for (const action of actions) {
    if (!Object.keys(OPERATIONS).includes(action?.operation)) return "its operation is unknown";
    const flaw = isWellTyped(action)
      ? (flawInTarget(page, action) ?? flawInValue(action, goal))
      : "it is malformed";
    if (flaw) return flaw;
  }
  return actions.length > 1 ? flawInBatch(page, actions) : null;
}
