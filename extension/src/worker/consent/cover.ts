import type { Action, Page } from "../../shared/protocol.gen";

/** What a card that listed a job's items allows. It also stands for the harmless steps between them. */
export interface Cover {
  readonly origins: readonly string[];
  /** Set where the card spoke of no other steps. */
  readonly onlyNamed?: boolean;
  /** Whether the card named these very actions. If so they are used up. */
  spend(page: Page, actions: Action[]): boolean;
  /** The actions last spent were not taken after all. */
  refund?(): void;
  /** The user approved these, which it did not cover, on a card of their own. */
  approved?(page: Page, actions: Action[]): void;
}
