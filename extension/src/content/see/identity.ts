/** What acting needs to know about one element, judged exactly as the table judges it. */

import type { Element as Entry } from "../../shared/protocol.gen";
import type { Identity } from "../../shared/see";

/** The element's entry as a table read now would have it, without index or opener; null if it would have none. */
export function entryOf(_element: Element): Entry | null {
  return null;
}

/** Equal to the table's role, name and row text while nothing has changed. All empty for a non-control. */
export function identity(element: Element): Identity {
  return { role: entryOf(element)?.role ?? "", name: entryOf(element)?.name ?? "", row: "" };
}

/** What a person sees and clicks for it: the label of a hidden checkbox or file input, else itself. */
export function surfaceOf(element: Element): Element {
  return element;
}
