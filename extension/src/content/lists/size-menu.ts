/** A list of page sizes that is no native select. It shows only the present size until it is opened. */

import { strokeOf } from "../../shared/keys";
import { centreOf } from "../act/aim";
import { click, press } from "../act/synthetic";
import { said } from "../answers/saying";
import type { Box } from "../see/box";
import { type Control, isMarkedAsPager } from "./controls";
import { nextFrame } from "./drawing";
import { sizeNamed } from "./numbers";
import { areNear } from "./surroundings";

const OF_SIZES =
  /(\b(per|pro|par|por)\b|\/) ?(page|seite|p[aá]gina)|page ?size|\b(rows|entries)\b|[条行]\/页/i;
/** A menu that fades in is drawn within about a third of a second. */
const OPENING_FRAMES = 30;

/** The size that it shows, or 0 if it is no such menu. A page has `rows` of that size, or the last has fewer. */
export function sizeMenuAt(box: Box, controls: Control[], rows: number): number {
  const opens = box.role === "combobox" || box.attribute("aria-haspopup") === "listbox";
  if (!opens || box.tag === "select") return 0;
  const showing = box.closest(said, 3);
  const size = showing ? sizeNamed(said(showing)) : 0;
  if (!showing || size < rows || !size) return 0;
  const label = showing.closest((above) => said(above) !== said(showing), 6);
  const words = `${box.attribute("aria-label")} ${said(showing)} ${label ? said(label).slice(0, 80) : ""}`;
  const isInPager = isMarkedAsPager(showing) || controls.some((control) => areNear(control.box, showing, 1));
  return OF_SIZES.test(words) || (isInPager && size === rows && size % 5 === 0) ? size : 0;
}

const options = (): Element[] =>
  [...document.querySelectorAll("[role=option]")].filter(
    (option) => option.checkVisibility({ visibilityProperty: true }) && option.clientWidth > 0,
  );

/** Chooses the largest size up to `limit`, unless the present one could not be chosen again. */
export async function chooseSize(menu: Element, present: number, limit: number): Promise<void> {
  const before = new Set(options());
  click(menu, centreOf(menu));
  let opened: Element[] = [];
  for (let frame = 0; frame < OPENING_FRAMES && !opened.length; frame++) {
    await nextFrame();
    opened = options().filter((option) => !before.has(option));
  }
  const sizes = opened.map((option) => sizeNamed(option.textContent?.trim() ?? ""));
  const arePages = sizes.includes(present - 1) || sizes.includes(present + 1);
  const best = sizes.includes(present) && !arePages ? Math.max(...sizes.filter((size) => size <= limit)) : 0;
  const option = best > 0 ? opened[sizes.indexOf(best)] : undefined;
  const closing = strokeOf("Escape");
  if (option) click(option, centreOf(option));
  else if (closing) press(closing);
}
