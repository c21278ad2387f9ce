/** What acting needs to know about one element, judged exactly as the table judges it. */

import type { Element as Entry } from "../../shared/protocol.gen";
import type { Identity } from "../../shared/see";
import type { Control } from "./box";
import { EntryWriter } from "./entries";
import { latestSurvey } from "./latest";

function look(element: Element): { control: Control | null; writer: EntryWriter } {
  const survey = latestSurvey(null, element);
  return { control: survey.tree.boxes.get(element)?.control ?? null, writer: new EntryWriter(survey, []) };
}

/** The element's entry as a table read now would have it, without index or opener; null if it would have none. */
export function entryOf(element: Element): Entry | null {
  const { control, writer } = look(element);
  return control && writer.entry(control);
}

/** Equal to the table's role, name and row text while nothing has changed. All empty for a non-control. */
export function identity(element: Element): Identity {
  const { control, writer } = look(element);
  const entry = control && writer.entry(control);
  const [row] = writer.rows.values();
  return { role: entry?.role ?? "", name: entry?.name ?? "", row: row?.text ?? "" };
}

/** What a person sees and clicks for it: the label of a hidden checkbox or file input, else itself. */
export function surfaceOf(element: Element): Element {
  if (!element.matches("input:is([type=checkbox],[type=radio],[type=file],[type=range])")) return element;
  return look(element).control?.surface.element ?? element;
}
