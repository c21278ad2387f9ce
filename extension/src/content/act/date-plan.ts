/** Fixes how a date will be typed before its card is shown, so that the card can quote it. */

import type { Subject } from "../../shared/act";
import type { Spelling } from "../../shared/binding";
import { elementOf } from "../see/registry";
import { type DateFormat, type Day, dateFormatOf, guessed, parseDay, spellDate, timeSuffix } from "./dates";
import { editorOf, isTextControl } from "./field";
import { Stale } from "./hand";
import { ancestors, markings } from "./nodes";

const PICKER = /picker|pickr|calendar/i;

const planned = new WeakMap<Element, DateFormat>();
/** Fields that looked as if they would open a calendar, and did not. */
const plain = new WeakSet<Element>();

function mayOpenCalendar(field: Element): boolean {
  const marks = [field, ...ancestors(field, 2)].map((each) => markings(each) + each.getAttributeNames());
  return (
    !plain.has(field) && (field.hasAttribute("aria-haspopup") || marks.some((mark) => PICKER.test(mark)))
  );
}

/** The other order gives another real date, so a wrong guess would be stored without complaint. */
function isInDoubt({ day, month }: Day, { sure }: DateFormat): boolean {
  return !sure && day <= 12 && day !== month;
}

function swapped(pattern: string): string {
  return pattern.replace(/d+|m+/g, (part) => (part[0] === "d" ? "m" : "d").repeat(part.length));
}

export function planDate({ node, entry }: Subject, value: string, answer: string | null): Spelling[] {
  const [element, day] = [elementOf(node), parseDay(value)];
  const field = element && editorOf(element);
  if (!day || !isTextControl(field) || field.readOnly || !/^(text|textarea|search|tel)$/.test(field.type))
    return [];
  let format = dateFormatOf(field, entry);
  if (!format.sure && answer) format = { ...format, pattern: answer, sure: true };
  if (!format.sure && mayOpenCalendar(field)) return [];
  const inDoubt = isInDoubt(day, format);
  if (!inDoubt) planned.set(field, format);
  const patterns = inDoubt ? [format.pattern, swapped(format.pattern)].sort() : [format.pattern];
  return patterns.map((pattern) => ({
    pattern,
    text: spellDate(day, { ...format, pattern }) + timeSuffix(value, field),
  }));
}

export function plannedFormat(field: HTMLElement, entry: Subject["entry"]): DateFormat {
  const format = planned.get(field) ?? dateFormatOf(field, entry);
  planned.delete(field);
  return format;
}

/** For a field that opened no calendar after all. The step then comes again, with its question. */
export function refuseToGuess(field: HTMLElement, day: Day, format: DateFormat): void {
  if (!format.sure) guessed.add(field);
  if (!isInDoubt(day, format)) return;
  plain.add(field);
  throw new Stale("The field does not say whether the day or the month comes first.");
}
