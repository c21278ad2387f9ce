/** Reading one list of a frame, and working its pager. */

import type { ListView, Sheet, TurnList } from "./protocol.gen";

export type Move = TurnList["move"];

/** How to know the list again on another of its pages. */
export interface Likeness {
  sheet: Sheet | null;
  /** A node in one of its rows. */
  node: string;
  /** As a look gave it. */
  place: string;
  /** Its pager has turned a page, so it needs no other proof of being one. */
  hasTurned: boolean;
}

/** A control of the pager, as the card names it. */
export interface Offer {
  name: string;
  node: string;
  /** A plain link only loads a page. A script may do anything, and a form that posts surely sends something. */
  wiring: "link" | "script" | "post";
  /** The path and query that it leads or posts to. */
  destination: string;
}

export interface Look {
  origin: string;
  path: string;
  view: ListView | null;
  /** Where in the markup its rows stand. A page with one card left shows no repeat to know it by. */
  place: string;
  /** One of its rows holds the node that it was asked for by. */
  holdsNode: boolean;
  /** Differs whenever the list shows other rows. */
  print: string;
  /** How many rows are drawn, with those left out of the view as known. */
  count: number;
  /** By move; for `page`, by number. */
  offers: Record<string, Offer>;
  /** It shows no sign of being half drawn. */
  isSteady: boolean;
  /** The page says that it is loading, or has a timer running that the last move set. */
  isBusy: boolean;
  asksForPassword: boolean;
}

/** A menu of sizes is one offer for them all. */
export const keyOf = (offers: Look["offers"], move: Move, number: number): string =>
  move === "page" || (move === "size" && !offers.size) ? `${move} ${number}` : move;

export interface LookOptions {
  /** How long to wait for a change, if there has been none since the last look. */
  patienceMs: number;
  /** Leave out rows that an accepted look has had. */
  onlyNew: boolean;
  /** Read it even if nothing shows that it has changed. */
  afresh: boolean;
}

export interface ListsApi {
  lookAtList(like: Likeness, options: LookOptions): Promise<Look>;
  /** Makes the move on the list of the last look. False if its control has gone or changed since. */
  moveList(move: Move, number: number): Promise<boolean>;
  openInFrame(url: string): void;
  /** Where the frame and the panes around the list are scrolled to, innermost first. */
  listScroll(): number[];
  /** Scrolls them back there, and stops watching the list. */
  leaveList(tops: number[]): void;
  /** Which of these nodes lie in the row. With none, it is brought into view. Null if it has left the page. */
  nodesInRow(row: string, nodes: string[]): string[] | null;
}
