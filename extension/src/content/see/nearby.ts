/** The text beside a control, which is its label where the markup gives it none. */

import { type Box, controlsIn, type Part } from "./box";
import { isHeading, TEXT_ROLES } from "./roles";
import { hasWords, isInline, oneLine, textOf } from "./text";

const MAX_LABEL = 100;
const MAX_CLIMB = 4;
const BOUNDS = /^(form|fieldset|body|dialog|tr|li|section|table)$/;

export interface Nearby {
  text: string;
  /** The markup or a colon says that it is a label. */
  sure: boolean;
  sameLine: boolean;
}

const NOTHING: Nearby = { text: "", sure: false, sameLine: false };

const labelsAnother = (box: Box): boolean => {
  const control = box.tag === "label" && (box.element as HTMLLabelElement).control;
  return !!control && control.checkVisibility();
};

const overlapsInHeight = (a: DOMRect, b: DOMRect): boolean => a.top < b.bottom - 2 && b.top < a.bottom - 2;

const isAbove = (a?: Box, b?: Box): boolean => !!a && !!b && a.rect.bottom <= b.rect.top + 4;

/** An inline child counts as a line where the block has no text of its own to join it to another. */
function linesOf(block: Box): Box[] {
  const kids = isInline(block) ? [] : block.shownKids.filter(textOf);
  const [only] = kids;
  if (only && kids.length === 1 && only.kids.length > 1 && textOf(only) === textOf(block))
    return linesOf(only);
  const stacked = kids.length === 2 && kids.some((kid) => !isInline(kid));
  return stacked ? kids : kids.filter((kid) => !isInline(kid));
}

/** The box and those around it that may have its label among their siblings. Bare wrappers cost no level. */
function* outwards(box: Box): Generator<Box & { parent: Box }> {
  for (
    let at = box, climbed = 0;
    at.parent && climbed <= MAX_CLIMB && box.depth - at.depth < 12;
    at = at.parent
  ) {
    yield at as Box & { parent: Box };
    if (at.parent.kids.length > 1) climbed++;
  }
}

/** A sentence on a line of its own is an instruction or the page's prose, unless it asks something. */
function readsAsLabel({ text, sure, sameLine }: Nearby): boolean {
  if (sure) return text.length <= 2 * MAX_LABEL;
  if (text.length > MAX_LABEL) return false;
  return sameLine || /[?？]\W*$/.test(text) || (text.split(" ").length <= 6 && !/[.!。]["”]?$/.test(text));
}

/** The run of text on one side of a box among its siblings. `blocked` if a field came first. */
function beside(box: Box, step: 1 | -1, anyLabel = false): Nearby & { blocked: boolean } {
  const parts: Part[] = box.parent?.parts ?? [];
  let text = "";
  let sure = false;
  let blocked = false;
  let sameLine = true;
  const from = box.place;
  for (let at = from + step; Math.abs(at - from) < 24; at += step) {
    const part = parts[at];
    if (part === undefined) break;
    let piece = typeof part === "string" ? part : "";
    if (typeof part !== "string") {
      if (part.hidden) continue;
      blocked =
        part.fields > 0 || part.tag === "input" || part.tag === "hr" || (!anyLabel && labelsAnother(part));
      if (blocked || (part.tag === "br" && (step > 0 || hasWords(text)))) break;
      if (!isInline(part) && hasWords(text)) break;
      if (
        part.controls &&
        (part.control?.role !== "link" || !hasWords(text)) &&
        step < 0 &&
        part.tag !== "label"
      ) {
        blocked = hasWords(textOf(part));
        if (blocked) break;
        continue;
      }
      if (
        part.controls &&
        (part.control ? part.control.role !== "link" : !isInline(part) && part.tag !== "label")
      )
        break;
      sameLine &&=
        part.tag !== "br" && (isInline(part) || !!box.fold || overlapsInHeight(part.rect, box.rect));
      // Of a block with several lines, the one next to the control.
      const lines = linesOf(part);
      const label = lines.find(
        (line) => line.tag === "label" || isHeading(line) || / (label|title|name) /.test(line.marks),
      );
      // Side by side with the control, the lines are a title and its explanation.
      const titled =
        sameLine && !box.fold && lines.length > 1 && lines.length < 4 && isAbove(lines[0], lines[1]);
      const nearest = titled
        ? lines[0]
        : textOf(part).length > 40 && lines.length > 1 && lines.at(step > 0 ? 0 : -1);
      piece = ` ${textOf(label ?? (nearest || part))} `;
      sure ||=
        /^(label|th|dt)$/.test(part.tag) ||
        part.marks.includes(" label ") ||
        (label ?? (part.kids.length === 1 ? part.kids[0] : null))?.tag === "label";
    }
    text = step < 0 ? piece + text : text + piece;
    if (typeof part !== "string" && (!isInline(part) || part.tag === "label") && hasWords(text)) break;
  }
  text = oneLine(text);
  return hasWords(text)
    ? { text, sure: sure || /[:：]\W*$/.test(text), sameLine, blocked }
    : { ...NOTHING, blocked };
}

function search(box: Box, step: 1 | -1): Nearby {
  for (const at of outwards(box)) {
    const found = beside(at, step);
    if (found.text) return readsAsLabel(found) ? found : NOTHING;
    if (found.blocked || BOUNDS.test(at.parent.tag)) break;
    // What follows a block is the next thing, not this one's label.
    if (step > 0 && at.parent.display === "block" && box.depth - at.depth > 0) break;
  }
  return NOTHING;
}

export const textBefore = (box: Box): Nearby => search(box, -1);
export const textAfter = (box: Box): Nearby => search(box, 1);

/** The text that leads a line of controls, such as the question before a row of radios. */
export function leadOf(box: Box): Nearby {
  for (const at of outwards(box)) {
    if (at.parent.controls > 40 || /^(form|body|fieldset|table|tbody)$/.test(at.parent.tag)) break;
    const first = at.parent.parts.find((part) => typeof part !== "string" && part.controls) as
      | Box
      | undefined;
    // The text before the first of several fields is that field's own label.
    const leader = first && controlsIn(first)[0];
    const alone = first?.fields === 1 && (!first.holds(box) || first === box);
    const taken =
      alone && !!leader && TEXT_ROLES.has(leader.role) && (box.fields > 0 || at.parent.fields > 1);
    const found = first && !taken ? beside(first, -1, !first.control || !box.fields) : NOTHING;
    if (found.text) return readsAsLabel(found) ? found : NOTHING;
  }
  return NOTHING;
}
