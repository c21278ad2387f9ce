/** Screenshots. The raw one never leaves this file, and the masked one lives only in memory. */

import type { Box } from "../../shared/card";
import type { Subject } from "../../shared/pixels";
import type { Cdp } from "../act/debugger";
import type { Reading, Run } from "../run/run";
import { isShowing } from "../run/tabs";
import { sleep, within } from "../waiting";
import { type PlacedPicture, type View, viewOf } from "./views";

const BLANK = "#808080";
/** Covers antialiasing, focus rings and rounding. */
const MASK_MARGIN = 2;
const MAX_SCALE = 2;
const ATTEMPTS = 3;
const CAPTURE_MS = 15_000;
const NUDGE_MS = 750;
/** Time for the browser's debugging bar to slide back in, which it does as the debugger attaches again. */
const BAR_MS = 1500;
/** Chrome allows two captures of the visible tab in a second. */
const QUOTA_MS = 550;
/** A colour channel may differ by this much, and this many pixels by more, in what is still the same. */
const NOISE = 16;
const STRAY_PIXELS = 2;

/** The tab can't be captured. The message is a sentence for the user. */
export class NoCapture extends Error {}

export interface Capture {
  pictures: PlacedPicture[];
  /** The part of the viewport that it shows. */
  bounds: Box;
  scale: number;
  viewHeight: number;
  context: OffscreenCanvasRenderingContext2D;
}

/** Without the debugger, only a tab in front can be captured, and only after the popup was opened on it. */
async function captureVisible(tabId: number): Promise<string | undefined> {
  let switched = false;
  const onSwitch = () => {
    switched = true;
  };
  await sleep(QUOTA_MS);
  chrome.tabs.onActivated.addListener(onSwitch);
  try {
    if (!(await isShowing(tabId))) return undefined;
    const { windowId } = await chrome.tabs.get(tabId);
    const url = await chrome.tabs.captureVisibleTab(windowId, { format: "png" });
    return switched || !(await isShowing(tabId)) ? undefined : url.slice(url.indexOf(",") + 1);
  } finally {
    chrome.tabs.onActivated.removeListener(onSwitch);
  }
}

/** A background tab in which nothing moves may draw no frame until it is asked again. */
async function captureByDebugger(cdp: Cdp): Promise<string | undefined> {
  const asked: Promise<{ data: string }>[] = [];
  while (asked.length < CAPTURE_MS / NUDGE_MS) {
    asked.push(cdp("Page.captureScreenshot", { optimizeForSpeed: true }));
    const shot = await within(NUDGE_MS, Promise.race(asked));
    if (shot) return shot.data;
  }
  return undefined;
}

async function screenshot({ driver: { cdp }, tabId }: Run): Promise<ImageBitmap> {
  const taking = cdp ? captureByDebugger(cdp) : captureVisible(tabId);
  const png = await within(CAPTURE_MS, taking).catch(() => undefined);
  if (png) return createImageBitmap(new Blob([bytesOf(png)]));
  throw new NoCapture(
    cdp
      ? "The browser gave no picture of the tab: bring it to the front and run again."
      : "Without real input, a canvas can be read only in the tab in front, in a run started from the popup.",
  );
}

