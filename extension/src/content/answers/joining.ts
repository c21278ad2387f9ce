/** Puts together rows whose columns are drawn apart: in tables side by side, or one scroll after another. */

import type { Sheet } from "../../shared/protocol.gen";
import { joinParts, partsOf } from "./cells";
import type { Listed } from "./content";

/** Borders and scroll bars lie between the parts of one grid. Two tables of a page's layout have a wider gap. */
const SEAM_PX = 6;

/** Adds to `sheet` the columns of `other` that are `wanted`. Both have the same rows. */
export function addColumns(sheet: Sheet, other: Sheet, wanted: (column: number) => boolean): void {
  const { columns = [], column_keys: keys = [], rows = [], details = [], footer = [] } = sheet;
  other.columns?.forEach((name, column) => {
    if (!wanted(column)) return;
    const place = columns.push(name) - 1;
    keys.push(other.column_keys?.[column] ?? name);
    rows.forEach((row, at) => {
      row.push(other.rows?.[at]?.[column] ?? "");
      const [detail, cell] = [details[at], other.details?.[at]?.cells?.[column]];
      if (detail && cell) detail.cells = { ...detail.cells, [place]: cell };
    });
    for (const [at, row] of footer.entries()) row.push(other.footer?.[at]?.[column] ?? "");
  });
}

function continues(left: Listed, right: Listed): boolean {
  if (left.rows.length < 2 || left.rows.length !== right.rows.length) return false;
  const isLevel = (at: number) =>
    Math.abs((left.rows.at(at)?.rect.top ?? 0) - (right.rows.at(at)?.rect.top ?? 0)) < 3;
  const [one, other] = [left.holder.rect, right.holder.rect];
  const touch = other.left <= one.right + SEAM_PX && one.left <= other.right + SEAM_PX;
  const areTwins = String(left.sheet.columns) === String(right.sheet.columns);
  const overlap = other.left < one.right - SEAM_PX && one.left < other.right - SEAM_PX;
  return (
    isLevel(0) && isLevel(-1) && touch && left.sheet.title === right.sheet.title && (overlap || !areTwins)
  );
}

/** A grid may draw its pinned columns as a table of their own, beside the rest or over a copy of them. */
export function sideBySide(tables: Listed[]): Listed[] {
  const joined: Listed[] = [];
  for (const table of tables) {
    const first = joined.at(-1);
    if (!first || !continues(first, table)) {
      joined.push(table);
      continue;
    }
    const { sheet } = table;
    const isNew = (column: number) => !first.sheet.columns?.includes(sheet.columns?.[column] || "\0");
    sheet.column_keys = sheet.column_keys?.map((key) => `${first.sheet.columns?.length}+${key}`);
    addColumns(first.sheet, sheet, isNew);
    first.rows.forEach(({ element }, at) => {
      joinParts([...partsOf(element), ...partsOf(table.rows[at]?.element ?? element)]);
    });
  }
  return joined;
}
