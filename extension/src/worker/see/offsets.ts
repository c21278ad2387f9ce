/** Joins each frame to the element that shows it in its parent. */

import type { FramePlace, FrameSlot } from "../../shared/see";
import { callAllFrames, FrameGone } from "../frames";

export interface Offset {
  x: number;
  y: number;
}

/** A frame in a shadow root has no index, so its size has to tell it from its siblings. */
export function fitsSlot(parent: FramePlace, slot: FrameSlot, child: FramePlace): boolean {
  if (String([...parent.path, slot.index]) !== String(child.path)) return false;
  return slot.index >= 0 || Math.abs(slot.width - child.width) + Math.abs(slot.height - child.height) <= 2;
}

/** Where a frame's viewport starts in the top frame's, now. Add it to a point in the frame. */
export async function frameOffset(tabId: number, frameId: number): Promise<Offset> {
  const offset = { x: 0, y: 0 };
  if (frameId === 0) return offset;
  const frames = await callAllFrames(tabId, "frameLayout");
  let place = frames.find((frame) => frame.frameId === frameId)?.result.place;
  while (place?.path.length) {
    const child = place;
    const [parent, rival] = frames.flatMap(({ result }) =>
      result.slots.filter((slot) => fitsSlot(result.place, slot, child)).map((slot) => ({ ...result, slot })),
    );
    if (rival) throw new FrameGone("The frame cannot be told from another of the same size.");
    offset.x += parent?.slot.left ?? 0;
    offset.y += parent?.slot.top ?? 0;
    place = parent?.place;
  }
  if (!place) throw new FrameGone("The frame is no longer in the page.");
  return offset;
}
