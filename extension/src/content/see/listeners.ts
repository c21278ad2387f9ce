/** Which elements listen to the pointer, as the probe in the page's own world last reported. */

import type { Listener } from "../../shared/see";
import type { Box } from "./box";

let heard = new WeakMap<Element, number>();

export function learnListeners(listeners: Listener[]): void {
  heard = new WeakMap();
  for (const [path, tag, hears] of listeners) {
    let at: ParentNode | null | undefined = document;
    for (const index of path) at = index < 0 ? (at as Element | null)?.shadowRoot : at?.children[index];
    // The page may have changed since it was probed.
    if (at instanceof Element && at.localName === tag) heard.set(at, hears);
  }
}

export function hearsOf(box: Box): number {
  return heard.get(box.element) ?? 0;
}
