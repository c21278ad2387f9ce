/** What the worker and a frame's content script say to each other about reading the page. */

import type { Element as Entry, Notice, Obstacle, Row } from "./protocol.gen";

export const MAX_ELEMENTS = 600;
export const MAX_TEXT = 12_000;
export const MAX_OPTIONS = 250;
export const MAX_NOTICES = 12;
export const MAX_HEADINGS = 60;
export const MAX_FRAMES = 24;

export const HEARS_CLICK = 1;
export const HEARS_DOUBLE_CLICK = 2;
export const HEARS_PRESS = 4;
export const HEARS_HOVER = 8;
export const HEARS_DRAG = 16;
export const HEARS_DROP = 32;
export const HEARS_RIGHT_CLICK = 64;
// These are no events, but what the element's component was told: that its text can be edited, that it
// holds several values, and that any text may be one.
export const EDITABLE = 128;
export const TAKES_SEVERAL = 256;
export const TAKES_NEW = 512;
export const HEARS_BY_EVENT: Record<string, number> = {
  click: HEARS_CLICK,
  dblclick: HEARS_DOUBLE_CLICK,
  mousedown: HEARS_PRESS,
  mouseup: HEARS_PRESS,
  pointerdown: HEARS_PRESS,
  mouseenter: HEARS_HOVER,
  mouseover: HEARS_HOVER,
  pointerenter: HEARS_HOVER,
  dragstart: HEARS_DRAG,
  drop: HEARS_DROP,
  contextmenu: HEARS_RIGHT_CLICK,
};

/**
 * An element with listeners: child indexes from the document (-1 enters a shadow root), tag, HEARS_ bits,
 * and the tooltip that its framework would draw for it.
 */
export type Listener = [path: number[], tag: string, hears: number, tooltip?: string];

/** What must still hold for an element to be the one that was approved. */
export interface Identity {
  role: string;
  name: string;
  row: string;
}

/** Where a frame hangs: its index in each ancestor's `frames`, or -1 inside a shadow root. */
export interface FramePlace {
  path: number[];
  width: number;
  height: number;
}

/** A frame element as its parent sees it. The box is its content box. */
export interface FrameSlot {
  index: number;
  left: number;
  top: number;
  width: number;
  height: number;
}

export interface FrameLayout {
  place: FramePlace;
  slots: FrameSlot[];
}

/** A visible frame element, and what its content inherits from the page around it. */
export interface ReadSlot extends FrameSlot {
  /** How many of the parent's elements, and characters of its text, come before it. */
  elementsBefore: number;
  textBefore: number;
  label: string;
  context: Pick<Entry, "state" | "form" | "form_method" | "section" | "dialog" | "landmark">;
}

/** One frame's table. Indexes, rows and forms are numbered within the frame. */
export interface FrameReading {
  place: FramePlace;
  slots: ReadSlot[];
  origin: string;
  url: string;
  title: string;
  language: string;
  elements: Entry[];
  /** How much each element deserves its place when frames together overflow the table. */
  ranks: number[];
  rows: Row[];
  headings: string[];
  text: string;
  notices: Notice[];
  obstacle: Obstacle | null;
  omitted: number;
  canScrollUp: boolean;
  canScrollDown: boolean;
  canGoBack: boolean;
  historyIndex: number;
}

export interface SeeApi {
  /** `listeners` is null where the frame could not be probed; those found earlier then stand. */
  read(words: string[], listeners: Listener[] | null): FrameReading;
  frameLayout(): FrameLayout;
}