function bytesOf(base64: string): Uint8Array<ArrayBuffer> {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

function boundsOf(boxes: Box[]): Box {
  const left = Math.floor(Math.min(...boxes.map((box) => box.left)));
  const top = Math.floor(Math.min(...boxes.map((box) => box.top)));
  const width = Math.ceil(Math.max(...boxes.map((box) => box.left + box.width))) - left;
  const height = Math.ceil(Math.max(...boxes.map((box) => box.top + box.height))) - top;
  return { left, top, width, height };
}

/** The image's pixels for one CSS pixel. An emulated viewport may be taller than the window that shows it. */
function ratioOf(image: ImageBitmap, { width, pixelRatio }: View): number {
  if (Math.abs(image.width / pixelRatio - width) <= MASK_MARGIN) return pixelRatio;
  throw new NoCapture(
    "The tab's picture does not match its layout, as under device emulation, so it was not read.",
  );
}

/** Starts from a blank sheet, so that whatever was not found to be a picture stays out. */
function compose(image: ImageBitmap, before: View, after: View): Capture {
  const { pictures, height } = after;
  const ratio = ratioOf(image, after);
  const bounds = boundsOf(pictures.map(({ box }) => box));
  const scale = Math.min(ratio, MAX_SCALE);
  const canvas = new OffscreenCanvas(Math.ceil(bounds.width * scale), Math.ceil(bounds.height * scale));
  const context = canvas.getContext("2d", { willReadFrequently: true }) as OffscreenCanvasRenderingContext2D;
  context.fillStyle = BLANK;
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.scale(scale, scale);
  context.translate(-bounds.left, -bounds.top);
  pictures.forEach(({ box, masks }, at) => {
    context.save();
    context.beginPath();
    context.rect(box.left, box.top, box.width, box.height);
    context.clip();
    context.drawImage(image, 0, 0, image.width / ratio, image.height / ratio);
    for (const mask of [...masks, ...(before.pictures[at]?.masks ?? [])]) {
      const [left, top] = [mask.left - MASK_MARGIN, mask.top - MASK_MARGIN];
      context.fillRect(left, top, mask.width + 2 * MASK_MARGIN, mask.height + 2 * MASK_MARGIN);
    }
    context.restore();
  });
  return { pictures, bounds, scale, viewHeight: height, context };
}

const layoutOf = ({ width, height, pictures }: View): string =>
  JSON.stringify([width, height, pictures.map(({ node, box }) => [node, box])]);

/** Null if no picture is in view. The page is measured before and after, since it may move meanwhile. */
export async function capture(run: Run, reading: Reading, subject?: Subject): Promise<Capture | null> {
  const measure = () => viewOf(reading, run.driver.cdp, true, subject);
  // A card in the page detaches the debugger.
  if (!run.driver.cdp) await run.driver.ready();
  if (run.driver.dialog !== null) return null;
  let before = await measure();
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    if (!before.pictures.length) return null;
    const image = await screenshot(run);
    try {
      const after = await measure();
      if (layoutOf(before) === layoutOf(after)) return compose(image, before, after);
      before = after;
    } finally {
      image.close();
    }
  }
  throw new NoCapture("The picture on this page keeps moving, so it can't be read.");
}

/** To compare with an earlier capture. Null if none can be made. */
export async function captureAgain(run: Run, reading: Reading, earlier: Capture): Promise<Capture | null> {
  const deadline = performance.now() + BAR_MS;
  try {
    for (;;) {
      const now = await capture(run, reading);
      if (now?.viewHeight === earlier.viewHeight || performance.now() > deadline) return now;
      await sleep(BAR_MS / 10);
    }
  } catch (error) {
    if (error instanceof NoCapture) return null;
    throw error;
  }
}

export async function asBase64({ context }: Capture): Promise<string> {
  const reader = new FileReader();
  const read = new Promise((resolve) => reader.addEventListener("loadend", resolve));
  reader.readAsDataURL(await context.canvas.convertToBlob());
  await read;
  return String(reader.result).replace(/^[^,]*,/, "");
}

function pixelsIn({ context, bounds, scale }: Capture, { left, top, width, height }: Box): Uint8ClampedArray {
  const [x, y] = [(left - bounds.left) * scale, (top - bounds.top) * scale];
  return context.getImageData(
    Math.round(x),
    Math.round(y),
    Math.ceil(width * scale),
    Math.ceil(height * scale),
  ).data;
}

export function looksTheSame(one: Capture, other: Capture, area: Box): boolean {
  if (one.scale !== other.scale) return false;
  const [first, second] = [pixelsIn(one, area), pixelsIn(other, area)];
  const differs = (at: number) => Math.abs((first[at] ?? 0) - (second[at] ?? 0)) > NOISE;
  let changed = 0;
  for (let at = 0; at < first.length; at += 4) {
    if (differs(at) || differs(at + 1) || differs(at + 2)) changed++;
  }
  return changed <= STRAY_PIXELS;
}
