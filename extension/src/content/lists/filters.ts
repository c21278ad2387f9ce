/** The search and filters that narrow a list now, in the page's own words. */

import type { Listed } from "../answers/content";
import { said } from "../answers/saying";
import { type Box, spacedWords } from "../see/box";
import { labelsOf } from "../see/flat";
import { isSecret, safeLine } from "../see/secrets";
import { oneLine } from "../see/text";
import { isCurrent, PAGE_FIELD } from "./controls";

const FILTERING = / (q|query|search\w*|filter\w*|find|such\w*|busca\w*|recherch\w*|facets?) |搜索|筛选|検索/;
const ARRANGING = / (sort\w*|order|ordering|size|length|limit|per page|action|language|lang|view) /;
const EVERYTHING = /^\W*(all|any|alle|tod[oa]s|tous|toutes|全部|$)/i;
const STATED = /\bfiltered (from|by) [^)]{1,60}/i;
const MAX_NAMED = 5;

function labelOf(field: HTMLInputElement): string {
  const own = [...(labelsOf(field)[0]?.childNodes ?? [])].filter((node) => !node.contains(field));
  const label = oneLine(own.map((node) => node.textContent).join(""));
  return (label || field.getAttribute("aria-label") || field.placeholder || field.name).replace(
    /[\s:.…]+$/,
    "",
  );
}

const wordsOf = (field: HTMLInputElement): string =>
  spacedWords([field.type, field.name, field.id, field.className, labelOf(field)].join(" "));

export const isFilterField = (field: HTMLInputElement): boolean =>
  FILTERING.test(wordsOf(field)) ||
  !!field.closest("search, [role=search], thead, [class*=filter i], [id*=filter i]");

function filterAt(box: Box, list: Listed): string {
  if (box.tag === "a") {
    const inFilter = box.closest(
      (above) => / (filters?|facets?) /.test(above.marks) && !above.holds(list.holder),
      5,
    );
    return inFilter && isCurrent(box) && !EVERYTHING.test(said(box)) ? `“${said(box)}”` : "";
  }
  if (box.tag !== "input" && box.tag !== "select") {
    return box.kids.length < 4 && box.end - box.order < 6 ? (STATED.exec(said(box))?.[0] ?? "") : "";
  }
  const field = box.element as HTMLInputElement;
  if (isSecret(field) || PAGE_FIELD.test(field.name) || ARRANGING.test(wordsOf(field))) return "";
  const asksServer =
    !!field.form && Element.prototype.getAttribute.call(field.form, "method")?.toLowerCase() !== "post";
  if (box.element instanceof HTMLSelectElement) {
    const offersAll = EVERYTHING.test(box.element.options[0]?.label ?? "");
    const narrows =
      (isFilterField(field) || (offersAll && (asksServer || !field.form))) && !/^\d*$/.test(said(box));
    return narrows && !EVERYTHING.test(said(box)) ? `${labelOf(field)} “${said(box)}”` : "";
  }
  if (!isFilterField(field)) return "";
  if (/^(checkbox|radio)$/.test(field.type)) {
    return field.checked && !EVERYTHING.test(labelOf(field)) ? `“${labelOf(field)}”` : "";
  }
  return said(box) ? `${labelOf(field)} “${said(box)}”` : "";
}

export function filterAmong(boxes: Box[], list: Listed): string {
  const named = new Set(boxes.map((box) => filterAt(box, list).trim()).filter(Boolean));
  return safeLine([...named].slice(0, MAX_NAMED).join(", "), 300);
}
