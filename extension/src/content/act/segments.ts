/** Types a date or a time into a field whose parts each take their own digits. */

import { segmentedValue, segmentsOf, type Unit } from "../see/segments";
import { hasFocus } from "./field";
import { Failed, type Hand } from "./hand";
import { blur, focus } from "./synthetic";

const WRITTEN =
  /^(?:(?<year>\d{4})-(?<month>\d\d)(?:-(?<day>\d\d))?)?[T ]?(?:(?<hour>\d\d?):(?<minute>\d\d)(?::\d\d)?)?$/;

export async function typeSegments(hand: Hand, field: Element, value: string): Promise<void> {
  const wanted: Partial<Record<Unit, string>> = { ...WRITTEN.exec(value.trim())?.groups };
  if (!wanted.year && !wanted.hour) throw new Failed(`“${value}” is not a date or a time.`);
  const expected = [[wanted.year, wanted.month, wanted.day].filter(Boolean).join("-")];
  const units = [...segmentsOf(field).keys()];
  if (wanted.hour) {
    const hour = Number(wanted.hour);
    expected.push(`${wanted.hour.padStart(2, "0")}:${wanted.minute}`);
    wanted.hour = String(units.includes("period") ? hour % 12 || 12 : hour).padStart(2, "0");
    wanted.period = hour < 12 ? "a" : "p";
    wanted.second = "00";
  }
  for (const [nth, unit] of units.entries()) {
    const [part, keys] = [segmentsOf(field).get(unit), wanted[unit]];
    if (!part || !keys) continue;
    // The parts of an empty field may be drawn only once it has the focus.
    if (!nth) await hand.click(part, { preparing: true });
    if (!hasFocus(part)) focus(part);
    await hand.pause();
    if (!hasFocus(field)) throw new Failed("The field would not take the keyboard.");
    for (const key of keys) await hand.press(key);
  }
  await hand.pause(0);
  blur();
  await hand.settle();
  const held = segmentedValue(field);
  hand.report(held);
  if (!expected.every((piece) => held.includes(piece)))
    throw new Failed(held ? `The field holds “${hand.value}” instead.` : "The field is not filled in whole.");
}
