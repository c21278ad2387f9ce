/** The card: what it shows, what it may answer, and how the worker mounts it in a page. */

import type { GateCommand } from "./writes";

export interface Box {
  left: number;
  top: number;
  width: number;
  height: number;
}

/** A run of a sentence. `name` and `value` come from the page or the goal, and are set apart as quoted. */
export interface Phrase {
  text: string;
  kind?: "name" | "value";
}

export interface Line {
  phrases: Phrase[];
  /** The row, dialog or section that tells the element from its twins. */
  context: string;
  /** What its field holds now, and will lose. */
  replaces?: string;
  /** For a choice between readings of the goal: the steps, in place of a sentence. */
  outline?: ReadingLine[];
}

/** More that a step touches, under a label: its record, the ticked rows, its form's values. */
export interface Fact {
  label: string;
  lines: Line[];
}

/** A field that the run has filled, on the card that would send it. */
export interface ChangeLine {
  name: string;
  old: string;
  value: string;
  canEdit: boolean;
  /** The old value is known whole, so it can be put back. */
  canStrike: boolean;
}

/** One step of the goal, in the host's words. */
export interface ReadingLine {
  text: string;
  depth: number;
}

interface Common {
  goal: string;
  /** On a run's first card. One that offers the reading as a choice has it empty, and leaves it to the next. */
  reading?: ReadingLine[];
  /** The tab's origin. */
  site: string;
  /** The origins of the frames that hold the targets, where they differ from the tab's. */
  frames: string[];
}

export type CardView = Common &
  (
    | {
        kind: "approve";
        lines: Line[];
        facts?: Fact[];
        changes?: ChangeLine[];
        /** What else Approve allows. */
        terms?: string;
        /** The host knows no way to take it back. */
        lasting?: boolean;
        lapse?: string;
        warning: string | null;
        offerRun: boolean;
        offerCorrection?: boolean;
      }
    | { kind: "list"; text: string; lines: Line[]; terms: string; warning: string | null }
    | { kind: "draft"; text: string; draft: string; terms: string }
    | { kind: "choose"; text: string; lines: Line[] }
    | { kind: "value"; text: string }
    | { kind: "hand_over" | "point" | "show"; text: string }
  );

export type CardAnswer =
  | { choice: "continue" | "correct" | "show" | "deny" }
  /** `struck` has the positions of the fills or changes that the user struck out, and `edits` their new texts. */
  | { choice: "approve" | "approve_run"; struck?: number[]; edits?: Record<number, string> }
  | { choice: "pick"; position: number }
  | { choice: "value"; text: string };

export type FromCard =
  | { type: "size"; height: number }
  | { type: "covered" }
  | { type: "show_tab" }
  | { type: "answer"; answer: CardAnswer };

export type ToCard =
  | { type: "view"; view: CardView; width: number | null; pixelRatio: number | null }
  | { type: "placed"; height: number };

export const WINDOW_WIDTH = 420;
export const MAX_DRAFT_LENGTH = 20_000;

/** Port names. Each is followed by the card's single-use token. */
export const CARD_PORT = "card:";
export const MOUNT_PORT = "mount:";

export interface Mark {
  node: string;
  /** Shown in a tag on the highlight. */
  number: number | null;
  /** Outlined in place of the node, for a target that exists only as pixels. */
  area?: Box;
}

export interface Mount {
  token: string;
  /** Whether the card may make the page inert, which it does only to get above a modal of the page's. */
  mayBlock: boolean;
  /** What the card should keep clear of, in the top frame's viewport. */
  avoid: Box[];
}

/** What the DOM says about a control's effect, beyond the element table. It never leaves the extension. */
export interface Wiring {
  /** Attributes tie it to a request or a handler, as in `data-method`, `hx-post` or `onchange`. */
  scripted: boolean;
  /** It is styled as dangerous, or asks for confirmation. */
  alarming: boolean;
  /** It is a link that loads another document. */
  navigates: boolean;
  /** The path and query that it, or its form, leads to. */
  destination: string;
  /** Whether its form has a button that submits it. */
  formSubmits: boolean;
  /** It is in no such form, but its dialog or page has a button for saving. Known only for a step's own field. */
  awaitsButton?: boolean;
  /** Whether the form, or the field, is marked up as a search. */
  search: boolean;
  /** The language that its own markup declares, or else the page's. */
  language: string;
}

/** What the user pointed at. */
export interface Pointed {
  /** The node under the pointer and those around it, innermost first. */
  nodes: string[];
  /** Some of its words, so that a crowded page keeps it in the next table. They stay in the extension. */
  words: string[];
}

export interface CardApi {
  /** Takes the user's next click from the page. Null if the card goes first. */
  awaitPointing(token: string): Promise<Pointed | null>;
  /** Null where the card could not be shown safely: the viewport is tiny or the document is sandboxed. */
  mountCard(mount: Mount): { width: number; pixelRatio: number } | null;
  /** Shows the mounted card, and returns the height that it was given. */
  placeCard(token: string, height: number): number;
  /** Brings the first node into view and outlines them all. Returns their boxes in this frame. */
  highlight(token: string, marks: Mark[], reveal: boolean): { boxes: Box[]; scrolled: boolean };
  /** Removes the card and the highlights, and gives the focus back. */
  removeCard(token: string): void;
  /** Says it to a screen reader. The page could find out what was said. */
  announce(text: string): void;
  /** False if the page has no gate for its writes yet. */
  tellGate(command: GateCommand): boolean;
  wiring(nodes: string[], forStep: boolean): (Wiring | null)[];
}
