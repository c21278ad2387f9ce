/** Finds cards and other repeated items, and reads them into sheets with a column for each of their parts. */

import type { Sheet } from "../../shared/protocol.gen";
import type { Box, Part } from "../see/box";
import { landmarkOf } from "../see/context";
import { nodeId } from "../see/registry";
import { isHeading } from "../see/roles";
import { detachedHeaders } from "../see/tables";
import { isInline } from "../see/text";
import { detailOf, digest } from "./cells";
import { pairsIn } from "./pairs";
import {
  core,
  isButton,
  isField,
  isMute,
  isSentence,
  isTickBox,
  piecesOf,
  safe,
  safeLines,
  said,
  signIn,
  written,
} from "./saying";
import { isTable, sheetOfTable } from "./tables";

const SAMPLED = 12;
const MAX_COLUMNS = 40;
const ITEM_TAGS = /^(div|li|article|section|a|figure|details|label|form|\w+-.+)$/;
const MENU_MARK = / (menu|nav|navbar|tabs|pagination|pager|paginator|breadcrumbs?|toolbar|buttons|actions) /;
const RECORD_MARK = /(^|[-_])(item|result|product)$/;
const STATE_MARK = / (status|state) /;
const LABELLED = /^(\p{L}[\p{L} ]{1,24}): (.+)$/u;
const STATE_CLASS = /^(is-.*|odd|even|first|last|active|selected|read|unread|done|completed)$/;
/** Words of class names that say what a part is, and not how it looks. */
const PART_MARK =
  / (title|name|price|amount|total|date|time|status|author|sender|from|subject|description|summary|rating|stock|availability|email|phone|address|location|company|category|tags?|sku|quantity|qty|brand|role|priority|owner|assignee|salary|customer|city|duration|reviews|votes) /;

const isItem = (box: Box): boolean => /^(li|article)$/.test(box.tag) || /^(listitem|article)$/.test(box.role);
const firstClass = (box: Box): string =>
  box.classes
    .split(/\s+/)
    .find((name) => name && !STATE_CLASS.test(name))
    ?.replace(/\d+$/, "") ?? "";
export const kindOf = (box: Box): string => (isItem(box) ? box.tag : `${box.tag}.${firstClass(box)}`);
const isRich = (box: Box): boolean => piecesOf(core(box)).length > 1;
const textLength = (boxes: Box[]): number => boxes.reduce((sum, box) => sum + said(box).length, 0);

function shapeOf(box: Box, shape = new Set<string>(), depth = 0): Set<string> {
  for (const kid of box.shownKids.slice(0, SAMPLED)) {
    shape.add(`${depth}${kid.tag}`);
    if (depth < 3) shapeOf(kid, shape, depth + 1);
  }
  return shape;
}

function areAlike(members: Box[]): boolean {
  const shapes = members.slice(0, SAMPLED).map((box) => shapeOf(box));
  const near = (one: Set<string>, other = one) =>
    3 * [...one].filter((part) => other.has(part)).length >= one.size + other.size;
  return shapes.filter((shape, at) => at && near(shape, shapes[at - 1])).length * 2 >= shapes.length - 1;
}

function areRecords(members: Box[]): boolean {
  const sample = members.slice(0, SAMPLED);
  const [first] = sample;
  if (!first?.parent || sample.some((box) => isButton(box) || box.find(isTable))) return false;
  const inMenu = MENU_MARK.test(first.parent.marks) || !/^(main|aside|)$/.test(landmarkOf(first).kind);
  const isFormLine = (box: Box) =>
    box.find((one) => one.tag === "label") && box.find((one) => isField(one) && !isTickBox(one));
  if (inMenu || sample.filter(isFormLine).length * 2 > sample.length) return false;
  if (isItem(first)) return true;
  // Bare boxes with one text each are the cells or lines of something else.
  if (!firstClass(first) && (members.length < 3 || !sample.every(isRich))) return false;
  return areAlike(members) && (members.length > 2 || isRich(first));
}

/** Gathers like items as the page is walked. Those of one named kind are one list, whatever holds them. */
export class Repeats {
  private readonly found = new Map<unknown, Box[]>();

