/** The page's visible text, a line per block, bounded. */

import { MAX_TEXT } from "../../shared/see";
import type { Box } from "./box";
import { bestMatches } from "./matching";
import { safeText } from "./secrets";
import { isLigature } from "./text";

/** Stands where a frame's text belongs. A private-use character, removed from the page's own text. */
const FRAME_MARK = "\uf8fe";
const MAX_LINE = 2000;
const MATCHES_KEPT = 30;

interface Lines {
  lines: string[];
  /** The lines of the open dialog, from and to. */
  dialog: [number, number];
}

function linesOf(root: Box, frames: Set<Box>, dialog: Box | null): Lines {
  const found: Lines = { lines: [], dialog: [0, 0] };
  let line = "";
  const flush = (): void => {
    if (line.length > 1 || line.trim()) {
      const tidy = line
        .replace(/[\s\uf8fe]+/g, " ")
        .replace(/ ?\0 ?/g, "\t")
        .trim();
      if (tidy) found.lines.push(tidy);
    }
    line = "";
  };
  const visit = (box: Box, inCell: boolean): void => {
    const kind = box.control?.kind;
    if (box.hidden || box.transparent || kind === "rich" || kind === "code" || isLigature(box)) return;
    const cell = box.display === "table-cell" || box.role === "gridcell" || box.role === "cell";
    const flows = box.display.startsWith("inline") || box.display === "contents";
    // A short cell stays on its row's line whatever it holds; a long one is page layout.
    const flat = cell ? box.end - box.order < 40 : inCell;
    const breaks = !flat && (!flows || box.tag === "br" || box.tag === "text");
    if (breaks || frames.has(box)) flush();
    else if (box.display !== "inline" || box.tag === "br") line += " ";
    if (frames.has(box)) found.lines.push(FRAME_MARK);
    if (box === dialog) found.dialog[0] = found.lines.length;
    for (const part of box.parts) {
      if (typeof part !== "string") visit(part, flat);
      else if (box.tag !== "pre") line += part;
      else {
        part.split("\n").forEach((piece, at) => {
          if (at) flush();
          line += piece;
        });
      }
    }
    if (breaks) flush();
    else if (cell) line += "\0";
    else if (box.display !== "inline") line += " ";
    if (box === dialog) found.dialog[1] = found.lines.length;
  };
  visit(root, false);
  flush();
  return found;
}

/** Keeps a dialog's lines and the best matches with their neighbours, then as much of the top as fits. */
function bounded({ lines, dialog }: Lines, words: string[]): string[] {
  if (lines.reduce((sum, line) => sum + line.length + 1, 0) <= MAX_TEXT) return lines;
  const kept = new Map<number, string>();
  let room = MAX_TEXT;
  const keep = (at: number, reserve: number): void => {
    const line = lines[at];
    if (line === undefined || kept.has(at) || room <= reserve) return;
    const short =
      line.length > Math.min(MAX_LINE, room - 1) ? safeText(line, Math.min(MAX_LINE, room - 1)) : line;
    kept.set(at, short);
    room -= short.length + 1;
  };
  for (let at = lines.indexOf(FRAME_MARK); at >= 0; at = lines.indexOf(FRAME_MARK, at + 1)) keep(at, 40);
  for (let at = dialog[0]; at < dialog[1]; at++) keep(at, MAX_TEXT * 0.6);
  for (const at of bestMatches(lines, words, MATCHES_KEPT)) {
    for (const near of [at, at + 1, at - 1]) keep(near, MAX_TEXT * 0.4);
  }
  for (let at = 0; at < lines.length && room > 40; at++) keep(at, 40);
  return [...kept].sort((a, b) => a[0] - b[0]).map(([, line]) => line);
}

/** The text, and for each of `frames` how many characters come before it. */
export function pageText(root: Box, frames: Box[], dialog: Box | null, words: string[]) {
  const marked = safeText(bounded(linesOf(root, new Set(frames), dialog), words).join("\n"), MAX_TEXT);
  const pieces = marked.split(FRAME_MARK);
  let length = 0;
  const offsets = pieces.map((piece) => {
    length += piece.length;
    return length;
  });
  return { text: pieces.join(""), offsets };
}
