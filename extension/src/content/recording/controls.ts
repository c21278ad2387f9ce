/** Which of a table's controls an event was meant for. */

import type { Element as Entry } from "../../shared/protocol.gen";
import type { FrameReading } from "../../shared/see";
import { isOwnNode } from "../card/own";
import { seeApi } from "../see/api";
import { flatParent, focusedElement, holds, shadowRootOf } from "../see/flat";
import { surfaceOf } from "../see/identity";
import { elementOf } from "../see/registry";
import { safeText } from "../see/secrets";

const MAX_VALUE = 20_000;

/** An event does not show what is inside a closed shadow root. */
export function targetOf(event: Event): Element | null {
  const [outermost] = event.composedPath();
  if (!(outermost instanceof Element) || event.composedPath().some((on) => isOwnNode(on as Node)))
    return null;
  let target = outermost;
  if (!(event instanceof PointerEvent)) return shadowRootOf(target) ? focusedElement() : target;
  for (let root = shadowRootOf(target); root; root = shadowRootOf(target)) {
    const inner: Element | null = root.elementFromPoint(event.clientX, event.clientY);
    if (!inner || inner === target) break;
    target = inner;
  }
  return target;
}

export interface Look {
  reading: FrameReading;
  entry: Entry | undefined;
}

/** The target's own words keep it in the table of a crowded page. */
export function lookAt(target: Element): Look {
  const line = target.closest("tr,li,[role=row]") ?? target;
  const words = (line.textContent ?? "").slice(0, 200).toLowerCase().split(/\s+/).filter(Boolean);
  const reading = seeApi.read(target.matches("input,textarea,[contenteditable]") ? [] : words, null);
  return { reading, entry: entryFor(target, reading) };
}

export function entryFor(target: Element, { elements }: FrameReading): Entry | undefined {
  const entries = new Map<Element | null, Entry>();
  for (const entry of elements.filter(({ role }) => role !== "scroller")) {
    const element = elementOf(entry.node ?? "");
    entries.set(element, entry);
    if (element && !entries.has(surfaceOf(element))) entries.set(surfaceOf(element), entry);
  }
  for (let at: Element | null = target; at; at = flatParent(at)) {
    const entry = entries.get(at) ?? (at instanceof HTMLLabelElement ? entries.get(at.control) : undefined);
    if (entry) return entry;
  }
  // A wrapper and its only child are one control, which the table may know by the child.
  const inside = target.childElementCount === 1 ? [...entries].filter(([one]) => holds(target, one)) : [];
  return inside.length === 1 && getComputedStyle(target).cursor === "pointer" ? inside[0]?.[1] : undefined;
}

/** A table cuts a long text short, and a routine must type all of it. */
export function withWholeValue({ reading, entry }: Look): FrameReading {
  const element = elementOf(entry?.node ?? "");
  if (!entry?.value?.endsWith("…") || entry.secret || !(element instanceof HTMLElement)) return reading;
  const value = safeText((element as HTMLTextAreaElement).value ?? element.innerText, MAX_VALUE);
  return { ...reading, elements: reading.elements.map((one) => (one === entry ? { ...one, value } : one)) };
}
