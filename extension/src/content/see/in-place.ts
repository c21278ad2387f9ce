/** Text that is edited where it stands: a grid's cell, a title that a click turns into a field. */

import { EDITABLE, HEARS_CLICK, HEARS_DOUBLE_CLICK, HEARS_DRAG, HEARS_PRESS } from "../../shared/see";
import { type Box, controlsIn } from "./box";
import { pictureText, tooltipOf } from "./icons";
import { hearsOf } from "./listeners";
import { isHeading } from "./roles";
import { textOf } from "./text";

const MAX_TEXT = 200;
const SAYS_EDITABLE = /(?<! not?| non) (editable|inline edit\w*|in ?place) /;
const INVITES = /\b(click|tap) to (edit|rename|change)/i;
const NAMES_RECORD = / (title|name|label|rename|edit) /;

export const isCell = (box: Box): boolean => box.tag === "td" || /^(grid)?cell$/.test(box.role);

function hasOwnPencil(box: Box): boolean {
  const [pencil] = box.controls === 1 && isHeading(box) ? controlsIn(box) : [];
  if (pencil?.role !== "button" || textOf(pencil.box)) return false;
  return /^(edit|rename)$/i.test(pencil.box.attribute("aria-label") || pictureText(pencil.box));
}

/** A spreadsheet has a cell cursor, so its table follows the press itself. A list's rows wait for a click. */
function isSheetCell(box: Box, hears: number): boolean {
  const table =
    box.tag === "td" && !hears && !box.controls ? box.closest((above) => above.tag === "table", 4) : null;
  return (
    !!table && (hearsOf(table) & (HEARS_CLICK | HEARS_PRESS)) === HEARS_PRESS && !hearsOf(box.parent ?? box)
  );
}

/** A double click alone may as well open or select, so it takes a second sign. */
export function editsInPlace(box: Box, hears: number): boolean {
  const pressed = hears & (HEARS_CLICK | HEARS_DOUBLE_CLICK);
  if (!pressed && !isCell(box) && !isHeading(box)) return false;
  if (box.fields || box.end - box.order > 8 || box.element instanceof SVGElement) return false;
  if (box.role === "row" || box.role === "columnheader" || box.tag === "tr" || box.tag === "th") return false;
  const text = textOf(box);
  if (text.length > MAX_TEXT || !(text || isCell(box)) || box.attribute("aria-readonly") === "true")
    return false;
  if (hasOwnPencil(box)) return true;
  if (controlsIn(box).some((inner) => inner.role !== "button" || textOf(inner.box))) return false;
  if (hears & EDITABLE || SAYS_EDITABLE.test(box.marks) || isSheetCell(box, hears)) return true;
  if (
    !pressed ||
    box.element.parentElement?.querySelector(":scope > :is(input, textarea)")?.checkVisibility()
  )
    return false;
  if (box.cursor === "text" || INVITES.test(tooltipOf(box))) return true;
  const titles = isHeading(box) || box.tag === "label" || NAMES_RECORD.test(box.marks);
  return (
    titles && (hears & (HEARS_DOUBLE_CLICK | HEARS_DRAG)) === HEARS_DOUBLE_CLICK && box.cursor !== "pointer"
  );
}
