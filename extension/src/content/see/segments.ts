/** The parts of a date or time field that is typed a part at a time. */

import { SEGMENT } from "./widgets";

export type Unit = "year" | "month" | "day" | "hour" | "minute" | "second" | "period";

const BY_LABEL: [RegExp, Unit][] = [
  [/meridiem|period|am.?pm/i, "period"],
  [/year/i, "year"],
  [/month/i, "month"],
  [/\bday/i, "day"],
  [/hour/i, "hour"],
  [/minute/i, "minute"],
  [/second/i, "second"],
];

/** In another language, a part is known by how far it counts. */
function unitByRange(part: Element, before: Unit[]): Unit {
  const most = Number(part.ariaValueMax);
  if (most > 100) return "year";
  if (most === 59) return before.includes("minute") ? "second" : "minute";
  if (most >= 28) return "day";
  if (before.includes("hour")) return "period";
  return most === 12 && !before.includes("month") ? "month" : "hour";
}

export function segmentsOf(field: Element): Map<Unit, Element> {
  const segments = new Map<Unit, Element>();
  for (const part of field.querySelectorAll(SEGMENT)) {
    const label = part.getAttribute("data-type") ?? part.ariaLabel ?? "";
    const unit =
      BY_LABEL.find(([words]) => words.test(label))?.[1] ?? unitByRange(part, [...segments.keys()]);
    // The second half of a range repeats the units.
    if (!segments.has(unit)) segments.set(unit, part);
  }
  return segments;
}

/** The type of the native input that holds the same. */
export function segmentedType(field: Element): string {
  const segments = segmentsOf(field);
  if (!segments.has("hour")) return segments.has("day") ? "date" : "month";
  return segments.has("day") ? "datetime-local" : "time";
}

/** As a native input has it: ISO, and empty until every part is filled. */
export function segmentedValue(field: Element): string {
  const shown = new Map([...segmentsOf(field)].map(([unit, part]) => [unit, part.textContent.trim()]));
  const numbers = new Map<Unit, number>();
  for (const [unit, part] of segmentsOf(field)) {
    const digits = /\d+/.exec(shown.get(unit) ?? "")?.[0] ?? part.ariaValueNow;
    if (unit === "period") continue;
    if (!digits) return "";
    numbers.set(unit, Number(digits));
  }
  const period = shown.get("period");
  if (period) numbers.set("hour", ((numbers.get("hour") ?? 0) % 12) + (/p/i.test(period) ? 12 : 0));
  const spell = (units: Unit[], between: string) =>
    units
      .flatMap((unit) => (numbers.has(unit) ? String(numbers.get(unit)).padStart(2, "0") : []))
      .join(between);
  return [spell(["year", "month", "day"], "-"), spell(["hour", "minute"], ":")].filter(Boolean).join("T");
}
