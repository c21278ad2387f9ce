/** Which elements listen to the pointer, as the probe in the page's own world last reported. */

import type { Listener } from "../../shared/see";
import type { Box } from "./box";
import { shadowRootOf } from "./flat";

let heard = new WeakMap<Element, number>();
let reported = "";
let version = 0;

/** Goes up when the probe's report differs from the one before. */
export const listenersVersion = (): number => version;

export function learnListeners(listeners: Listener[]): void {
  const report = JSON.stringify(listeners);
  if (report !== reported) version++;
  reported = report;
  heard = new WeakMap();
  for (const [path, tag, hears] of listeners) {
    let at: ParentNode | null | undefined = document;
    for (const index of path) at = index < 0 ? at && shadowRootOf(at as Element) : at?.children[index];
    // The page may have changed since it was probed.
    if (at instanceof Element && at.localName === tag) heard.set(at, hears);
  }
}

export function hearsOf(box: Box): number {
  return heard.get(box.element) ?? 0;
}
