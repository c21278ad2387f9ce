/** Compares what was asked for with the labels on offer, and with what a field ended up holding. */

import { tidy } from "./nodes";

export interface Labelled {
  /** Its whole text first, then other things it goes by, such as its first line. */
  labels: string[];
}

export function fold(text: string): string {
  return tidy(text).normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
}

const wordsOf = (text: string) =>
  ` ${fold(text)
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .trim()} `;

export type Test = (label: string, wanted: string) => boolean;

const exact: Test = (label, wanted) => tidy(label) === tidy(wanted);
const caseless: Test = (label, wanted) => fold(label) === fold(wanted);
const leadingWords: Test = (label, wanted) =>
  wordsOf(wanted).trim() !== "" && wordsOf(label).startsWith(wordsOf(wanted));
export const wholeWords: Test = (label, wanted) =>
  wordsOf(wanted).trim() !== "" && wordsOf(label).includes(wordsOf(wanted));
// A number is never part of another: 1 is not short for 12.
const partial = (wanted: string) => /\D$/.test(fold(wanted));
const plural: Test = (label, wanted) =>
  wanted.length > 2 && (fold(label) === `${fold(wanted)}s` || `${fold(label)}s` === fold(wanted));
const contained: Test = (label, wanted) => partial(wanted) && fold(label).includes(fold(wanted));

export const EQUAL = [exact, caseless];
export const BY_WORDS = [...EQUAL, leadingWords, wholeWords];
/** Part of a word is never enough: Niger is not Nigeria. */
export const LOOSELY = [...EQUAL, plural, leadingWords, wholeWords];

/** The best match. Null if there is none, or if the closest ones read differently and so are a toss-up. */
export function best<T extends Labelled>(offers: T[], wanted: string, tests: Test[]): T | null {
  for (const test of tests) {
    const whole = offers.filter(({ labels }) => test(labels[0] ?? "", wanted));
    const hits = whole.length
      ? whole
      : offers.filter(({ labels }) => labels.some((label) => test(label, wanted)));
    const [first] = hits;
    if (first) return hits.every(({ labels }) => labels[0] === first.labels[0]) ? first : null;
  }
  return null;
}

export function noSuchOption(offers: Labelled[], wanted: string): string {
  const all = [...new Set(offers.map(({ labels }) => labels[0] ?? ""))].filter(Boolean);
  const near = all.filter((label) => [...LOOSELY, contained].some((test) => test(label, wanted)));
  const list = (labels: string[]) =>
    labels.slice(0, 20).join(", ") + (labels.length > 20 ? ` and ${labels.length - 20} more` : "");
  if (near.length > 1) return `Several options match “${wanted}”: ${list(near)}.`;
  if (near.length) return `There is no option “${wanted}”. The nearest is ${near[0]}.`;
  return `There is no option “${wanted}”.${all.length ? ` The options are: ${list(all)}.` : ""}`;
}

/** The amounts that a text can be read as: 1,500 is one and a half in some places. */
export function amountsIn(text: string): number[] {
  const written = /^\D*?(-?\d[\d.,'’\s]*)\D*$/.exec(text.replace("−", "-"))?.[1]?.replace(/['’\s]/g, "");
  if (!written) return [];
  const readings = [
    /^-?(\d+|\d{1,3}(,\d{2,3})*,\d{3})(\.\d*)?$/.test(written) && written.replaceAll(",", ""),
    /^-?(\d+|\d{1,3}(\.\d{3})+)(,\d*)?$/.test(written) && written.replaceAll(".", "").replace(",", "."),
  ];
  return readings.filter((reading) => reading !== false).map(Number);
}

/** Whether `held` is `wanted` as a field might have reformatted it. */
export function sameValue(held: string, wanted: string): boolean {
  if (fold(held) === fold(wanted)) return true;
  const amounts = /^[^\p{L}]*$/u.test(wanted) ? amountsIn(wanted) : [];
  if (amounts.some((amount) => amountsIn(held).includes(amount))) return true;
  // A cash-register mask makes 1.25 of 125. The digits are the same, and the amount is not.
  if (amounts.length && /\d[.,]\d{1,2}\D*$/.test(held) && amountsIn(held).length) return false;
  const bare = (text: string) => wordsOf(text).replaceAll(" ", "");
  if (!bare(wanted)) return false;
  // A phone mask may supply the country code.
  return (
    bare(held) === bare(wanted) ||
    (/^\s*\+/.test(held) && /^\d{7,}$/.test(bare(wanted)) && bare(held).endsWith(bare(wanted)))
  );
}