  note(parent: Box): void {
    const unnamed = new Map<string, Box[]>();
    for (const kid of parent.kids) {
      if (!ITEM_TAGS.test(kid.tag) || isMute(kid) || (isInline(kid) && kid.kids.length < 2) || !said(kid))
        continue;
      const [kind, named] = [kindOf(kid), firstClass(kid) || firstClass(parent)];
      const key = `${kid.depth} ${parent.tag}.${firstClass(parent)} ${kind}`;
      const home: Map<unknown, Box[]> = named ? this.found : unnamed;
      if (home.get(key)?.push(kid) === undefined) home.set(key, [kid]);
    }
    for (const members of unnamed.values()) this.found.set(members, members);
  }

  lists(): Box[][] {
    const repeats = (members: Box[]) =>
      members.some((box, at) => at && box.parent === members[at - 1]?.parent) ||
      members.every(
        (box) => (isItem(box) || RECORD_MARK.test(firstClass(box))) && isRich(box) && said(box).length < 400,
      );
    const lists = [...this.found.values()].filter((members) => repeats(members) && areRecords(members));
    const owners = new Map(lists.flatMap((members) => members.map((box) => [box, members] as const)));
    const dropped = new Set<Box[]>();
    for (const inner of lists) {
      const around = inner[0]?.parent?.closest((above) => (owners.get(above)?.length ?? 0) > 1);
      const outer = around && owners.get(around);
      if (!outer) continue;
      const leads = inner.slice(0, 50).map((box) => said(piecesOf(core(box))[0] ?? ""));
      const rich = inner.slice(0, SAMPLED).every(isRich);
      const fields = !rich || new Set(leads).size * 2 <= leads.length;
      // The lines of a grid, or a board's columns, only hold the items.
      if (
        inner.length <= outer.length &&
        inner.every((box) => box.parent !== inner[0]?.parent || box === inner[0])
      )
        dropped.add(inner);
      else if (!fields && textLength(inner) > 0.6 * textLength(outer)) dropped.add(outer);
      else if (outer.length > 6 || (fields && (rich || !isItem(inner[0] as Box)))) dropped.add(inner);
    }
    return lists.filter((members) => !dropped.has(members));
  }
}

interface Column {
  name: string;
  /** Its path without classes, which a status may change from item to item. */
  place: string;
  values: Map<number, string>;
  boxes: Map<number, Box>;
}

function nameOf(box: Box, member: Box): string {
  const wrappers: Box[] = [];
  for (let at: Box | null = box; at && at !== member && said(at) === said(box); at = at.parent)
    wrappers.push(at);
  for (const one of wrappers) {
    const name = one.attribute("data-label") || one.attribute("itemprop") || PART_MARK.exec(one.marks)?.[1];
    if (name) return name.replace(/^./, (letter) => letter.toUpperCase());
  }
  return wrappers.some(isHeading) ? "Title" : wrappers.some((one) => one.tag === "time") ? "Date" : "";
}

function columnsOf(members: Box[]): Column[] {
  const columns = new Map<string, Column>();
  members.forEach((member, row) => {
    const put = (key: string, place: string, name: () => string, value: string, box?: Box) => {
      const column = columns.get(key) ?? { name: name(), place, values: new Map(), boxes: new Map() };
      if (column.values.has(row)) put(`${key}+`, `${place}+`, name, value, box);
      else if (columns.size < 4 * MAX_COLUMNS || columns.has(key)) {
        columns.set(key, column);
        column.values.set(row, value);
        if (box) column.boxes.set(row, box);
      }
    };
    const visit = (box: Box, key: string, place: string): void => {
      if (isMute(box) || (isButton(box) && box !== member)) return;
      if (isTickBox(box)) {
        put(key, key, () => "Checked", (box.element as HTMLInputElement).checked ? "Yes" : "No");
        return;
      }
      const pairs = pairsIn(box).filter(({ sure }) => sure);
      const covered = pairs.reduce((sum, { label, value }) => sum + label.length + value.length + 3, 0);
      if (pairs.length && covered >= said(box).length) {
        for (const pair of pairs) put(pair.label, pair.label, () => pair.label, pair.value, pair.box);
        return;
      }
      const pieces = piecesOf(box);
      const own = pieces.some((part) => typeof part === "string");
      const apart = box.kids.some(
        (kid) => (!isInline(kid) && kid.tag !== "br") || / (badge|tag|label|price|status) /.test(kid.marks),
      );
      if (isField(box) || (own && !apart) || isSentence(box)) {
        const [, label, value = ""] = LABELLED.exec(said(box)) ?? [];
        if (
          label &&
          box !== member &&
          (members.length === 1 ||
            members.slice(0, SAMPLED).some((other) => other !== member && said(other).includes(`${label}:`)))
        )
          put(label, label, () => label, value, box);
        else if (said(box)) put(key, place, () => nameOf(box, member), written(box), box);
        return;
      }
      if (!said(box) && STATE_MARK.test(box.marks) && signIn(box)) {
        put(key, place, () => "Status", signIn(box), box);
        return;
      }
      for (const part of box.parts) {
        if (typeof part !== "string")
          visit(part, `${key}>${part.tag}.${firstClass(part)}`, `${place}>${part.display}`);
        else if (pieces.includes(part)) put(key, place, () => "", said(part));
      }
    };
    visit(member, "", "");
  });
  const merged: Column[] = [];
  for (const column of columns.values()) {
    const twin = merged.find(
      ({ place, values }) =>
        place === column.place && ![...column.values.keys()].some((row) => values.has(row)),
    );
    if (!twin) merged.push(column);
    else {
      for (const [row, value] of column.values) twin.values.set(row, value);
      for (const [row, box] of column.boxes) twin.boxes.set(row, box);
      if (twin.name !== column.name) twin.name = "";
    }
  }
  return merged.slice(0, MAX_COLUMNS);
}

