/** What a read-only run may not do, and what the host is told. Free of I/O. */

import { OPERATIONS } from "../../shared/operations.gen";
import type { Action, ActResult, Page } from "../../shared/protocol.gen";
import { elementAt, isToggle } from "./requests";

/** Other keys type, or move a slider or the choice in a list. Enter is left to the risk rule. */
const LOOKING_KEYS = ["Escape", "Tab", "Shift+Tab", "Enter"];

/** Whether it changes what a field or a toggle holds, even one that waits for its form's button. */
export function changesField(page: Page, { operation, index, value }: Action): boolean {
  if (OPERATIONS[operation].risk === "fills") return true;
  if (operation === "press") return !LOOKING_KEYS.includes(value ?? "");
  const element = elementAt(page, index);
  if (operation !== "click" || !element) return false;
  return isToggle(element) || element.checked != null || ["option", "slider"].includes(element.role);
}

/** `refused` is a clause, such as "to close tabs". */
export function onlyReads(refused: string): ActResult & { detail: string } {
  return { verdict: "refused", detail: `This run only reads, so Tabhand refused ${refused}.` };
}
