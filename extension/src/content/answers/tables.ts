/** Reads a table into a sheet, with each spanning cell in its columns and rows. */

import type { Sheet } from "../../shared/protocol.gen";
import { type Box, perBox } from "../see/box";
import { pictureText } from "../see/icons";
import { nodeId } from "../see/registry";
import { detachedHeaders } from "../see/tables";
import { hasWords } from "../see/text";
import { detailOf, joinParts, valueIn } from "./cells";
import { core, isButton, isField, isTickBox, safe, said, shownBy } from "./saying";

const MAX_SPAN = 100;
const MAX_COLUMNS = 1000;
const SAMPLED = 30;
const CELL_ROLES = /^(cell|gridcell|columnheader|rowheader)$/;
const FOOT_MARK = / (tfoot|footer|calcs|summary row|total row|(pinned|floating) (rows? )?bottom) /;
const COMMANDS = /^(actions?|operations?|options|tools|aktion(en)?|acciones|操作)$/i;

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

const declaredCells = (box: Box): Box[] =>
  box.shownKids.flatMap((kid) => (CELL_ROLES.test(kid.role) ? [kid] : declaredCells(kid)));

const cellsIn: (row: Box) => Box[] = perBox((row) => {
  if (row.tag === "tr") return row.shownKids;
  // Beside its cells, a grid's row holds fillers, handles, and wrappers for pinned columns.
  const declared = declaredCells(row);
  if (declared.length) return declared;
  const [only, other] = row.shownKids;
  return only && !other && !only.role ? cellsIn(only) : row.shownKids;
});

/** A row in one or several elements: a grid may draw its pinned columns apart, and its rows in any order. */
function piecedTogether(rows: Box[]): Box[][] {
  const indexOf = (row: Box) => Number(row.attribute("aria-rowindex"));
  if (!rows.some(indexOf)) return rows.map((row) => [row]);
  const byIndex = Map.groupBy(rows, (row) =>
    indexOf(row) ? `${isHeaderRow(row, false)}${indexOf(row)}` : row,
  );
  const pieced = [...byIndex.values()].map((parts) =>
    parts.filter((part, at) => !at || cellsIn(part).length),
  );
  const numbered = pieced.filter(([row]) => row && indexOf(row) && !isHeaderRow(row, false));
  const sorted = numbered.toSorted(([a], [b]) => indexOf(a as Box) - indexOf(b as Box));
  const places = new Map(numbered.map((parts, at) => [parts, sorted[at] as Box[]]));
  return pieced.map((parts) => places.get(parts) ?? parts);
}

function spanOf({ element }: Box, way: "col" | "row"): number {
  if (!element.hasAttributes()) return 1;
  const declared = element.getAttribute(`${way}span`) ?? element.getAttribute(`aria-${way}span`);
  // `rowspan="0"` reaches to the end of its group.
  if (way === "row") return declared === "0" ? Number.POSITIVE_INFINITY : Number(declared) || 1;
  return Math.min(MAX_SPAN, Number(declared) || 1);
}

