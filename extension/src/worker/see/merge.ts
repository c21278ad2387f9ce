/** Joins the readings of a tab's frames into one bounded table, in reading order. */

import type { Element as Entry, Page, Row } from "../../shared/protocol.gen";
import { wellFormed } from "../../shared/redact";
import {
  type FrameReading,
  type Identity,
  MAX_ELEMENTS,
  MAX_HEADINGS,
  MAX_NOTICES,
  MAX_TEXT,
  type ReadSlot,
} from "../../shared/see";

/** A frame that was read, with the frames shown inside it. */
export interface FrameTree {
  frameId: number;
  documentId: string;
  reading: FrameReading;
  children: { slot: ReadSlot; tree: FrameTree }[];
}

export interface Target {
  frameId: number;
  documentId: string;
  node: string;
  origin: string;
  /** As it was when read. */
  identity: Identity;
}

export interface Snapshot {
  page: Page;
  targets: Map<number, Target>;
}

interface Placed {
  entry: Entry;
  identity: Identity;
  rank: number;
  frame: FrameTree;
  opener: Entry | undefined;
}

/** More than any one frame numbers, so that frames' rows, groups and forms never collide. */
const IDS_PER_FRAME = 100_000;

const framesOf = (tree: FrameTree): FrameTree[] => [tree, ...tree.children.flatMap((c) => framesOf(c.tree))];

function inherit(entry: Entry, slot: ReadSlot, base: number): void {
  const { state, form, form_method, section, dialog, landmark } = slot.context;
  if (entry.box) {
    const [left, top, width, height] = entry.box;
    entry.box = [left + Math.round(slot.left), top + Math.round(slot.top), width, height];
  }
  if (state) {
    entry.state = state;
    delete entry.operations;
  }
  if (entry.form == null && form != null) Object.assign(entry, { form: form + base, form_method });
  if (entry.input_type === "rich" && slot.label) entry.name = slot.label;
  if (section) entry.section ??= section;
  if (dialog != null) entry.dialog ??= dialog;
  if (landmark) entry.landmark ??= landmark;
}

function place(frame: FrameTree, frames: FrameTree[], rows: Row[]): Placed[] {
  const { reading } = frame;
  const base = frames.indexOf(frame) * IDS_PER_FRAME;
  for (const row of reading.rows) rows.push({ ...row, id: row.id + base, group: row.group + base });
  const rowTexts = new Map(reading.rows.map((row) => [row.id, row.text]));
  const placed = reading.elements.map((entry, at): Placed => {
    const identity = { role: entry.role, name: entry.name ?? "", row: rowTexts.get(entry.row ?? 0) ?? "" };
    if (entry.row != null) entry.row += base;
    if (entry.form != null) entry.form += base;
    if (reading.origin !== frames[0]?.reading.origin) entry.frame_origin = reading.origin;
    const opener = entry.opener ? reading.elements[entry.opener - 1] : undefined;
    return { entry, identity, rank: reading.ranks[at] ?? 0, frame, opener };
  });
  for (const { slot, tree } of frame.children.toReversed()) {
    const inner = place(tree, frames, rows);
    for (const { entry } of inner) inherit(entry, slot, base);
    placed.splice(slot.elementsBefore, 0, ...inner);
  }
  return placed;
}

function textOf(frame: FrameTree): string {
  let text = frame.reading.text;
  for (const { slot, tree } of frame.children.toReversed()) {
    const inner = textOf(tree);
    if (inner)
      text = [text.slice(0, slot.textBefore).trim(), inner, text.slice(slot.textBefore).trim()].join("\n");
  }
  return text.trim();
}

export function mergeFrames(table: string, top: FrameTree): Snapshot {
  const frames = framesOf(top);
  const readings = frames.map((frame) => frame.reading);
  const rows: Row[] = [];
  const all = place(top, frames, rows);
  // An opener ranks at least as high as what it opens, and comes first among equals.
  const best = new Set(all.toSorted((a, b) => b.rank - a.rank).slice(0, MAX_ELEMENTS));
  const entries = new Set([...best].map(({ entry }) => entry));
  const kept = all.filter((one) => best.has(one) && (!one.opener || entries.has(one.opener)));
  const targets = new Map<number, Target>();
  kept.forEach(({ entry, identity, frame: { frameId, documentId, reading } }, at) => {
    entry.index = at + 1;
    targets.set(entry.index, {
      frameId,
      documentId,
      node: entry.node ?? "",
      origin: reading.origin,
      identity,
    });
  });
  for (const { entry, opener } of kept) if (opener) entry.opener = opener.index;
  const used = new Set(kept.map(({ entry }) => entry.row));
  const { url, title, language, canScrollUp, canScrollDown, canGoBack, historyIndex } = top.reading;
  const page: Page = {
    table,
    url,
    title,
    language,
    elements: kept.map(({ entry }) => entry),
    rows: all.length > kept.length ? rows.filter((row) => used.has(row.id)) : rows,
    headings: readings.flatMap((reading) => reading.headings).slice(0, MAX_HEADINGS),
    text: wellFormed(textOf(top).slice(0, MAX_TEXT * 1.5)),
    notices: readings.flatMap((reading) => reading.notices).slice(0, MAX_NOTICES),
    obstacle: readings.find((reading) => reading.obstacle)?.obstacle ?? null,
    omitted: readings.reduce((sum, reading) => sum + reading.omitted, all.length - kept.length),
    can_scroll_up: canScrollUp,
    can_scroll_down: canScrollDown,
    can_go_back: canGoBack,
    history_index: historyIndex,
  };
  return { page, targets };
}
