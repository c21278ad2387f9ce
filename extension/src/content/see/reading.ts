/** Puts one frame's table together. */

import type { Element as Entry, Notice } from "../../shared/protocol.gen";
import { type FrameReading, MAX_HEADINGS, type ReadSlot } from "../../shared/see";
import { onwardAmong } from "../lists/onward";
import type { Box, Control } from "./box";
import { EntryWriter } from "./entries";
import { framePlace, frameSlot } from "./frames";
import { namingOf, tidyLabel } from "./names";
import { textBefore } from "./nearby";
import { takeNotices } from "./notices";
import { pageText } from "./pagetext";
import { rank } from "./ranking";
import { isHeading } from "./roles";
import { memberAt } from "./rows";
import { safeLine, safeUrl } from "./secrets";
import type { Survey } from "./survey";
import { backingTextarea } from "./widgets";

/** Table rows with nothing to operate, kept so that a question can be answered from their cells. */
const MAX_PLAIN_ROWS = 100;
const MAX_PAGER_NAME = 60;

function frameLabel(frame: Box, survey: Survey): string {
  const backing = backingTextarea(frame);
  const asEditor = { box: frame, surface: frame, role: "textbox", kind: "rich" as const, hears: 0, backing };
  return safeLine(backing ? namingOf(asEditor, survey.tree).name : tidyLabel(textBefore(frame).text));
}

export function noticesOf({ tree, notices }: Survey): Notice[] {
  return takeNotices(notices, (field) => {
    const control = tree.boxes.get(field)?.control;
    return control ? namingOf(control, tree).name : "";
  });
}

/** A pager may be laid out as a list, but none of its controls is one of many rows' own. */
function markOnward(
  { shown, layers }: Survey,
  controls: Control[],
  entries: Entry[],
  { rows }: EntryWriter,
): void {
  const texts = new Map([...rows.values()].map(({ id, text }) => [id, text]));
  const mayTurn = ({ name = "", row, state, checked, in_header, operations }: Entry) =>
    name.length < MAX_PAGER_NAME &&
    (texts.get(row ?? 0) ?? "").length <= name.length + 12 &&
    (state ?? "ready") === "ready" &&
    operations?.includes("click") &&
    checked == null &&
    !in_header;
  const boxes = controls.flatMap(({ box }, at) =>
    mayTurn(entries[at] as Entry) && !layers.isInTour(box) ? box : [],
  );
  const onward = onwardAmong(boxes, shown);
  const entry = entries[controls.findIndex(({ box }) => box === onward)];
  if (entry) entry.onward = true;
}

/** Without the notices, which differ from one reading to the next even of a page that is at rest. */
export function readFrame(survey: Survey, words: string[]): FrameReading {
  const { tree, layers, humanCheck } = survey;
  const writer = new EntryWriter(survey, words);
  const ranks = rank(survey, words);
  const controls = [...ranks.keys()];
  const indexes = new Map(controls.map((control, at) => [control, at + 1]));
  const elements = controls.map((control, at) => {
    const entry = writer.entry(control);
    entry.index = at + 1;
    if (control.opener) entry.opener = indexes.get(control.opener) ?? null;
    return entry;
  });
  markOnward(survey, controls, elements, writer);
  const plainRows = survey.shown.filter((box) => box.tag === "tr" && !box.controls);
  for (const box of plainRows.slice(0, MAX_PLAIN_ROWS)) {
    const member = memberAt(box);
    if (member) writer.rowOf(member);
  }
  const frames = survey.frames.filter((frame) => !humanCheck.parts.has(frame));
  const { text, offsets } = pageText(tree.root, frames, layers.modal, words);
  const slots = frames.map(
    (frame, at): ReadSlot => ({
      ...frameSlot(frame.element),
      elementsBefore: controls.filter(({ box }) => box.order < frame.order).length,
      textBefore: offsets[at] ?? text.length,
      label: frameLabel(frame, survey),
      context: {
        ...writer.surroundings(frame),
        ...(layers.isBehindModal(frame) && { state: "behind_modal" }),
      },
    }),
  );

  const page = document.scrollingElement ?? document.documentElement;
  return {
    place: framePlace(),
    slots,
    origin: window.origin,
    url: safeUrl(location.href, 2000),
    title: safeLine(document.title, 200),
    language: safeLine(document.documentElement.lang, 20),
    elements,
    ranks: [...ranks.values()],
    rows: [...writer.rows.values()],
    headings: survey.titles
      .filter((title) => isHeading(title) && !title.fold)
      .slice(0, MAX_HEADINGS)
      .map(writer.titleText),
    text,
    notices: [],
    obstacle: humanCheck.unsolved
      ? { kind: "human_check", text: "The page asks for proof that you are human." }
      : null,
    omitted: tree.omitted + survey.controls.length - controls.length,
    canScrollUp: page.scrollTop > 1,
    canScrollDown: page.scrollHeight - page.scrollTop - innerHeight > 4,
    canGoBack: history.length > 1,
    historyIndex: Math.max(0, navigation.currentEntry?.index ?? 0),
  };
}
