/** Keeps the host's reading of the goal until the user has answered a card that shows it. It is never stored. */

import type { ReadingLine } from "../../shared/card";
import { screened } from "../privacy/screening";
import type { Run } from "../run/run";
import { plain } from "./wording";

/** Room for the longest goal, twice over. */
const MAX_LENGTH = 8000;
/** Any deeper, and a narrow card has no room left for the words. */
const MAX_DEPTH = 5;

export interface GoalReading {
  text: string;
  lines: ReadingLine[];
  seen: boolean;
}

/** By the signal that ends the run. */
const readings = new WeakMap<AbortSignal, GoalReading>();

function lineOf(line: string): ReadingLine {
  const depth = Math.min(Math.floor(line.search(/[^ ]/) / 2), MAX_DEPTH);
  return { text: plain(line, Number.POSITIVE_INFINITY), depth };
}

export function outlineOf(run: Run, reading: string): Omit<GoalReading, "seen"> {
  const [masked = ""] = screened([{ text: reading }], run.secrets.named());
  const text = masked.length > MAX_LENGTH ? `${masked.slice(0, MAX_LENGTH).toWellFormed()}…` : masked;
  const lines = text.split("\n").map(lineOf);
  return { text, lines: lines.filter((line) => line.text) };
}

/** A reading that an answer has changed is shown again. */
export function noteReading(run: Run, reading: string): void {
  const outline = outlineOf(run, reading);
  if (readings.get(run.signal)?.text !== outline.text) readings.set(run.signal, { ...outline, seen: false });
}

export function unseenReading(runSignal: AbortSignal): GoalReading | undefined {
  const reading = readings.get(runSignal);
  return reading?.seen ? undefined : reading;
}
