/** What may be done to a control once it shows. */

import type { Element as Entry } from "../../shared/protocol.gen";
import { HEARS_CLICK, HEARS_DOUBLE_CLICK, HEARS_DRAG, HEARS_HOVER, HEARS_PRESS } from "../../shared/see";
import { type Control, spacedWords } from "./box";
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

function fieldOperations(control: Control, entry: Entry): Operations {
  const { box, kind, role } = control;
  if (entry.secret) return ["click"];
  if (kind === "select") return ["select", "click"];
  if (box.tag === "select") return ["select"];
  if (role === "slider") return entry.read_only ? [] : ["type", "press"];
  const picks = role === "combobox" && (entry.read_only || !!entry.options?.length);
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
  const drags = hears & HEARS_DRAG || box.attribute("draggable") === "true";
  // Libraries that drag with plain mouse events leave only a listener for the press.
  const mayDrag = kind === "weak" && hears & HEARS_PRESS && !(hears & HEARS_CLICK);
  const operations: Operations = ["click"];
  // Canvases of boxes time two presses themselves, with no listener for a double click.
  if (hears & HEARS_DOUBLE_CLICK || (kind === "weak" && (drags || hears & HEARS_PRESS)))
    operations.push("double_click");
  if (control.opens === "hover" || hears & HEARS_HOVER) operations.push("hover");
  if (drags || mayDrag) operations.push("drag");
  if (entry.can_scroll_down || entry.can_scroll_up) operations.push("scroll");
  return operations;
}
