/** The numbers of a pager: its links to pages, its list of pages, and its list of page sizes. */

import { said } from "../answers/saying";
import type { Box } from "../see/box";
import { addressOf, type Control, isCurrent, isMarkedAsPager, works } from "./controls";
import { areNear, meetingOf } from "./surroundings";
import { pageNamed, speaksOfPages } from "./words";

const OF_PAGES = /\W*(of|\/) ?\d+$/;
const SIZE = /^\D{0,8}(\d+)\D{0,20}$/;

/** 0 for an option like "All". */
export const sizeNamed = (text: string): number => Number(SIZE.exec(text)?.[1] ?? 0);

/** The current page among these links: it is marked, leads nowhere, or is plain text between them. */
function currentAmong(links: Control[], seed: Control, boxes: Box[]): number {
  const leadsHere = ({ box }: Control) =>
    !works(box) || (box.tag === "a" && addressOf(box)?.href === location.href);
  const here = links.find(({ box }) => isCurrent(box)) ?? links.find(leadsHere);
  if (here) return here.number;
  const around = seed.box.closest((box) => said(box) !== seed.name) ?? seed.box;
  const bar = links.reduce((common, { box }) => meetingOf(common, box), around);
  const isPlain = (box: Box) =>
    !box.kids.length &&
    Math.abs(box.depth - seed.box.depth) < 3 &&
    bar.holds(box) &&
    !links.some((link) => link.box.holds(box));
  const texts = [...boxes.filter(isPlain), ...bar.parts.filter((part) => typeof part === "string")].map(said);
  const adjoins = (page: number) => page && links.some(({ number }) => Math.abs(number - page) === 1);
  return texts.map(pageNamed).find(adjoins) ?? 0;
}

/** The links to pages, and the current page if they show it. Numbers that rate or count something are no run. */
export function pageLinks(controls: Control[], boxes: Box[]): { links: Control[]; page: number } {
  const all = controls.filter(({ number }) => number);
  const leadsToItsNumber = ({ box, number }: Control) =>
    new RegExp(`[=/-](${number}|${number - 1})\\b`).test(addressOf(box)?.href ?? "");
  const marked = ({ box }: Control) => Number(isMarkedAsPager(box));
  for (const seed of all.toSorted((a, b) => marked(b) - marked(a))) {
    const links = all.filter(({ box }) => box.depth === seed.box.depth && areNear(box, seed.box, 3));
    const page = currentAmong(links, seed, boxes);
    const numbers = new Set([page, ...links.map(({ number }) => number)].filter(Boolean));
    const isRun = [...numbers].some((number) => numbers.has(number + 1));
    const hasArrows = controls.some(({ way, box }) => way && areNear(box, seed.box, 2));
    const isVouched = marked(seed) || hasArrows || links.every(leadsToItsNumber);
    if (isVouched ? isRun || (page && numbers.size === 1) : isRun && page && numbers.has(1))
      return { links, page };
  }
  return { links: [], page: 0 };
}

export interface NumberList {
  move: "page" | "size";
  /** One for each option; 0 for one like "All". */
  numbers: number[];
  chosen: number;
}

/** Null for a select that lists something else. */
export function numberListAt(box: Box, controls: Control[]): NumberList | null {
  const { options, selectedIndex, labels, name, disabled } = box.element as HTMLSelectElement;
  const texts = [...options].map(({ label }) => label);
  if (disabled || texts.length < 2) return null;
  const beside = said(box.parent ?? box).slice(0, 80);
  const words = [name, box.id, box.attribute("aria-label"), labels[0]?.textContent, beside, texts[0]]
    .join(" ")
    .replace(/_|(?<=[a-z])(?=[A-Z])/g, " ");
  const isOfPager =
    isMarkedAsPager(box) || speaksOfPages(words) || controls.some((control) => areNear(control.box, box, 1));
  const isRun = texts.every((text, at) => pageNamed(text.replace(OF_PAGES, "")) === at + 1);
  const numbers = texts.map((text, at) => (isRun ? at + 1 : sizeNamed(text)));
  const chosen = numbers[selectedIndex];
  if (!chosen || numbers.filter(Boolean).length < 2) return null;
  if (isRun) return isOfPager || OF_PAGES.test(beside) ? { move: "page", numbers, chosen } : null;
  return isOfPager || /\b(entries|rows|length|limit)\b/i.test(words)
    ? { move: "size", numbers, chosen }
    : null;
}
