/** Watches the page between readings, and stops when readings do. */

import { noteChanges, noteRejected } from "./notices";

const IDLE_MS = 10 * 60_000;

const observer = new MutationObserver(noteChanges);
let listening: AbortController | null = null;
let idle: ReturnType<typeof setTimeout> | undefined;

function stop(): void {
  observer.disconnect();
  listening?.abort();
  listening = null;
}

export function watch(shadowRoots: ShadowRoot[]): void {
  clearTimeout(idle);
  idle = setTimeout(stop, IDLE_MS);
  listening ??= new AbortController();
  for (const root of [document, ...shadowRoots]) {
    observer.observe(root, { subtree: true, childList: true, characterData: true, attributes: true });
    root.addEventListener("invalid", noteRejected, { capture: true, signal: listening.signal });
  }
}
