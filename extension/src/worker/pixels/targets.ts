/** Turns the text that the host read in a capture into rows and elements of the table. */

import type { Box } from "../../shared/card";
import { overlap, PAINTED, type Sighting } from "../../shared/pixels";
import type { Element, Page, PaintedText, Row } from "../../shared/protocol.gen";
import { callFrame } from "../frames";
import type { Capture } from "./capture";
import type { PlacedPicture } from "./views";

const MAX_TEXTS = 300;
const MAX_LENGTH = 500;
/** Above the ids of any frame's own rows. */
const FIRST_ROW = 50_000_000;

export interface Label {
  text: string;
  /** In the top frame's viewport. */
  area: Box;
  picture: PlacedPicture;
}

export function sightingOf({ text, area, picture: { node, offset } }: Label): Sighting {
  return { node, text, x: area.left + area.width / 2 - offset.x, y: area.top + area.height / 2 - offset.y };
}

/** The host's boxes are untrusted: one that lies on no picture is dropped. */
function placed({ pictures, bounds, scale }: Capture, { text, box }: PaintedText): Label[] {
  if (typeof text !== "string" || !Array.isArray(box) || box.length !== 4 || !box.every(Number.isFinite))
    return [];
  const [x = 0, y = 0, width = 0, height = 0] = box.map((number) => number / scale);
  const whole = { left: bounds.left + x, top: bounds.top + y, width, height };
  const centre = { left: whole.left + width / 2, top: whole.top + height / 2, width: 1, height: 1 };
  const picture = pictures.findLast(({ box }) => overlap(box, centre));
  const area = picture && overlap(whole, picture.box);
  return area ? [{ text: text.slice(0, MAX_LENGTH), area, picture }] : [];
}

/** Each frame redacts its own labels, and drops those that are covered. Null for a human check. */
export async function labelsOf(
  tabId: number,
  capture: Capture,
  texts: PaintedText[],
): Promise<Label[] | null> {
  const read = texts.slice(0, MAX_TEXTS).flatMap((text) => placed(capture, text));
  const labels: Label[] = [];
  for (const [documentId, inFrame] of Map.groupBy(read, ({ picture }) => picture.documentId)) {
    const vetted = await callFrame({ tabId, documentId }, "vetSightings", inFrame.map(sightingOf));
    if (vetted.humanCheck) return null;
    inFrame.forEach((label, at) => {
      const text = vetted.texts[at];
      if (text) labels.push({ ...label, text });
    });
  }
  return labels;
}

function sharesLine({ area, picture }: Label, other: Label): boolean {
  const middle = other.area.top + other.area.height / 2;
  return picture === other.picture && middle > area.top && middle < area.top + area.height;
}

/** The lines that hold a repeated label, such as each record's Delete. Only its line tells it from its twins. */
export function recordLines(labels: Label[]): Label[][] {
  const lines: Label[][] = [];
  for (const label of labels) {
    const line = lines.find(([first]) => first && sharesLine(first, label));
    if (line) line.push(label);
    else lines.push([label]);
  }
  const repeats = (line: Label[]) =>
    line.some(({ text }) => labels.some((other) => other.text === text && !line.includes(other)));
  return lines.filter(repeats).map((line) => line.toSorted((a, b) => a.area.left - b.area.left));
}

/** The labels follow the page's own elements, in their order. */
export function withLabels(page: Page, labels: Label[], origin: string): Page {
  const lines = recordLines(labels);
  const rows = lines.map(
    (line, at): Row => ({
      id: FIRST_ROW + at,
      group: FIRST_ROW,
      position: at + 1,
      count: lines.length,
      text: line.map(({ text }) => text).join("\t"),
    }),
  );
  const own = page.elements ?? [];
  const elements = labels.map((label, at): Element => {
    const { text, area, picture } = label;
    const twinsBefore = labels.slice(0, at).filter((other) => other.text === text).length;
    const { round } = Math;
    return {
      index: own.length + at + 1,
      node: `${PAINTED}${picture.node}:${twinsBefore}:${text}`,
      role: "button",
      name: text,
      operations: ["click", "double_click"],
      row: rows[lines.findIndex((line) => line.includes(label))]?.id,
      frame_origin: picture.origin === origin ? "" : picture.origin,
      box: [round(area.left), round(area.top), round(area.width), round(area.height)],
    };
  });
  return {
    ...page,
    elements: [...own, ...elements],
    rows: [...(page.rows ?? []), ...rows],
    text: [page.text ?? "", ...labels.map(({ text }) => text)].join("\n").trim(),
  };
}