function linesOf(rows: Box[][]): Line[] {
  const lines: Line[] = rows.map(() => []);
  rows.forEach((parts, at) => {
    let column = 0;
    for (const cell of parts.flatMap(cellsIn)) {
      while (lines[at]?.[column]) column++;
      const declared = cell.role ? Number(cell.attribute("aria-colindex")) : 0;
      if (declared > 0 && declared <= MAX_COLUMNS) column = declared - 1;
      const [across, down] = [spanOf(cell, "col"), spanOf(cell, "row")];
      for (let below = at; below < at + down && rows[below]?.[0]?.parent === parts[0]?.parent; below++) {
        for (let step = 0; step < across; step++) (lines[below] as Line)[column + step] ??= cell;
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

/** A header's own words, without those of the filter fields in it. */
function headingOf(cell: Box): string {
  if (isField(cell)) return "";
  if (!cell.find(isField)) return said(cell) || (cell.find(isButton) ? "" : pictureText(cell));
  return said(cell.parts.map((part) => (typeof part === "string" ? part : headingOf(part))).join(" "));
}

function namesOf(headers: Line[], width: number): string[] {
  const name = (cell: Box) => headingOf(cell).replace(/[\s▲▼△▽↑↓⇅↕]+$/u, "");
  const naming = headers.filter((line) => new Set(line).size > 1 || width === 1);
  return Array.from({ length: width }, (_, column) => {
    const above = naming.flatMap((line) => line[column] ?? []);
    return safe([...new Set(above.map(name))].filter(Boolean).join(" "));
  });
}

/** Row selectors and the buttons that every row has are no data. */
function onlyOperates(all: Box[], name: string): boolean {
  const named = !!name && !COMMANDS.test(name);
  const cells = all.filter((cell) => cell.kids.length || said(cell));
  if (!cells.length) return !named;
  if (cells.every((cell) => !said(cell) && cell.find(isTickBox))) return !named;
  const operates = (cell: Box) => cell.find(isButton) || (!named && cell.find((inner) => inner.tag === "a"));
  const texts = new Set(cells.map(said));
  if (!named && cells.every((cell) => !shownBy(cell))) return true;
  // Rows offer different commands by their state, but a link that names its record differs in each.
  const commands = !named && (texts.size * 2 <= cells.length || !!name || cells.every(isCommand));
  return cells.every(operates) && (texts.size === 1 || (commands && cells.every(onlyPresses)));
}

const isCommand = (cell: Box): boolean => !!cell.find(isButton) && !/\d/.test(said(cell));

const onlyPresses = (box: Box): boolean =>
  isButton(box) ||
  box.tag === "a" ||
  box.parts.every((part) => (typeof part === "string" ? !hasWords(part) : part.hidden || onlyPresses(part)));

function isLayout(table: Box, body: Box[]): boolean {
  if (table.role === "presentation" || table.role === "none" || body.length < 2) return true;
  const sample = body.slice(0, 8);
  const labelled = (row: Box) => cellsIn(row).some((cell) => /[:：]$/.test(said(cell)));
  return sample.some((row) => row.find(isTable)) || sample.filter(labelled).length * 2 > sample.length;
}

const isFoot = (row: Box, table: Box): boolean =>
  row.parent?.tag === "tfoot" ||
  !!row.closest((box) => box.classes && FOOT_MARK.test(box.marks), row.depth - table.depth - 1);

/** Null for a table that only lays a page or a form out. */
export function sheetOfTable(table: Box, drawn: Box[] = rowsIn(table), header?: Box): Sheet | null {
  const pieced = piecedTogether(drawn);
  const rows = pieced.map(([row]) => row as Box);
  const lines = linesOf(pieced);
  const width = lines.reduce((most, line) => Math.max(most, line.length), 0);
  const [headers, body, footer]: [number[], number[], number[]] = [[], [], []];
  const groups = new Map<number, string>();
  const subheadings = new Set<string>();
  let group = "";
  // A lone cell across the table is its title above the header, and a group below it.
  let isUnderHeader = false;
  rows.forEach((row, at) => {
    const line = lines[at] as Line;
    if (isFoot(row, table)) {
      footer.push(at);
    } else if (row === header || isHeaderRow(row, !headers.length && !body.length)) {
      // A grid may put its header last, so that it is drawn over the rows.
      if (!body.length || (!headers.length && row.tag !== "tr")) headers.push(at);
      else if (/\d/.test(said(row))) footer.push(at);
    } else if (width > 1 && new Set(line).size === 1 && (line.length > 1 || width > 2)) {
      // A cell across the table is a subheading if rows follow it from the start, and else a remark.
      if (!body.length || group) group = said(row);
      isUnderHeader ||= !body.length && headers.length > 0 && /\p{L}/u.test(group) && !row.find(isField);
      if (/\d/.test(said(row))) footer.push(at);
    } else if (pieced[at]?.some(said) || row.find((inner) => inner.tag === "img")) {
      body.push(at);
      groups.set(at, group);
      subheadings.add(group);
    }
  });
  // A grid that scrolls may keep a blank header of its own, only to size its columns.
  const detached = headers.some((at) => said(rows[at] as Box)) ? [] : detachedHeaders(table);
  const heading = detached.length
    ? linesOf(detached.map((row) => [row]))
    : headers.map((at) => lines[at] as Line);
  const rowAt = (at: number) => rows[at] as Box;
  if (!heading.length && isLayout(table, body.map(rowAt))) return null;

  const names = namesOf(heading, width);
  const isData = (column: number) => {
    const cells = body.flatMap((at) => lines[at]?.[column] ?? []);
    const name = names[column] ?? "";
    // A last cell may span far more columns than there are.
    if (lines.every((line) => !line[column] || line[column] === line[column - 1])) return false;
    return !(body.length && onlyOperates(cells.slice(0, SAMPLED), name) && onlyOperates(cells, name));
  };
  const kept = [...names.keys()].filter(isData);
  const grouped = subheadings.size > 1 || (isUnderHeader && body.length > 0);
  const own = (at: number): Line => {
    const line = lines[at] as Line;
    return kept.map((column, place) =>
      line[column] === line[kept[place - 1] ?? -1] ? undefined : line[column],
    );
  };
  const cells = (at: number) => {
    const texts = own(at).map((cell) => (cell ? valueIn(cell) : ""));
    return grouped ? [...texts, safe(groups.get(at) ?? "")] : texts;
  };
  const details = body.map((at) => {
    const line = own(at);
    joinParts(pieced[at]?.map(({ element }) => element) ?? []);
    const detail = detailOf(rowAt(at), line);
    line.forEach((cell, place) => {
      if (!cell || cell !== lines[at - 1]?.[kept[place] as number]) return;
      detail.cells = { ...detail.cells, [place]: { ...detail.cells?.[place], spanned: true } };
    });
    if (line.some((cell) => cell && spanOf(cell, "col") > 1)) detail.merged = true;
    return detail;
  });
  const declared = Number(table.attribute("aria-rowcount")) - (rows.length - body.length);
  return {
    kind: "table",
    columns: [...kept.map((column) => names[column] ?? ""), ...(grouped ? ["Group"] : [])],
    column_keys: [...kept.map(String), ...(grouped ? ["Group"] : [])],
    rows: body.map(cells),
    nodes: body.map((at) => nodeId(rowAt(at).element)),
    details,
    footer: footer.map(cells),
    footer_nodes: footer.map((at) => nodeId(rowAt(at).element)),
    declared: Math.max(0, declared || 0),
  };
}
