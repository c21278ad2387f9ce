/** Knows whether the frame has changed since its list was read, and waits for it to finish drawing. */

import { isOwnNode } from "../card/own";

/** A hidden tab draws no frames. */
const FRAME_MS = 50;
/** A page that never stops changing is read as it is. */
const MAX_FRAMES = 10;
/** Pictures may hold up the load event long after the rows are there. */
const LOAD_PATIENCE_MS = 300;

let isStale = true;
let redrawn = 0;
let wake = (): void => {};

const observer = new MutationObserver((records) => {
  const theirs = records.filter(
    ({ target, addedNodes, removedNodes }) => ![target, ...addedNodes, ...removedNodes].some(isOwnNode),
  );
  if (!theirs.length) return;
  isStale = true;
  if (theirs.some(({ type }) => type !== "attributes")) redrawn++;
  wake();
});

/** Call it on reading the list. */
export function watchFrom(shadowRoots: ShadowRoot[]): void {
  isStale = false;
  for (const root of [document, ...shadowRoots])
    observer.observe(root, { subtree: true, childList: true, characterData: true, attributes: true });
}

export function forget(): void {
  isStale = true;
}

export function stopWatching(): void {
  observer.disconnect();
  forget();
}

/** Resolves after the page's own callbacks for the next frame have run. */
export function nextFrame(): Promise<void> {
  return new Promise((resolve) => {
    setTimeout(resolve, FRAME_MS);
    requestAnimationFrame(() => setTimeout(resolve));
  });
}

export async function drawn(): Promise<void> {
  for (let frames = 0, before = -1; before !== redrawn && frames < MAX_FRAMES; frames++) {
    before = redrawn;
    await nextFrame();
  }
}

export function loaded(): Promise<void> {
  return new Promise((resolve) => {
    const check = () => {
      if (document.readyState === "complete") resolve();
      else if (document.readyState === "interactive") setTimeout(resolve, LOAD_PATIENCE_MS);
    };
    if (document.readyState !== "complete")
      document.addEventListener("readystatechange", () => setTimeout(check));
    check();
  });
}

/** Whether the frame has changed, or does within this time. */
export async function changes(patienceMs: number): Promise<boolean> {
  if (!isStale && patienceMs) {
    await new Promise<void>((resolve) => {
      wake = resolve;
      setTimeout(resolve, patienceMs);
    });
  }
  return isStale;
}
