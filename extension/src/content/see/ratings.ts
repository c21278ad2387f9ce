/** A row of stars: each is one choice of a rating, however little its markup says. */

import { type Box, type Control, controlsIn, perBox } from "./box";
import { hasStateClass } from "./roles";
import { hasWords, textOf } from "./text";

const STARRY = / (stars?|rating|ratings|rate|raty) /;
const LIT =
  /^(?!not?[-_])([\w-]*[-_])?(active|on|full|filled|fill|selected|checked|lit|gold)$|^(fas|fa-solid)$/i;

export interface Star {
  /** From 1. */
  place: number;
  row: Box;
  /** The last of those that are lit. */
  chosen: boolean;
}

const isLit = ({ box }: Control): boolean =>
  hasStateClass(box, LIT) || (textOf(box) === "★" && textOf(box.parent ?? box).includes("☆"));

/** The stars in a box that holds nothing else, from the lowest to the highest. */
const starsIn = perBox((row): Control[] => {
  if (row.controls < 3 || row.controls > 11 || row.fold || hasWords(textOf(row))) return [];
  // A choice of no stars is there for the keyboard, and is not drawn.
  const stars = controlsIn(row).filter(({ surface }) => surface.rect.width > 4);
  const [first] = stars;
  if (!first || stars.length < 3) return [];
  const starry = ({ surface }: Control) =>
    /[★☆⭐]/u.test(textOf(surface)) ||
    surface.closest((one) => STARRY.test(one.marks), surface.depth - row.depth + 1);
  const inLine = ({ surface, box }: Control) =>
    box.tag === first.box.tag && Math.abs(surface.rect.top - first.surface.rect.top) < 6;
  if (!stars.every((star) => inLine(star) && starry(star))) return [];
  // Ratings made of radios and CSS are written backwards and drawn reversed.
  const rightToLeft = getComputedStyle(document.body).direction === "rtl";
  return stars.sort((a, b) => (a.surface.rect.left - b.surface.rect.left) * (rightToLeft ? -1 : 1));
});

export function starOf(control: Control): Star | null {
  if (!/^(radio|clickable|button)$/.test(control.role) || hasWords(textOf(control.surface))) return null;
  const row = control.box.closest((above) => above.controls > 1, 3);
  const stars = row ? starsIn(row) : [];
  const place = stars.indexOf(control) + 1;
  return row && place ? { place, row, chosen: stars.findLast(isLit) === control } : null;
}
