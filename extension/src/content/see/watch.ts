/** Watches the page between readings, and stops when readings do. */

import { isOwnNode } from "../card/own";
import { noteChanges, noteRejected } from "./notices";
import { noteField } from "./secrets";

const IDLE_MS = 10 * 60_000;
/** What can change a page's look without changing its DOM. */
const EVENTS =
  "input change invalid focusin focusout pointerover scroll toggle load transitionend animationend".split(
    " ",
  );

let changes = 0;
let listening: AbortController | null = null;
let idle: ReturnType<typeof setTimeout> | undefined;

function isOurs({ target, addedNodes, removedNodes }: MutationRecord): boolean {
  const moved = addedNodes[0] ?? removedNodes[0];
  return isOwnNode(target) || (!!moved && addedNodes.length + removedNodes.length === 1 && isOwnNode(moved));
}

function noteMutations(records: MutationRecord[]): void {
  if (records.every(isOurs)) return;
  changes++;
  noteChanges(records);
}

function noteEvent(event: Event): void {
  changes++;
  if (event.type === "invalid") noteRejected(event);
  else if (/^(change|focus)/.test(event.type)) noteField(event);
}

const observer = new MutationObserver(noteMutations);

/** Goes up with every mutation and event since watching began. */
export function changeCount(): number {
  noteMutations(observer.takeRecords());
  return changes;
}

/** `onIdle` runs when watching ends, to let go of what was kept for the next reading. */
export function watch(shadowRoots: ShadowRoot[], onIdle: () => void): void {
  clearTimeout(idle);
  idle = setTimeout(() => {
    observer.disconnect();
    listening?.abort();
    listening = null;
    changes++;
    onIdle();
  }, IDLE_MS);
  listening ??= new AbortController();
  const options = { capture: true, passive: true, signal: listening.signal };
  for (const root of [document, ...shadowRoots]) {
    observer.observe(root, { subtree: true, childList: true, characterData: true, attributes: true });
    for (const type of EVENTS) root.addEventListener(type, noteEvent, options);
  }
}
