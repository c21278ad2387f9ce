/** Finds the record that a control is about: its row, its pane, its dialog, and the rows that are ticked. */

import { type Box, controlsIn } from "../see/box";
import { holds } from "../see/flat";
import { isDialog, isHeading } from "../see/roles";
import { memberAt, recordOf } from "../see/rows";
import type { Survey } from "../see/survey";
import { gridOf, tableOf } from "../see/tables";
import { oneLine, textOf } from "../see/text";
import { checkedOf, selectedOf } from "../see/values";
import { isDrawnAsSwitch } from "../see/widgets";
import { isFieldPopup, linesOf, steady, type TextLine } from "./lines";

export interface Place {
  kind: "row" | "pane" | "dialog";
  boxes: Box[];
  /** The headings over it, outermost first. */
  headings: string[];
  lines: TextLine[];
  /** The lines nearest to the control, which the card quotes. */
  nearest: TextLine[];
}

export interface TickedRow {
  row: Element;
  box: Element;
  text: string;
  key: string;
}

const PANE_TAGS = /^(section|article|aside|main)$/;
const PANE_MARK = / (pane|panel|details?|card|drawer|preview|reader) (?!header|footer|actions|toolbar)/;
const ROWS = "tr, li, article, [role=row], [role=listitem]";
const TICKED = `input:is([type=checkbox], [type=radio]):checked, [role=checkbox][aria-checked=true],
  :is(tr, li, [role=row], [role=option], [role=treeitem])[aria-selected=true], tr.selected`;

const levelOf = (title: Box): number =>
  Number(/^h(\d)$/.exec(title.tag)?.[1] ?? title.attribute("aria-level")) || 7;

function headingsOver(box: Box, { sectionOf }: Survey): Box[] {
  const headings: Box[] = [];
  for (let title = sectionOf(box); title; title = sectionOf(title)) {
    const [inner] = headings;
    if (!inner || levelOf(title) < levelOf(inner)) headings.unshift(title);
  }
  return headings;
}

function isChosen(row: Box): boolean {
  const marked = row.element.matches("[aria-selected=true], [aria-current], .selected, .active, .current");
  return marked || controlsIn(row).some((control) => selectedOf(control) || checkedOf(control));
}

/** Beside a pane, a list that marks which of its rows is open may gain and lose others. */
function isOtherRow(box: Box): boolean {
  const isListed = (each: Box) => !!memberAt(each) && (each.controls > 0 || !!each.control);
  return (
    isListed(box) && !isChosen(box) && !!box.parent?.shownKids.some((kid) => isListed(kid) && isChosen(kid))
  );
}

function paneAround(control: Box, survey: Survey): Place {
  const titles = survey.titles.filter(
    (title) => !title.fold && !title.closest((above) => isFieldPopup(above) && !above.holds(control)),
  );
  const known = new Map<Box, boolean>();
  const skip = (box: Box) => {
    if (!box.parent || !memberAt(box) || isChosen(box)) return false;
    if (!known.has(box.parent)) known.set(box.parent, isOtherRow(box));
    return known.get(box.parent) === true;
  };
  let [scope, lines, nearest]: [Box, TextLine[], TextLine[]] = [control, [], []];
  const isProse = ({ element, text }: TextLine) =>
    !!text && !survey.tree.boxes.get(element)?.closest((above) => isHeading(above) || above.control, 2);
  while (scope.parent && scope.tag !== "body") {
    scope = scope.parent;
    const titled = titles.some((title) => scope.holds(title));
    const asks = survey.layers.dialogOf(scope) === scope;
    const bounds = titled || PANE_TAGS.test(scope.tag) || PANE_MARK.test(scope.marks) || scope.tag === "form";
    if (nearest.length && !bounds && !asks && scope.tag !== "body") continue;
    lines = linesOf(scope, control, survey, skip);
    if (!nearest.length || asks) nearest = lines.some(isProse) || asks ? lines : [];
    if (asks) return { kind: "dialog", boxes: [scope], headings: [], lines, nearest };
    if (bounds && nearest.length && !survey.layers.dialogOf(scope)) break;
  }
  // A toolbar stands above its pane's heading.
  const below = titles.find(
    (title) =>
      scope.holds(title) &&
      title.order > control.order &&
      (levelOf(title) <= 3 || lines.slice(0, 3).some(({ text }) => text === textOf(title))),
  );
  const over = headingsOver(control, survey);
  const own = below && !over.some((title) => scope.holds(title)) ? [below] : [];
  return { kind: "pane", boxes: [scope], headings: [...over, ...own].map(textOf), lines, nearest };
}

export function placeOf(control: Box, survey: Survey): Place {
  const member = recordOf(control);
  const [first] = member?.boxes ?? [];
  if (!member || !first || (survey.layers.dialogOf(control) && !first.closest(isDialog)))
    return paneAround(control, survey);
  const lines = member.boxes.flatMap((box) => linesOf(box, control, survey));
  const headings = headingsOver(first, survey).map(textOf);
  return { kind: "row", boxes: member.boxes, headings, lines, nearest: lines };
}

/** In the list of a command palette or a lookup, the mark only follows the pointer. */
function isHighlight(mark: Element): boolean {
  const list = mark.role === "option" && mark.closest("[role=listbox][id]:not([aria-multiselectable=true])");
  const root = mark.getRootNode() as Document | ShadowRoot;
  return !!list && !!root.querySelector(`input[role=combobox][aria-controls="${CSS.escape(list.id)}"]`);
}

function tickedRow(mark: Element, survey: Survey): TickedRow | null {
  const box = survey.tree.boxes.get(mark);
  if (!box || box.parent?.fold) {
    // A row that a filter hides, or that a long list's reading left out, is still sent with the rest.
    const row = mark.matches("[type=checkbox], [role=checkbox]") ? mark.closest(ROWS) : null;
    const among = row?.parentElement && survey.tree.boxes.get(row.parentElement);
    if (!row || !among || among.fold || row.querySelector("input, [role=checkbox]") !== mark) return null;
    const text = oneLine([...row.childNodes].map(({ textContent }) => textContent).join(" "));
    return { row, box: mark, text, key: steady(text) };
  }
  if (isHighlight(mark)) return null;
  const [row] = recordOf(box)?.boxes ?? [];
  const table = row && tableOf(row);
  if (!row || (table && gridOf(table)?.headers.includes(row)) || mark.closest("thead")) return null;
  if (box.control?.role === "switch" || box.closest((above) => /^(tablist|menu)$/.test(above.role)))
    return null;
  if (box.control && isDrawnAsSwitch(box.control.surface)) return null;
  // A row's later boxes are its own fields, such as Active.
  const first = controlsIn(row).find((control) => /^(checkbox|radio)$/.test(control.role));
  if (row !== box && first && first.box !== box) return null;
  const lines = linesOf(row, box, survey);
  const joined = (part: "text" | "key") =>
    lines
      .map((line) => line[part])
      .filter(Boolean)
      .join(" · ");
  return { row: row.element, box: mark, text: joined("text"), key: joined("key") };
}

export function tickedRows(survey: Survey): TickedRow[] {
  const marks = [document, ...survey.tree.shadowRoots].flatMap((root) => [...root.querySelectorAll(TICKED)]);
  const rows = marks.flatMap((mark) => tickedRow(mark, survey) ?? []);
  return [...new Map(rows.map((ticked) => [ticked.row, ticked])).values()];
}

export function isInside(place: Place, element: Element): boolean {
  return place.boxes.some((box) => holds(box.element, element));
}
