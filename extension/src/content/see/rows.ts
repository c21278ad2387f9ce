/** Finds the record that a control belongs to: a table row, a list item, or one of several like cards. */

import { HEARS_HOVER } from "../../shared/see";
import { type Box, controlsIn, perBox } from "./box";
import { landmarkOf } from "./context";
import { hearsOf } from "./listeners";
import { isField, isHeading, TOGGLE_ROLES } from "./roles";
import { gridOf, tableOf } from "./tables";
import { hasWords, textOf, textWithout } from "./text";

export interface Group {
  count: number;
}

export interface Member {
  /** One box, or a term and its definitions. */
  boxes: Box[];
  group: Group;
  position: number;
  /** `sure` ends the search; `likely` and `plain` give way to a record around them. */
  strength: "sure" | "likely" | "plain";
}

const NEVER = new Set(
  "td th tbody thead tfoot tr br hr input select textarea button label option svg g path img i b em strong nav header footer main aside legend fieldset h1 h2 h3 h4 h5 h6".split(
    " ",
  ),
);
const ITEM_ROLES = /^(listitem|article|row|option|treeitem)$/;
const CELL_ROLES = /^(gridcell|cell|columnheader)$/;
const RECORD_MARK =
  / (item|card|row|result|entry|post|message|thread|comment|product|tile|media|record|task|article) /;
const FORM_MARK =
  / (form (row|group|item|field|check|control)|(control|input|field) group|fields?|fieldset) /;
const MENU_MARK =
  / (menu|nav|navbar|tabs|pagination|pager|paginator|breadcrumbs?|toolbar|buttons|actions|tools) /;
const LIST_TITLE = / (subheader|divider) /;
const MENU_ROLES = /^(menu|menubar|tablist|toolbar|radiogroup|navigation)$/;

const firstClass = (box: Box): string => /^\s*([^\s\d]*)/.exec(box.classes)?.[1] ?? "";
const isItem = (box: Box): boolean => box.tag === "li" || box.tag === "article" || ITEM_ROLES.test(box.role);
const kindOf = (box: Box): string =>
  isItem(box) ? box.role || box.tag : `${box.tag}.${firstClass(box).replace(/^(odd|even)$/, "")}`;

function shapeOf(box: Box, shape = new Set<string>(), depth = 0): Set<string> {
  for (const kid of box.kids.slice(0, 12)) {
    shape.add(`${depth}${kid.tag}.${firstClass(kid)}`);
    if (depth < 2) shapeOf(kid, shape, depth + 1);
  }
  return shape;
}

function looksAlike(a: Box, b: Box): boolean {
  // The row under the pointer may have drawn buttons that the others lack.
  if (a.classes && a.classes === b.classes && [a, b].some((one) => hearsOf(one) & HEARS_HOVER)) return true;
  const [one, other] = [shapeOf(a), shapeOf(b)];
  const shared = [...one].filter((part) => other.has(part)).length;
  return shared >= 0.6 * (one.size + other.size - shared);
}

/** More than a lone link: it says something beside its control, or has several. */
const isRich = (box: Box): boolean =>
  box.controls > 1 ||
  (box.control ? box.kids.length > 1 : hasWords(textWithout(box, (inner) => inner.control)));

/** A label and its field: the siblings are lines of a form, not records. */
function isFormLine(box: Box): boolean {
  if (!box.fields) return false;
  const [only, other] = box.shownKids;
  if (FORM_MARK.test(box.marks) || (only && !other && !isItem(box) && FORM_MARK.test(only.marks)))
    return true;
  const controls = controlsIn(box);
  if (controls.some((one) => !isField(one) && one.role !== "clickable")) return false;
  return !isItem(box) || controls.some((one) => !TOGGLE_ROLES.has(one.role));
}

function isMenu(parent: Box, members: Box[]): boolean {
  const { kind } = landmarkOf(parent);
  const menu = MENU_ROLES.test(parent.role) || MENU_MARK.test(parent.marks) || !/^(main|aside|)$/.test(kind);
  if (!menu) return false;
  // A sidebar's chats or folders are records: each has the same action beside its link.
  const action = (box: Box) => {
    const last = box.controls > 1 && box.controls < 5 ? controlsIn(box).at(-1)?.box : null;
    return last && last.tag !== "a" && `${last.tag}.${last.classes}`;
  };
  const [first, second] = members;
  return (
    !(first && second && action(first) && action(first) === action(second)) &&
    !members.some((one) => one.role === "treeitem")
  );
}

/** The kids of `parent` that are records, by kind. */
const recordsIn = perBox((parent): Map<string, Box[]> => {
  const kinds = new Map<string, Box[]>();
  for (const kid of parent.kids) {
    if (kid.hidden || NEVER.has(kid.tag) || (kid.display === "inline" && kid.kids.length < 2)) continue;
    if (CELL_ROLES.test(kid.role)) continue;
    if (!kid.controls && (!textOf(kid) || LIST_TITLE.test(kid.marks))) continue;
    const kind = kindOf(kid);
    const members = kinds.get(kind) ?? [];
    kinds.set(kind, members);
    members.push(kid);
  }
  for (const [kind, members] of kinds) if (!areRecords(parent, members)) kinds.delete(kind);
  return kinds;
});

