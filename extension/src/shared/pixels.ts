/** What the worker and a frame say to each other about controls that are only pixels. */

import type { Box } from "./card";
import type { FramePlace, FrameSlot } from "./see";

/** Starts the node of a target that was read from a picture. */
export const PAINTED = "painted:";

/** Pictures that take clicks, or any chart or image that is large enough to ask about. */
export type Subject = "controls" | "figures";

export interface Picture {
  node: string;
  box: Box;
  /** The DOM does not say what it shows. */
  bare: boolean;
  /** It, or an element around it, listens to the pointer. */
  heard: boolean;
}

/** One frame's view. Boxes are in its own viewport. */
export interface Scene {
  place: FramePlace;
  origin: string;
  pixelRatio: number;
  pictures: Picture[];
  hasCanvas: boolean;
  /** The frames whose pictures may be read. `mask` is the place in `masks` of the one that hides it. */
  slots: (FrameSlot & { mask: number })[];
  masks: Box[];
}

/** Text that was read at a point of a picture. */
export interface Sighting {
  node: string;
  text: string;
  x: number;
  y: number;
}

export interface PixelsApi {
  /** Masks take a walk of the whole document, so they are only for a capture. */
  scene(withMasks: boolean, subject: Subject): Scene;
  /** The texts, redacted; null for one that a click would not reach. */
  vetSightings(sightings: Sighting[]): { texts: (string | null)[]; humanCheck: boolean };
}

/** The node by which a gesture finds a point of a picture. */
export const pointNode = ({ node, x, y }: Sighting): string => PAINTED + JSON.stringify({ node, x, y });

export const pointOf = (node: string): Omit<Sighting, "text"> => JSON.parse(node.slice(PAINTED.length));

export function overlap(one: Box, other: Box): Box | null {
  const left = Math.max(one.left, other.left);
  const top = Math.max(one.top, other.top);
  const width = Math.min(one.left + one.width, other.left + other.width) - left;
  const height = Math.min(one.top + one.height, other.top + other.height) - top;
  return width > 0 && height > 0 ? { left, top, width, height } : null;
}

export const plainBox = ({ left, top, width, height }: Box): Box => ({ left, top, width, height });
