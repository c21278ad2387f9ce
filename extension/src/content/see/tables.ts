/** Tells data tables from layout, and names their columns. */

import { type Box, controlsIn, perBox } from "./box";
import { pictureText, tooltipOf } from "./icons";
import { TEXT_ROLES } from "./roles";
import { textOf } from "./text";

export interface Grid {
  headers: Box[];
  rows: Box[];
  skipped: number;
  /** The header of each column. */
  columns: string[];
}

/** Between a grid and its rows. */
const MAX_WRAPPERS = 7;

const isRow = (box: Box): boolean => box.tag === "tr" || box.role === "row";
const isHeaderCell = (cell: Box): boolean => cell.tag === "th" || cell.role === "columnheader";
const spanOf = (cell: Box): number => Math.min(50, (cell.element as HTMLTableCellElement).colSpan || 1);

const isDeclaredCell = (box: Box): boolean => /^(gridcell|cell|columnheader|rowheader)$/.test(box.role);

/** A grid of divs wraps its cells in panes, and pads them with spacers. */
const cellsIn = perBox((row): Box[] => {
  const declared = (box: Box): Box[] =>
    box.shownKids.flatMap((kid) => (isDeclaredCell(kid) ? kid : declared(kid)));
  const cells = row.tag === "tr" ? [] : declared(row);
  return cells.length ? cells : row.shownKids;
});

function rowsOf(box: Box, grid: { all: Box[]; skipped: number }, depth = 0): void {
  grid.skipped += box.skipped;
  for (const kid of box.shownKids) {
    if (isRow(kid)) grid.all.push(kid);
    else if (depth < (kid.tag === "div" ? MAX_WRAPPERS : 3) && kid.tag !== "tfoot")
      rowsOf(kid, grid, depth + 1);
  }
}

/** What a cell says, in words even where it shows only an icon. */
export const cellText = (cell: Box): string =>
  textOf(cell) || (cell.controls ? "" : pictureText(cell) || tooltipOf(cell));

function columnsOf(headers: Box[]): string[] {
  const columns: string[] = [];
  const filled: number[] = [];
  headers.forEach((row, level) => {
    let column = 0;
    for (const cell of cellsIn(row)) {
      while ((filled[column] ?? 0) > level) column++;
      const text = (textOf(cell) || (cell.fields ? "" : pictureText(cell))).replace(/[\s▲▼↑↓⇅]+$/, "");
      for (let span = spanOf(cell); span > 0; span--, column++) {
        columns[column] = text || (columns[column] ?? "");
        filled[column] = level + ((cell.element as HTMLTableCellElement).rowSpan || 1);
      }
    }
  });
  return columns;
}

/** Grids that scroll often draw their header as a table of its own, just before the body's. */
export function detachedHeaders(table: Box): Box[] {
  for (let at: Box | null = table; at?.parent && table.depth - at.depth < 6; at = at.parent) {
    const before = at.parent.shownKids[at.parent.shownKids.indexOf(at) - 1];
    const other =
      before?.tag === "table"
        ? before
        : before && before.end - before.order < 200
          ? before.find((box) => box.tag === "table")
          : null;
    const found = { all: [] as Box[], skipped: 0 };
    if (other) rowsOf(other, found);
    if (found.all.length && found.all.every((row) => row.parent?.tag === "thead")) return found.all;
  }
  return [];
}

function isLayout(table: Box, rows: Box[]): boolean {
  if (table.role === "presentation" || table.role === "none") return true;
  const sample = rows.slice(0, 8);
  if (sample.some((row) => row.controls > 30 || row.find((inner) => inner.tag === "table"))) return true;
  const typed = (row: Box) => row.fields > 0 && controlsIn(row).every((one) => TEXT_ROLES.has(one.role));
  return rows.length < 2 || sample.filter(typed).length * 2 >= sample.length;
}

export const gridOf = perBox((table): Grid | null => {
  const found = { all: [] as Box[], skipped: 0 };
  rowsOf(table, found);
  const heads = (row: Box, at: number) =>
    row.parent?.tag === "thead" ||
    ((at === 0 || row.kids.length > 1) && row.kids.length > 0 && row.kids.every(isHeaderCell)) ||
    (row.tag !== "tr" && cellsIn(row).some(isDeclaredCell) && cellsIn(row).every(isHeaderCell)) ||
    (at === 0 && row.kids.filter(isHeaderCell).length * 2 > row.kids.length);
  const own = found.all.filter(heads);
  const ownSet = new Set(own);
  // A cell across the whole table is a subheading, a detail or "no results".
  const spans = (row: Box) => row.kids.length === 1 && spanOf(row.kids[0] as Box) > 1;
  const rows = found.all.filter((row) => !ownSet.has(row) && !spans(row) && (row.controls || textOf(row)));
  const headers = own.length ? own : detachedHeaders(table);
  if (!headers.length && isLayout(table, rows)) return null;
  const leading = headers.filter(
    (row) => !spans(row) && row.order < (rows[0]?.order ?? Number.POSITIVE_INFINITY),
  );
  return { headers, rows, skipped: found.skipped, columns: columnsOf(leading.slice(0, 3)) };
});

/** Each cell of a row with the header above it. */
export function cellsOf(row: Box, grid: Grid): [Box, string][] {
  let column = 0;
  // Cells that a row above spans into this one are missing from its start.
  const missing = grid.columns.length - cellsIn(row).reduce((sum, cell) => sum + spanOf(cell), 0);
  if (missing > 0 && grid.rows.slice(0, 50).some((one) => one.kids[0]?.element.hasAttribute("rowspan")))
    column = missing;
  return cellsIn(row).map((cell) => {
    const header = grid.columns[column] ?? "";
    column += spanOf(cell);
    return [cell, header];
  });
}

export const tableOf = (row: Box): Box | null =>
  row.tag === "tr" || row.role === "row"
    ? (row.parent?.closest(
        (above) => above.tag === "table" || /^(table|grid|treegrid)$/.test(above.role),
        row.tag === "tr" ? 4 : MAX_WRAPPERS,
      ) ?? null)
    : null;

/** A field alone in a data table's cell is named by its column: the cells beside it are data, not labels. */
export function nameByColumn(field: Box, toggles: boolean, isSwitch = false): string {
  const cell = field.closest((above) => above.tag === "td" || above.tag === "th" || isDeclaredCell(above), 6);
  const row = cell?.closest(isRow, 3);
  const table = cell && row && !textOf(cell) ? tableOf(row) : null;
  const grid = table && gridOf(table);
  if (!cell || !row || !grid) return "";
  if (!grid.headers.length)
    return toggles &&
      cellsIn(row)[0] === cell &&
      cellsIn(row).length > 2 &&
      field.attribute("type") !== "radio"
      ? "Select row"
      : "";
  const header = cellsOf(row, grid).find(([one]) => one === cell)?.[1];
  // The cell before it is another of the record's values, and no label.
  if (!header && isSwitch && cellsIn(row).length > 2) return "Switch";
  if (header || !toggles || cellsIn(row).indexOf(cell) > 1) return header ?? "";
  return grid.headers.includes(row) ? "Select all" : "Select row";
}