function areRecords(parent: Box, members: Box[]): boolean {
  const sample = members.slice(0, 5);
  const [first] = sample;
  if (!first || !sample.some(textOf) || sample.filter(isFormLine).length * 2 >= sample.length) return false;
  if (isMenu(parent, sample)) return false;
  if (members.length === 1) {
    const listed =
      isItem(first) ||
      (RECORD_MARK.test(first.marks) && / (list|results|cards) /.test(parent.marks) && first.tag !== "table");
    return listed && first.controls < 16 && isRich(first);
  }
  if (isItem(first)) return true;
  const alike = sample.filter((box, at) => at && looksAlike(box, sample[at - 1] as Box)).length;
  const named = RECORD_MARK.test(first.marks) && !/^\s*row\b/.test(first.classes);
  if (!named && alike * 2 < sample.length) return false;
  if (sample.every((box) => textOf(box) === textOf(first))) return false;
  // Two clusters of buttons are a toolbar.
  const says = (box: Box) => box.control || hasWords(textWithout(box, (inner) => inner.control));
  const count = members.length + parent.skipped;
  if (!named && count < 3 && !sample.some(says)) return false;
  return sample.some(isRich) || (named && count > 2) || count > 3;
}

/** A grid deals its cards into lines; the lines' cards are one group. */
function acrossLines(parent: Box, kind: string): Box[] | null {
  const isLine = (line: Box) => line.shownKids.every((kid) => kindOf(kid) === kind);
  const lines = parent.parent?.shownKids.filter((line) => kindOf(line) === kindOf(parent)) ?? [];
  if (isItem(parent) || lines.length < 2 || lines.length > 100 || !lines.every(isLine)) return null;
  return lines.flatMap((line) => line.shownKids);
}

const assigned = new WeakMap<Box, Member>();

function assign(members: Box[][], skipped: number, strength: Member["strength"]): void {
  const group = { count: members.length + skipped };
  members.forEach((boxes, at) => {
    const member = {
      boxes,
      group,
      strength,
      position: at + 1 + (skipped ? (boxes[0]?.skippedBefore ?? 0) : 0),
    };
    for (const box of boxes) assigned.set(box, member);
  });
}

function definitionsIn(list: Box): Box[][] {
  const members: Box[][] = [];
  for (const kid of list.shownKids) {
    if (kid.tag === "dt" || !members.length) members.push([]);
    members.at(-1)?.push(kid);
  }
  return members;
}

const groupKids = perBox((parent): boolean => {
  if (parent.tag === "dl" && parent.kids[0]?.tag === "dt") {
    if (!parent.fields) assign(definitionsIn(parent), 0, "sure");
    return true;
  }
  for (const [kind, found] of recordsIn(parent)) {
    const first = found[0] as Box;
    if (assigned.has(first)) continue;
    const members = (!parent.skipped && acrossLines(parent, kind)) || found;
    const skipped = found.length > 20 || found.length === parent.shownKids.length ? parent.skipped : 0;
    const rich = members.slice(0, 5).some(isRich);
    const whole =
      members.length + skipped > 3 || first.tag === "article" || !!first.find(isHeading) || !!first.control;
    const strength = !rich ? "plain" : whole && members.length > 1 ? "sure" : "likely";
    assign(
      members.map((box) => [box]),
      skipped,
      strength,
    );
  }
  return true;
});

const groupRows = perBox((table): boolean => {
  const grid = gridOf(table);
  if (!grid) return false;
  const group = { count: grid.rows.length + grid.skipped };
  let inEarlierBodies = 0;
  grid.rows.forEach((row, at) => {
    const body = grid.rows[at - 1]?.parent;
    if (body && body !== row.parent) inEarlierBodies += body.skipped;
    const position = at + 1 + inEarlierBodies + row.skippedBefore;
    assigned.set(row, { boxes: [row], group, position, strength: "sure" });
  });
  return true;
});

export function memberAt(box: Box): Member | null {
  const table = tableOf(box);
  if (table) groupRows(table);
  else if (box.parent && !box.hidden) groupKids(box.parent);
  return assigned.get(box) ?? null;
}

/** A page's columns and sections repeat too, but are too big to be the record of what is in them. */
const isCompact = ({ boxes: [box] }: Member): boolean =>
  !!box && box.controls <= 24 && textOf(box).length < 600;

export const recordOf = perBox((box): Member | null => {
  const own = memberAt(box);
  if (own?.strength === "sure" && (box.controls <= 40 || box.tag === "tr")) return own;
  const outer =
    box.parent && box.parent.depth > 1 && box.tag !== "dialog" && box.role !== "dialog"
      ? recordOf(box.parent)
      : null;
  if (!own || box.controls > 40 || (own.strength === "plain" && box.fold && outer)) return outer;
  // A part of a card that holds only a button is no record of its own.
  if (outer && isCompact(outer) && !own.boxes.some(textOf)) return outer;
  const [around] = outer?.boxes ?? [];
  // In an outline, an item that is only a title over its sublist is not the record of what is in it.
  const nested =
    box.tag === "li" && around?.tag === "li" && box.parent?.parent === around && around.shownKids.length <= 2;
  return outer && !nested && isCompact(outer) && (own.strength === "plain" || outer.strength === "sure")
    ? outer
    : own;
});
