/** Says in plain words what an action will do. The extension writes these, never the host. */

import type { FieldValue, Spelling, Stakes } from "../../shared/binding";
import type { Fact, Line, Phrase } from "../../shared/card";
import { OPERATIONS } from "../../shared/operations.gen";
import type { Action, Element, Page } from "../../shared/protocol.gen";
import { elementAt, isToggle, openersOf } from "./requests";

const NAME_LENGTH = 90;
const CONTEXT_LENGTH = 140;
const ITEM_LENGTH = 200;
/** Enough to recognise a long text that is on the page anyway. */
const HELD_LENGTH = 300;
const ROLE_NOUNS: Record<string, string> = {
  textbox: "field",
  searchbox: "search box",
  combobox: "list",
  listbox: "list",
  spinbutton: "number field",
  menuitem: "menu item",
  treeitem: "item",
  clickable: "element",
  scroller: "pane",
};

/** Control and direction characters could hide or reorder what the card says. */
export function plain(text: string, length: number): string {
  const letters = [...text.replace(/[\p{Cc}\p{Bidi_Control}\s]+/gu, " ").trim()];
  return letters.length > length ? `${letters.slice(0, length - 1).join("")}…` : letters.join("");
}

function named(element: Element | undefined): Phrase {
  const name = plain(element?.name || element?.placeholder || element?.hint || "", NAME_LENGTH);
  const noun = element ? (ROLE_NOUNS[element.role] ?? element.role) : "element";
  return name ? { text: name, kind: "name" } : { text: `the highlighted ${noun}` };
}

/** A value is shown whole, since it is what gets sent. */
export function valued(text: string): Phrase {
  return { text: text.replace(/\p{Bidi_Control}/gu, "\ufffd"), kind: "value" };
}

export function sentence(words: TemplateStringsArray, ...parts: (Phrase | Phrase[] | string)[]): Phrase[] {
  return words
    .flatMap((text, at) => [text, parts[at] ?? []].flat())
    .map((part) => (typeof part === "string" ? { text: part } : part))
    .filter((phrase) => phrase.text);
}

/** A date is spelled out, so that the user sees which day "next Friday" came to. */
function spelled({ value, value_kind }: Action): string {
  const date = new Date(`${value}T12:00`);
  if (value_kind !== "date" || Number.isNaN(date.getTime())) return value ?? "";
  return date.toLocaleDateString("en-GB", { dateStyle: "full" });
}

/** Fills in the registry's wording for the operation. */
function worded({ operation }: Action, parts: Record<string, Phrase | Phrase[]>, hasTarget = true): Phrase[] {
  const wording = OPERATIONS[operation].card.replace(/\[(.*?)\]/g, hasTarget ? "$1" : "");
  return wording
    .split(/\{(\w+)\}/)
    .flatMap((text, at) => (at % 2 ? (parts[text] ?? []) : { text }))
    .filter((phrase) => phrase.text);
}

function typing(action: Action, element: Element | undefined, typed?: string): Phrase[] {
  const value = typed ? sentence`${valued(typed)} (${spelled(action)})` : valued(spelled(action));
  const field = named(element);
  const then = action.enter ? " and press Enter" : "";
  if (!action.value) return sentence`clear ${field}${then}`;
  if (action.at_caret) return sentence`insert ${value} into ${field} at the caret, keeping its text${then}`;
  if (action.append) return sentence`add ${value} to ${field}${then}`;
  if (element?.value || element?.role === "slider") return sentence`set ${field} to ${value}${then}`;
  return sentence`${worded(action, { value, target: field })}${then}`;
}

function toggling(action: Action, element: Element): Phrase[] {
  const on = action.checked ?? !element.checked;
  if (element.role.endsWith("radio")) return sentence`choose ${named(element)}`;
  if (element.role === "switch") return sentence`turn ${on ? "on" : "off"} ${named(element)}`;
  return sentence`${on ? "tick" : "untick"} ${named(element)}`;
}

function gesture(page: Page, action: Action, element: Element | undefined, typed?: string): Phrase[] {
  const { operation } = action;
  const [target, value] = [named(element), valued(action.value ?? "")];
  if (operation === "type") return typing(action, element, typed);
  if (operation === "click" && element && isToggle(element)) return toggling(action, element);
  if (operation === "select" && action.checked === false) return sentence`take ${value} out of ${target}`;
  const word = { text: ["top", "bottom"].includes(value.text) ? `to the ${value.text}` : value.text };
  const destination = named(elementAt(page, action.to_index));
  return worded(action, { target, value, word, destination }, !!element);
}

