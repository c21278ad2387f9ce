/** The parts of a page that belong to one list without being its rows: where its pager, counts and filters are. */

import type { Listed } from "../answers/content";
import { isButton, isField, said } from "../answers/saying";
import type { Box } from "../see/box";
import { isDialog } from "../see/roles";
import { wayNamed } from "./words";

/** These have arrows and numbers of their own. */
const OTHER_WIDGET =
  / (carousel|slider|swiper|slick|gallery|lightbox|calendar|datepicker|stepper|steps|wizard|rating|breadcrumbs?) /;
const SAMPLED = 40;

export function meetingOf(one: Box, other: Box): Box {
  let [a, b] = [one, other];
  while (a !== b) {
    if (a.depth >= b.depth) a = a.parent ?? b;
    else b = b.parent ?? a;
  }
  return a;
}

export const areNear = (one: Box, other: Box, levels: number): boolean =>
  Math.min(one.depth, other.depth) - meetingOf(one, other).depth <= levels;

const filledIn = ({ sheet: { rows = [] } }: Listed): number => {
  const sample = rows.slice(0, SAMPLED);
  return sample.flat().filter(Boolean).length / (sample.length || 1);
};

/** How likely it is to be the list that the page is about. */
export function weightOf(listed: Listed): number {
  const { kind, aside, rows = [] } = listed.sheet;
  return rows.length * Math.min(filledIn(listed), 6) ** 1.5 * (kind === "list" ? 1 : 2) * (aside ? 0.2 : 1);
}

export const isPressable = (box: Box): boolean =>
  box.tag === "a" ||
  isButton(box) ||
  box.role === "link" ||
  (box.cursor === "pointer" && box.parent?.cursor !== "pointer" && !isField(box) && box.tag !== "label");

/** A pager may itself be laid out as a list. */
const isPagerLike = ({ rows }: Listed): boolean =>
  rows.length < 20 &&
  rows.filter((row) => /^\P{L}*$/u.test(said(row)) || wayNamed(said(row))).length * 2 >= rows.length;

/** Every drawn box that is nearer to this list than to another, with inner ones before those around them. */
export function surroundingsOf(list: Listed, all: Listed[], root: Box): Box[] {
  const isRival = (other: Listed) =>
    other !== list &&
    other.rows.length > 1 &&
    !isPagerLike(other) &&
    !other.holder.holds(list.holder) &&
    (weightOf(other) * 2 >= weightOf(list) || (other.rows.length > 2 && filledIn(other) >= 2));
  const rivals = all.filter(isRival);
  const rows = new Set([list, ...rivals].flatMap((each) => each.rows));
  // A pager more often follows its list than leads it.
  const distance = (box: Box, { holder }: Listed) =>
    box.order > holder.order ? Math.max(0, box.order - holder.end) : root.end + holder.order - box.order;
  const isOurs = (box: Box) => {
    const depth = rivals.length ? meetingOf(box, list.holder).depth : 0;
    return rivals.every((rival) => {
      const theirs = meetingOf(box, rival.holder).depth;
      if (theirs !== depth) return theirs < depth;
      return weightOf(rival) * 4 < weightOf(list) || distance(box, list) < distance(box, rival);
    });
  };
  const found: Box[] = [];
  const visit = (box: Box): void => {
    if (box.hidden || rows.has(box)) return;
    const isApart = isDialog(box) || box.tag === "aside" || (box.classes && OTHER_WIDGET.test(box.marks));
    if (isApart && !box.holds(list.holder)) return;
    if (box.tag !== "svg") box.kids.forEach(visit);
    if (isOurs(box)) found.push(box);
  };
  visit(root);
  return found;
}
