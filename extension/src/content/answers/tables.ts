/** Reads a table into a sheet, with each spanning cell in its columns and rows. */

import type { Sheet } from "../../shared/protocol.gen";
import type { Box } from "../see/box";
import { pictureText } from "../see/icons";
import { nodeId } from "../see/registry";
import { detachedHeaders } from "../see/tables";
import { core, isButton, isTickBox, safe, said, shownBy } from "./saying";

const MAX_SPAN = 100;
const SAMPLED = 30;

/** A cell in each column that it covers. */
type Line = (Box | undefined)[];

export const isTable = (box: Box): boolean => box.tag === "table" || /^(table|grid|treegrid)$/.test(box.role);
const isHeaderCell = (cell: Box): boolean => cell.tag === "th" || cell.role === "columnheader";

export function rowsIn(box: Box, found: Box[] = [], depth = 0): Box[] {
  for (const kid of box.kids) {
    if (kid.hidden) continue;
    if (kid.tag === "tr" || kid.role === "row") found.push(kid);
    else if (depth < (box.tag === "table" ? 1 : 8)) rowsIn(kid, found, depth + 1);
  }
  return found;
}

function cellsIn(row: Box): Box[] {
  const [only, other] = row.shownKids;
  return only && !other && row.tag !== "tr" && !only.role ? cellsIn(only) : row.shownKids;
}

function spanOf({ element }: Box, way: "col" | "row"): number {
  if (!element.hasAttributes()) return 1;
  const declared = element.getAttribute(`${way}span`) ?? element.getAttribute(`aria-${way}span`);
  // `rowspan="0"` reaches to the end of its group.
  if (way === "row") return declared === "0" ? Number.POSITIVE_INFINITY : Number(declared) || 1;
  return Math.min(MAX_SPAN, Number(declared) || 1);
}

function linesOf(rows: Box[]): Line[] {
  const lines: Line[] = rows.map(() => []);
  rows.forEach((row, at) => {
    let column = 0;
    for (const cell of cellsIn(row)) {
      while (lines[at]?.[column]) column++;
      const [across, down] = [spanOf(cell, "col"), spanOf(cell, "row")];
      for (let below = at; below < at + down && rows[below]?.parent === row.parent; below++) {
        for (let step = 0; step < across; step++) (lines[below] as Line)[column + step] = cell;
      }
      column += across;
    }
  });
  return lines;
}

function isHeaderRow(row: Box, first: boolean): boolean {
  const cells = cellsIn(row);
  if (row.parent?.tag === "thead") return true;
  if (cells.length > 1 && cells.every(isHeaderCell)) return true;
  const filled = cells.filter(said);
  if (!first || filled.length < 2) return false;
  const bold = (cell: Box) => /^(b|strong)$/.test(core(cell).tag);
  return filled.every((cell) => isHeaderCell(cell) || bold(cell)) || / (head|header) /.test(row.marks);
}

function namesOf(headers: Line[], width: number): string[] {
  const name = (cell: Box) => (said(cell) || pictureText(cell)).replace(/[\s▲▼△▽↑↓⇅↕]+$/u, "");
  // A row of filter fields names nothing.
  const filters = (cell: Box) => !!cell.find((inner) => /^(input|select)$/.test(inner.tag));
  const naming = headers.filter((line) => new Set(line).size > 1 || width === 1);
  return Array.from({ length: width }, (_, column) => {
    const above = naming.flatMap((line) => line[column] ?? []).filter((cell) => !filters(cell));
    return safe([...new Set(above.map(name))].filter(Boolean).join(" "));
  });
}

/** Row selectors and the buttons that every row has are no data. */
function onlyOperates(all: Box[], named: boolean): boolean {
  const cells = all.filter((cell) => cell.kids.length || said(cell));
  if (!cells.length) return !named;
  if (cells.every((cell) => !said(cell) && cell.find(isTickBox))) return !named;
  const operates = (cell: Box) => cell.find(isButton) || (!named && cell.find((inner) => inner.tag === "a"));
  const texts = new Set(cells.map(said));
  return (!named && cells.every((cell) => !shownBy(cell))) || (cells.every(operates) && texts.size === 1);
}

function isLayout(table: Box, body: Box[]): boolean {
  if (table.role === "presentation" || table.role === "none" || body.length < 2) return true;
  const sample = body.slice(0, 8);
  const labelled = (row: Box) => cellsIn(row).some((cell) => /[:：]$/.test(said(cell)));
  return sample.some((row) => row.find(isTable)) || sample.filter(labelled).length * 2 > sample.length;
}

/** Null for a table that only lays a page or a form out. */
export function sheetOfTable(table: Box, rows: Box[] = rowsIn(table), header?: Box): Sheet | null {
  const lines = linesOf(rows);
  const width = lines.reduce((most, line) => Math.max(most, line.length), 0);
  const [headers, body, footer]: [number[], number[], number[]] = [[], [], []];
  const groups = new Map<number, string>();
  let group = "";
  rows.forEach((row, at) => {
    const line = lines[at] as Line;
    if (row.parent?.tag === "tfoot") {
      footer.push(at);
    } else if (row === header || isHeaderRow(row, !headers.length && !body.length)) {
      if (!body.length) headers.push(at);
      else if (/\d/.test(said(row))) footer.push(at);
    } else if (width > 1 && new Set(line).size === 1 && (line.length > 1 || width > 2)) {
      // A cell across the table is a subheading if rows follow it from the start, and else a remark.
      if (!body.length || group) group = said(row);
      if (/\d/.test(said(row))) footer.push(at);
    } else if (said(row) || row.find((inner) => inner.tag === "img")) {
      body.push(at);
      groups.set(at, group);
    }
  });
  const heading = headers.length ? headers.map((at) => lines[at] as Line) : linesOf(detachedHeaders(table));
  const rowAt = (at: number) => rows[at] as Box;
  if (!heading.length && isLayout(table, body.map(rowAt))) return null;

  const names = namesOf(heading, width);
  const isData = (column: number) => {
    const cells = body.flatMap((at) => lines[at]?.[column] ?? []);
    const named = !!names[column];
    // A last cell may span far more columns than there are.
    if (column && lines.every((line) => !line[column] || line[column] === line[column - 1])) return false;
    return !(body.length && onlyOperates(cells.slice(0, SAMPLED), named) && onlyOperates(cells, named));
  };
  const kept = [...names.keys()].filter(isData);
  const grouped = new Set(groups.values()).size > 1;
  const cells = (at: number) => {
    const line = lines[at] as Line;
    const own = kept.map((column, place) => {
      const cell = line[column];
      return cell && cell !== line[kept[place - 1] ?? -1] ? safe(shownBy(cell)) : "";
    });
    return grouped ? [...own, safe(groups.get(at) ?? "")] : own;
  };
  const declared = Number(table.attribute("aria-rowcount"));
  return {
    kind: "table",
    columns: [...kept.map((column) => names[column] ?? ""), ...(grouped ? ["Group"] : [])],
    rows: body.map(cells),
    nodes: body.map((at) => nodeId(rowAt(at).element)),
    footer: footer.map(cells),
    footer_nodes: footer.map((at) => nodeId(rowAt(at).element)),
    partial: declared > rows.length + 1,
  };
}
