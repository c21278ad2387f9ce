/** Reading a frame's whole content, and marking an answer in it. */

import type { Fact, Passage, Quote, Sheet } from "./protocol.gen";

export interface FrameContent {
  origin: string;
  sheets: Sheet[];
  facts: Fact[];
  passages: Passage[];
  cut: boolean;
}

export interface AnswersApi {
  /** Null in a frame that is not drawn. */
  readContent(): FrameContent | null;
  /** Replaces the marks of the answer before. Quotes from other frames are passed over. */
  markAnswer(quotes: Quote[], stay: boolean): void;
}

/** The one type whose `text` is base64. */
export const XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet";

/** Asks the offscreen page, since a worker has neither a clipboard nor object URLs. */
export interface Handing {
  handing: "copy" | "link";
  text: string;
  type: string;
}
