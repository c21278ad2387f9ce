/** Tag inputs: a text box whose entries become chips, each with a cross that removes it. */

import { type Box, type Control, perBox } from "./box";
import { hasWords, textOf, textWithout } from "./text";

export const TAGGING =
  /tagify|tag-?it|tags?[-_]*(input|field|editor|box)|input[-_]*tags?|chips?[-_]*(input|list|grid)|token(field|izer|-input)|(^|\s)(tags|chips)(\s|$)/i;
const CHIP = / (tag|chip|token|pill|tagit choice) /;
const REMOVES = /\b(close|remove|delete|clear|cancel|dismiss|x|times)\b|^[×✕✖]$/i;
const MAX_CHIP_TEXT = 60;

const isChip = (box: Box): boolean =>
  CHIP.test(box.marks) && box.tag !== "label" && !box.fields && hasWords(chipText(box));

const chipText = (chip: Box): string =>
  textWithout(chip, (inner) => inner.control && REMOVES.test(textOf(inner) || "x")).replace(/\s*[×✕✖]$/, "");

function chipsIn(box: Box, found: Box[] = []): Box[] {
  for (const kid of box.shownKids) {
    const inner = CHIP.test(kid.marks) && kid.shownKids.filter(isChip).length > 1;
    if (!inner && isChip(kid)) found.push(kid);
    else if (!kid.fields || kid.kids.length) chipsIn(kid, found);
  }
  return found;
}

/** The box that is drawn as the field, with the chips and the text box in it. */
export const tagBoxOf = perBox((field): Box | null => {
  if (field.tag === "textarea" || field.tag === "select") return null;
  let outermost: Box | null = null;
  for (let at = field.parent; at?.fields === 1 && field.depth - at.depth <= 3; at = at.parent) {
    if (at.end - at.order > 300) break;
    const holdsChips = at === field.parent && at.kids.some((kid) => kid.controls && isChip(kid));
    if (holdsChips || TAGGING.test(`${at.tag} ${at.classes}`)) outermost = at;
  }
  return outermost;
});

export const tagsIn = (tagBox: Box): string[] => chipsIn(tagBox).map(chipText);

/** The text of the chip that this control removes, given what the control is called; else empty. */
export function removedBy({ box }: Control, name: string): string {
  if (!REMOVES.test(name) || (hasWords(textOf(box)) && textOf(box).length > 1)) return "";
  const chip = box.parent?.closest(
    (above) => CHIP.test(above.marks) && textOf(above).length > textOf(box).length,
    2,
  );
  const text = chip && chip.controls <= 2 ? chipText(chip) : "";
  return text.length <= MAX_CHIP_TEXT ? text : "";
}
