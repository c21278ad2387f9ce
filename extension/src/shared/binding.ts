/** How the worker and a frame tie a step to what its card showed. What is compared never leaves the frame. */

import type { Subject } from "./act";
import type { Action } from "./protocol.gen";

export interface BoundStep {
  node: string;
  /** The outermost control that must be opened to show it. */
  opener: string | null;
  action: Action;
}

export interface FieldValue {
  name: string;
  /** Null for a secret. */
  value: string | null;
  /** What it held when the page loaded, if that is known and differs. */
  was: string | null;
}

/** What a step will touch, scrubbed like all text that leaves a frame. */
export interface Stakes {
  /** The row, or the pane's headings and first words. For a dialog or a menu, those of what opened it. */
  record: string;
  /** Whether `record` is the step's own row. */
  isOwnRow: boolean;
  /** What the dialog around the step says. */
  question: string;
  /** The ticked rows that it may act on. */
  selection: string[];
  /** How many more rows the page counts as selected, such as on its other pages. */
  unseen: number;
  /** What its form holds, changed fields first. Empty unless it may send the form. */
  values: FieldValue[];
  /** Stands for the whole text of its row. */
  digest: string;
  /** What the field holds that this step will replace. */
  replaces: string;
}

export interface Change {
  /** A sentence for the user. */
  detail: string;
  /** Only numbers moved, so it may yet prove to be a live counter. */
  mayTick: boolean;
}

/** One way to write a date. */
export interface Spelling {
  pattern: string;
  text: string;
}

export interface BindingApi {
  /** Notes what the steps will touch, in place of any earlier note. Null for an element that is gone. */
  bind(steps: BoundStep[]): (Stakes | null)[];
  /** If nothing has changed since `bind`, the next gesture checks once more just before its input. */
  changeSinceBound(): Change | null;
  /**
   * How the date will be typed: one spelling, several if the order is in doubt, and none if it is picked or
   * set whole. `pattern` is the user's answer to that doubt.
   */
  planDate(field: Subject, value: string, pattern: string | null): Spelling[];
}

const AGE = /\b(\d+|an?|a few) ?(s|m|(sec|second|min|minute)s?) ago\b|\bjust now\b/gi;
const RUNNING_CLOCK = /\b\d?\d:\d\d:\d\d\b/g;

/** An age or a running clock moves on while the user reads the card. */
export function timeless(text: string): string {
  return text.replace(AGE, "").replace(RUNNING_CLOCK, "").replace(/\s+/g, " ").trim();
}
