/** The pictures of a tab's frames, each with all that must be masked over it, in the top frame's viewport. */

import type { Box } from "../../shared/card";
import { overlap, type Picture, type Scene, type Subject } from "../../shared/pixels";
import type { Cdp } from "../act/debugger";
import { callAllFrames, callFrame } from "../frames";
import type { Reading } from "../run/run";
import { fitsSlot, type Offset } from "../see/offsets";

const MAX_FRAMES = 12;
const PRESS = /click|^(mouse|pointer)(down|up)$/;

type Listeners = { listeners: { type: string; useCapture: boolean }[] };

interface Frame {
  frameId: number;
  documentId: string;
  offset: Offset;
}

export interface PlacedPicture extends Picture, Frame {
  origin: string;
  masks: Box[];
}

export interface View {
  width: number;
  height: number;
  pixelRatio: number;
  hasCanvas: boolean;
  pictures: PlacedPicture[];
}

const moved = (box: Box, { x, y }: Offset): Box => ({ ...box, left: box.left + x, top: box.top + y });

/** A game may listen on the window or the document, which no element shows. True if it can't be known. */
async function pageListens(cdp: Cdp | null): Promise<boolean> {
  if (!cdp) return true;
  const hears = async (expression: string) => {
    const { result } = await cdp<{ result: { objectId: string } }>("Runtime.evaluate", { expression });
    const { listeners } = await cdp<Listeners>("DOMDebugger.getEventListeners", {
      objectId: result.objectId,
    });
    // The run's own hook captures on the window.
    return listeners.some(
      ({ type, useCapture }) => PRESS.test(type) && !(useCapture && expression === "window"),
    );
  };
  const heard = await Promise.all(["window", "document"].map(hears)).catch(() => [true]);
  return heard.includes(true);
}

export async function viewOf(
  reading: Reading,
  cdp: Cdp | null,
  withMasks: boolean,
  subject: Subject = "controls",
): Promise<View> {
  const { tabId, documentId } = reading;
  const top = await callFrame({ tabId, documentId }, "scene", withMasks, subject);
  const layouts = top.slots.length ? await callAllFrames(tabId, "frameLayout") : [];
  const { width, height } = top.place;
  const view: View = { width, height, pixelRatio: top.pixelRatio, hasCanvas: false, pictures: [] };
  let frames = 0;

  async function add(scene: Scene, frame: Frame, shown: Box, above: Box[]): Promise<void> {
    const own = scene.masks.map((mask) => moved(mask, frame.offset));
    view.hasCanvas ||= scene.hasCanvas;
    for (const picture of scene.pictures) {
      const box = overlap(moved(picture.box, frame.offset), shown);
      if (box)
        view.pictures.push({ ...picture, ...frame, box, origin: scene.origin, masks: [...above, ...own] });
    }
    for (const slot of scene.slots) {
      const [child, rival] = layouts.filter(({ result }) => fitsSlot(scene.place, slot, result.place));
      const inner = moved(slot, frame.offset);
      const visible = overlap(inner, shown);
      if (!child || rival || !visible || ++frames > MAX_FRAMES) continue;
      const { frameId, documentId } = child;
      // A frame that does not answer stays masked.
      const within = await callFrame({ tabId, documentId }, "scene", withMasks, subject).catch(() => null);
      const offset = { x: inner.left, y: inner.top };
      const others = [...above, ...own.filter((_, at) => at !== slot.mask)];
      if (within) await add(within, { frameId, documentId, offset }, visible, others);
    }
  }

  await add(top, { frameId: 0, documentId, offset: { x: 0, y: 0 } }, { left: 0, top: 0, width, height }, []);
  // Listeners are known in full only in the top frame.
  const isDeaf = ({ heard, frameId }: PlacedPicture) => !heard && frameId === 0;
  if (view.pictures.some(isDeaf) && !(await pageListens(cdp))) {
    view.pictures = view.pictures.filter((picture) => !isDeaf(picture));
  }
  return view;
}
