import type { Action, Element, Page } from "../../shared/protocol.gen";
import { elementAt } from "./requests";

/** What a card for several steps allows. */
export interface Cover {
  readonly origins: readonly string[];
  /** Whether a harmless step is one of those that the card allowed between the ones it named. */
  leadsOn(page: Page, action: Action): boolean;
  /** Whether the card named these very actions. If so they are used up. */
  spend(page: Page, actions: Action[]): boolean;
  /** The actions last spent were not taken after all. */
  refund?(): void;
  /** The user approved these, which it did not cover, on a card of their own. */
  approved?(page: Page, actions: Action[]): void;
  /** A walk has brought the row with these cells and controls into view. */
  shown?(page: Page, cells: string[], controls: Element[]): void;
}

/** Getting about a list: scrolling, waiting, coming back to it, and opening or closing a menu. */
export function movesAbout(page: Page, { operation, index }: Action): boolean {
  if (operation === "click") return elementAt(page, index)?.expanded != null;
  return ["scroll", "wait", "open_url", "press"].includes(operation);
}
