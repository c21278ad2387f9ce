import type { Stakes } from "../../shared/binding";
import type { Action, Element, Page } from "../../shared/protocol.gen";
import type { Reading } from "../run/run";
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

/** What an approved card allows of the very next steps. */
export interface Sequel {
  readonly origins: readonly string[];
  /** More steps follow the one last spent. */
  goesOn: boolean;
  spend(reading: Reading, actions: Action[], stakes: Stakes | null): boolean;
}

/** Getting about a list: scrolling, waiting, coming back to it, and opening or closing a menu. */
export function movesAbout(page: Page, { operation, index }: Action): boolean {
  if (operation === "click") return elementAt(page, index)?.expanded != null;
  return ["scroll", "wait", "open_url", "press"].includes(operation);
}