/** The line of column names over rows that are laid out as a table without being one. */
function headerOf(members: Box[]): Box | undefined {
  const [first, second = first] = members;
  if (!first?.parent || !second) return undefined;
  const before = (box: Box) => box.parent?.shownKids[box.parent.shownKids.indexOf(box) - 1];
  const cells = second.shownKids;
  const fits = (line: Box) =>
    cells.length > 1 &&
    line.shownKids.length === cells.length &&
    !/\d/.test(said(line)) &&
    line.shownKids.every((cell, at) => !at || cell.rect.left > (line.shownKids[at - 1] as Box).rect.left);
  const marked = (line: Box) => / (head|header|heading|thead|hd) /.test(line.marks);
  return [first, before(first) ?? before(first.parent)].find(
    (line) => line && (line !== first || marked(line)) && fits(line),
  );
}

export function sheetOfList(members: Box[], sectionOf: (box: Box) => string): Sheet | null {
  const header = headerOf(members);
  const parent = members[0]?.parent;
  if (header && parent) return sheetOfTable(parent, [...new Set([header, ...members])], header);
  const named = parent && members[0]?.tag === "div" ? detachedHeaders(parent).at(-1) : undefined;
  if (parent && named && named.shownKids.length === members[0]?.shownKids.length)
    return sheetOfTable(parent, members);
  const columns = columnsOf(members);
  const groups = members.map(sectionOf);
  if (new Set(groups).size > 1) {
    const values = new Map(groups.entries());
    columns.push({ name: "Group", place: "Group", values, boxes: new Map() });
  }
  const keys = columns.map(({ name, place }) => name || place);
  return {
    kind: "list",
    columns: columns.map(({ name }) => safe(name)),
    column_keys: keys.map((key, at) =>
      digest(`${key} ${keys.slice(0, at).filter((one) => one === key).length}`),
    ),
    rows: members.map((_, row) => columns.map(({ values }) => safeLines(values.get(row) ?? ""))),
    nodes: members.map(({ element }) => nodeId(element)),
    details: members.map((member, row) =>
      detailOf(
        member,
        columns.map(({ boxes }) => boxes.get(row)),
      ),
    ),
    declared: Math.max(0, Number(members[0]?.attribute("aria-setsize")) || 0),
  };
}

/** The items of an ARIA tree that show, each without those nested in it. */
export function sheetOfTree(tree: Box): Sheet {
  const itemsIn = (box: Box): Box[] =>
    box.shownKids.flatMap((kid) => [...(kid.role === "treeitem" ? [kid] : []), ...itemsIn(kid)]);
  const items = itemsIn(tree);
  const withoutBranches = (box: Box): void => {
    const isBranch = (part: Part) => typeof part !== "string" && /^(group|treeitem)$/.test(part.role);
    box.parts = box.parts.filter((part) => !isBranch(part));
    box.kids = box.kids.filter((kid) => !isBranch(kid));
    box.answers = null;
    box.kids.forEach(withoutBranches);
  };
  items.forEach(withoutBranches);
  return { ...sheetOfList(items, () => ""), declared: 0 };
}
