/** What may be done to a control once it shows. */

import type { Element as Entry } from "../../shared/protocol.gen";
import {
  HEARS_CLICK,
  HEARS_DOUBLE_CLICK,
  HEARS_DRAG,
  HEARS_HOVER,
  HEARS_PRESS,
  HEARS_RIGHT_CLICK,
  TAKES_NEW,
} from "../../shared/see";
import { type Box, type Control, spacedWords } from "./box";
import { takesOf } from "./listeners";
import { isFileInput, TEXT_ROLES } from "./roles";

type Operations = NonNullable<Entry["operations"]>;

const DATE_MARK = /date|calendar|flatpickr|pikaday|timepicker|check ?(in|out) /;

/** A read-only field that a calendar fills: the extension picks the date for it. */
function hasPicker({ box }: Control, { name = "", placeholder = "" }: Entry): boolean {
  const words = `${box.marks}${box.parent?.marks}${spacedWords(`${box.attribute("name")} ${name}`)}`;
  return (
    DATE_MARK.test(words.replace(/update|validate|candidate/g, "")) || /yyyy|dd.mm|mm.dd/i.test(placeholder)
  );
}

/** A text box with a button that drops its list is a select that can be searched. A search box has none. */
function hasArrow({ box }: Control): boolean {
  const arrow = (inner: Box) => inner.tag === "button" && / (popup|dropdown|arrow) /.test(inner.marks);
  return box.attribute("aria-autocomplete") === "list" && !!box.parent?.find(arrow);
}

function fieldOperations(control: Control, entry: Entry): Operations {
  const { box, kind, role } = control;
  if (entry.secret) return ["click"];
  if (kind === "select")
    return takesOf(box.element) & TAKES_NEW ? ["type", "select", "click"] : ["select", "click"];
  if (box.tag === "select") return ["select"];
  if (role === "slider") return entry.read_only ? [] : ["type", "press"];
  if (kind === "segments") return entry.read_only ? [] : ["type"];
  const picks = role === "combobox" && (entry.read_only || !!entry.options?.length || hasArrow(control));
  const operations: Operations = !entry.read_only || hasPicker(control, entry) ? ["type"] : [];
  if (picks) operations.push("select");
  operations.push("click");
  if (!entry.read_only) operations.push("press");
  if (entry.can_scroll_down || entry.can_scroll_up) operations.push("scroll");
  return operations;
}

export function operationsOf(control: Control, entry: Entry): Operations {
  const { box, kind, role, hears } = control;
  if (kind === "scroller") return ["scroll"];
  if (kind === "drop") return entry.can_scroll_down || entry.can_scroll_up ? ["hover", "scroll"] : ["hover"];
  if (isFileInput(box)) return ["upload"];
  if (TEXT_ROLES.has(role)) return fieldOperations(control, entry);
  if (control.passive) return hears & HEARS_RIGHT_CLICK ? ["right_click", "hover"] : ["hover"];
  const drags = hears & HEARS_DRAG || box.attribute("draggable") === "true";
  // Libraries that drag with plain mouse events leave only a listener for the press.
  const mayDrag = kind === "weak" && hears & HEARS_PRESS && !(hears & HEARS_CLICK);
  const operations: Operations = ["click"];
  // Canvases of boxes time two presses themselves, with no listener for a double click.
  if (hears & HEARS_DOUBLE_CLICK || (kind === "weak" && (drags || hears & HEARS_PRESS)))
    operations.push("double_click");
  if (control.inPlace) operations.push("type");
  if (hears & HEARS_RIGHT_CLICK) operations.push("right_click");
  if (control.opens === "hover" || hears & HEARS_HOVER) operations.push("hover");
  if (drags || mayDrag) operations.push("drag");
  if (entry.can_scroll_down || entry.can_scroll_up) operations.push("scroll");
  return operations;
}
