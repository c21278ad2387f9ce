/** What a frame tells the worker while the user records a routine by hand. */

import type { Gesture } from "./protocol.gen";
import type { FrameReading } from "./see";

export interface Sighting {
  /** Names the recording. The page never learns it. */
  recording: string;
  kind: Extract<Gesture["kind"], "click" | "double_click" | "drag" | "edit" | "key">;
  /** When the user began it, in milliseconds since 1970. */
  at: number;
  /** The frame as it was before a click or a key, and after an edit. */
  reading: FrameReading;
  /** Empty for a click on something that is no control. */
  node: string;
  onto?: string;
  key?: string;
}

export interface RecordingApi {
  startRecording(recording: string): void;
  /** Returns an edit that was still under way. */
  stopRecording(): Sighting | null;
}
