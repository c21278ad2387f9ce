/** Reads a tab: the top frame, then each frame that it shows, and so on down. */

import { type FrameLayout, MAX_FRAMES } from "../../shared/see";
import { addVerdicts } from "../consent/verdicts";
import { callAllFrames, callFrame, FrameGone, type FrameResult } from "../frames";
import { type Cdp, ListenerFinder } from "./listeners";
import { type FrameTree, mergeFrames, type Snapshot } from "./merge";
import { fitsSlot } from "./offsets";

export type { Snapshot, Target } from "./merge";

interface Visit {
  tabId: number;
  words: string[];
  finder: ListenerFinder;
  /** Fetched only for a page that shows a frame. */
  layouts?: Promise<FrameResult<FrameLayout>[]>;
  taken: Set<number>;
}

async function readFrame(visit: Visit, frameId: number, path: number[]): Promise<FrameTree> {
  const { tabId, words, finder, taken } = visit;
  const [frame, listeners] = await Promise.all([
    chrome.webNavigation.getFrame({ tabId, frameId }).catch(() => null),
    finder.find(frameId, path),
  ]);
  if (!frame) throw new FrameGone("The page changed while it was being read.");
  const { documentId } = frame;
  const reading = await callFrame({ tabId, documentId }, "read", words, listeners);
  const children = await Promise.all(
    reading.slots.map(async (slot) => {
      visit.layouts ??= callAllFrames(tabId, "frameLayout");
      const child = (await visit.layouts).find(
        (frame) => !taken.has(frame.frameId) && fitsSlot(reading.place, slot, frame.result.place),
      );
      if (!child || taken.size >= MAX_FRAMES) return [];
      taken.add(child.frameId);
      // A subframe that navigates away mid-reading is left out; the next table has it.
      return readFrame(visit, child.frameId, child.result.place.path).then(
        (tree) => [{ slot, tree }],
        () => [],
      );
    }),
  );
  return { frameId, documentId, reading, children: children.flat() };
}

/** Rejects with FrameGone if the top frame navigates meanwhile or may not be entered. */
export async function observeTab(tabId: number, words: string[], cdp: Cdp | null): Promise<Snapshot> {
  const finder = new ListenerFinder(tabId, cdp);
  const top = await readFrame({ tabId, words, finder, taken: new Set([0]) }, 0, []);
  const snapshot = mergeFrames(crypto.randomUUID().slice(0, 13), top);
  await addVerdicts(tabId, snapshot);
  return snapshot;
}
