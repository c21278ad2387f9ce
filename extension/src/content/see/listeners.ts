/** Which elements listen to the pointer, as the probe in the page's own world last reported. */

import type { Listener } from "../../shared/see";
import type { Box } from "./box";
import { shadowRootOf } from "./flat";

let heard = new WeakMap<Element, number>();
let tooltips = new WeakMap<Element, string>();
let reported = "";
let version = 0;

/** Goes up when the probe's report differs from the one before. */
export const listenersVersion = (): number => version;

export function learnListeners(listeners: Listener[]): void {
  const report = JSON.stringify(listeners);
  if (report !== reported) version++;
  reported = report;
  heard = new WeakMap();
  tooltips = new WeakMap();
  for (const [path, tag, hears, tooltip] of listeners) {
    let at: ParentNode | null | undefined = document;
    for (const index of path) at = index < 0 ? at && shadowRootOf(at as Element) : at?.children[index];
    // The page may have changed since it was probed.
    if (!(at instanceof Element) || at.localName !== tag) continue;
    heard.set(at, hears);
    if (typeof tooltip === "string") tooltips.set(at, tooltip);
  }
}

/** The tooltip that the page's framework draws once the pointer is on it. */
export const scriptedTooltip = (box: Box): string => tooltips.get(box.element) ?? "";

export function hearsOf({ element }: Pick<Box, "element">): number {
  return heard.get(element) ?? 0;
}

/** For a lookup, or the wrapper of one. */
export function takesOf(field: Element): number {
  return heard.get(field.querySelector("input[role=combobox]") ?? field) ?? 0;
}