function contextOf(page: Page, element: Element | undefined): string {
  if (!element) return "";
  const whole = page.rows?.find(({ id }) => id === element.row)?.text ?? "";
  const ownName = ` ${element.name}`;
  const row = whole.endsWith(ownName) ? whole.slice(0, -ownName.length) : whole;
  const places: [string, string | null | undefined][] = [
    ["Row", row],
    ["Dialog", element.dialog],
    ["Group", element.group],
    ["Under", element.section],
  ];
  const [kind, text] = places.find(([, text]) => text && text !== element.name) ?? [];
  return text ? `${kind}: ${plain(text.replaceAll("\t", " · "), CONTEXT_LENGTH)}` : "";
}

function capitalised([first, ...rest]: Phrase[]): Phrase[] {
  if (!first) return [];
  return [first.kind ? first : { text: first.text.replace(/^./, (letter) => letter.toUpperCase()) }, ...rest];
}

/** `typed` is a date as its field will get it. */
export function describe(page: Page, action: Action, stakes?: Stakes | null, typed?: string): Line {
  const element = elementAt(page, action.index);
  const openers = element ? openersOf(page, element) : [];
  const opening = openers.flatMap((opener, at) => sentence`${at ? " › " : "open "}${named(opener)}`);
  const phrases = gesture(page, action, element, typed);
  const context = contextOf(page, element);
  const lost = [action.value, typed].includes(stakes?.replaces) ? "" : (stakes?.replaces ?? "");
  return {
    phrases: capitalised(openers.length ? sentence`${opening}, then ${phrases}` : phrases),
    context: stakes && isSaidBelow(context, stakes) ? "" : context,
    replaces: plain(lost, HELD_LENGTH),
  };
}

/** A row is named under its step unless it is too long for that, and any other record in a fact. */
function recordFact({ record, isOwnRow }: Stakes): string {
  return isOwnRow && record.length < CONTEXT_LENGTH ? "" : record;
}

function isSaidBelow(context: string, stakes: Stakes): boolean {
  const [kind = "", text = ""] = context.split(/: (.*)/);
  if (kind === "Row") return stakes.isOwnRow && recordFact(stakes) !== "";
  return (kind === "Dialog" ? stakes.question : recordFact(stakes)).includes(text) && kind !== "Group";
}

function valueLine({ name, value, was }: FieldValue): Line {
  const held = value ? valued(plain(value, HELD_LENGTH)) : value === null ? "(secret, not shown)" : "(empty)";
  const phrases = sentence`${plain(name, NAME_LENGTH) || "Unnamed field"}: ${held}`;
  return { phrases, context: was ? `Was: ${plain(was, HELD_LENGTH)}` : "" };
}

/** What a card's steps touch besides the controls that they name. The fills of one form share a record. */
export function factsOf(all: (Stakes | null)[], changed: string[] = []): Fact[] {
  const [stakes] = all;
  if (!stakes) return [];
  const quoted = (text: string): Line[] =>
    text ? [{ phrases: [{ text: plain(text, Number.POSITIVE_INFINITY) }], context: "" }] : [];
  const { question, selection, unseen, values, isOwnRow } = stakes;
  return [
    { label: "The page asks", lines: quoted(question) },
    {
      label: isOwnRow ? "Row" : "About",
      lines: all.length > 1 && isOwnRow ? [] : quoted(recordFact(stakes)),
    },
    { label: `${counted(selection.length, "row")} ticked`, lines: selection.flatMap(quoted) },
    {
      label: "Not shown here",
      lines: quoted(unseen ? `The page counts ${counted(unseen, "more row")} as selected.` : ""),
    },
    {
      label: changed.length ? "Also in the form" : "In the form",
      lines: values.filter(({ name }) => !changed.includes(name)).map(valueLine),
    },
  ].filter(({ lines }) => lines.length > 0);
}

export function dateQuestion(action: Action, field: Element): string {
  const name = asText([{ phrases: [named(field)], context: "" }]);
  return `The page does not say whether the day or the month comes first. How should ${spelled(action)} be typed into ${name}?`;
}

export function spellingLine({ pattern, text }: Spelling): Line {
  const first = pattern.indexOf("d") < pattern.indexOf("m") ? "Day" : "Month";
  return { phrases: [valued(text)], context: `${first} first` };
}

export function describeCandidate(page: Page, element: Element): Line {
  return { phrases: capitalised([named(element)]), context: contextOf(page, element) };
}

/** One item of a list card. */
export function itemLine(text: string, context = ""): Line {
  const shown = (words: string) => plain(words.replace(/\t+/g, " · "), ITEM_LENGTH);
  return { phrases: [{ text: shown(text) }], context: shown(context) };
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

export function asText(lines: Line[]): string {
  if (lines.length > 1) return `Fill in ${lines.length} fields`;
  const phrases = lines[0]?.phrases ?? [];
  return phrases.map(({ text, kind }) => (kind ? `“${plain(text, NAME_LENGTH)}”` : text)).join("");
}
