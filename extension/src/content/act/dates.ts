/** Writes a date or a time as a field wants it, and recognises one in what the field shows. */

import type { Element as Entry } from "../../shared/protocol.gen";
import { fold } from "./matching";

export interface Day {
  year: number;
  /** From 1. */
  month: number;
  day: number;
}

export interface DateFormat {
  /** Such as `dd.mm.yyyy`, `m/d/yy` or `mmm d, yyyy`. */
  pattern: string;
  language: string;
  /** The page gave the order, or its language has only one. If not, it is a guess. */
  sure: boolean;
}

// The letters for day and year differ by language: TT.MM.JJJJ, jj/mm/aaaa, gg/mm/aaaa, дд.мм.гггг.
const PART = "d{1,2}|tt|jj(?:jj)?|gg|m{1,4}|y{2,4}|a{2,4}|å{4}|r{4}|дд|мм|гггг";
const PATTERN = new RegExp(`(?<!\\p{L})(${PART})([-./ ]+)(${PART})([-./, ]+)(${PART})(?!\\p{L})`, "iu");
const NUMERIC = /(?<!\d)(\d{1,4})([-./])(\d{1,2})\2(\d{1,4})(?!\d)/;

const OTHER_LANGUAGES = ["de", "fr", "es", "pt", "it", "nl", "sv", "pl", "tr", "ru"];

const two = (number: number) => String(number).padStart(2, "0");

export function parseDay(iso: string): Day | null {
  const [year = 0, month = 0, day = 0] =
    /^(\d{4})-(\d\d)-(\d\d)(?!\d)/.exec(iso.trim())?.slice(1).map(Number) ?? [];
  const date = new Date(Date.UTC(year, month - 1, day));
  return year && date.getUTCMonth() === month - 1 && date.getUTCDate() === day ? { year, month, day } : null;
}

export function languageOf(element: Element): string {
  const declared = element.closest("[lang]")?.getAttribute("lang")?.replace("_", "-");
  try {
    return Intl.getCanonicalLocales(declared || navigator.language)[0] ?? "en";
  } catch {
    return navigator.language;
  }
}

/** Slavic languages decline a month's name beside a day. */
function monthNames(language: string, width: "long" | "short", besideDay: boolean): string[] {
  const day = besideDay ? "numeric" : undefined;
  const format = new Intl.DateTimeFormat(language, { month: width, day, calendar: "gregory" });
  const nameOf = (month: number) =>
    format.formatToParts(new Date(2001, month, 15)).find(({ type }) => type === "month");
  return Array.from({ length: 12 }, (_, month) => nameOf(month)?.value ?? "");
}

const monthTables = new Map<string, Map<string, number>>();

function monthTable(language: string): Map<string, number> {
  let table = monthTables.get(language);
  if (!table) {
    const forms = [
      monthNames(language, "long", false),
      monthNames(language, "long", true),
      monthNames(language, "short", false),
    ];
    table = new Map(
      forms.flatMap((names) => names.map((name, nth) => [fold(name).replace(".", ""), nth + 1] as const)),
    );
    monthTables.set(language, table);
  }
  return table;
}

/** The first month that the text names; 0 for none. */
export function monthIn(text: string, language: string): number {
  const counted = /(\d{1,2})\s*[月월]/.exec(text);
  if (counted) return Number(counted[1]);
  const words = fold(text).match(/\p{L}{3,}/gu) ?? [];
  const named = (each: string, among: string[]) =>
    among.map((word) => monthTable(each).get(word)).find(Boolean);
  // A widget's language is often not the one that the page declares. Short words would match by chance.
  const long = words.filter((word) => word.length > 3 || word === "mai");
  return (
    [language, navigator.language, "en"].map((each) => named(each, words)).find(Boolean) ??
    OTHER_LANGUAGES.map((each) => named(each, long)).find(Boolean) ??
    0
  );
}

function fromPattern(hint: string): string | null {
  const [, ...parts] = PATTERN.exec(hint.toLowerCase()) ?? [];
  const hasDay = parts.some((part) => /^(d|tt|gg|дд)/.test(part));
  const plain = parts.map((part, nth) => {
    if (nth % 2) return part;
    const letter = /^[mм]/.test(part)
      ? "m"
      : /^(d|t|gg|д)/.test(part) || (part === "jj" && !hasDay)
        ? "d"
        : "y";
    return letter.repeat(part.length);
  });
  return ["d", "m", "y"].every((letter) => plain.some((part) => part[0] === letter)) ? plain.join("") : null;
}

function customOf(language: string): string {
  const format = new Intl.DateTimeFormat(language, { year: "numeric", month: "2-digit", day: "2-digit" });
  const letters: Record<string, string> = { year: "yyyy", month: "mm", day: "dd" };
  return format
    .formatToParts(0)
    .map(({ type, value }) => letters[type] ?? value.replace(/[\u200e\u200f]/g, ""))
    .join("");
}

function fromExample(example: string, language: string): Omit<DateFormat, "language"> | null {
  const [, first, mark, second, third] = NUMERIC.exec(example) ?? [];
  if (first && second && third) {
    const day = [first, second, third].some((part) => part.length === 1) ? "d" : "dd";
    const month = day.replaceAll("d", "m");
    if (first.length === 4) return { pattern: ["yyyy", month, day].join(mark), sure: true };
    const sure = mark === "." || Number(first) > 12 || Number(second) > 12;
    const dayFirst = Number(second) <= 12 && (sure || !customOf(language).startsWith("m"));
    return {
      pattern: [...(dayFirst ? [day, month] : [month, day]), "y".repeat(third.length)].join(mark),
      sure,
    };
  }
  const named = /(\d{1,2}\.?\W+\p{L}{3,}\.?|\p{L}{3,}\.?\W+\d{1,2})\W+\d{4}/u.exec(example)?.[0];
  if (!named || !monthIn(named, language)) return null;
  const pattern = named.replace(/\p{L}+/u, (name) => (name.length > 3 ? "mmmm" : "mmm"));
  return {
    pattern: pattern.replace(/\d{4}/, "yyyy").replace(/\d+/, (day) => (day[0] === "0" ? "dd" : "d")),
    sure: true,
  };
}

/** Fields that were filled in a guessed order. What they hold is no evidence of the right one. */
export const guessed = new WeakSet<Element>();

/** The numeric dates that the page shows. Versions, addresses and phone numbers have no such year. */
function datesShown(): string[] {
  const date =
    /(?<![\w./-])(?:(?:19|20)\d\d([-./])\d\d?\1\d\d?|\d\d?([-./])\d\d?\2(?:19|20)\d\d|\d\d\/\d\d\/\d\d)(?![\w/-]|\.\d)/g;
  const isPossible = (text: string) => {
    const parts = text
      .split(/\D/)
      .filter((part) => part.length < 4)
      .map(Number)
      .slice(0, 2);
    return Math.min(...parts) >= 1 && Math.min(...parts) <= 12 && Math.max(...parts) <= 31;
  };
  return (document.body.innerText.match(date) ?? []).filter(isPossible);
}

/** Dates in both orders settle nothing. A year-first date is often a machine's, so the others come before it. */
function fromPage(language: string): Omit<DateFormat, "language"> | null {
  const formats = datesShown().flatMap((date) => fromExample(date, language) ?? []);
  const yearLast = formats.filter(({ pattern }) => pattern[0] !== "y");
  const sure = yearLast.filter((format) => format.sure);
  const orders = new Set(sure.map(({ pattern }) => pattern[0]));
  const found = sure[0] ?? yearLast[0] ?? formats[0];
  if (!found) return null;
  // A table may drop a zero or the century, and a field is safer with both.
  const pattern = found.pattern.replace(/d+/, "dd").replace(/m+/, "mm").replace(/y+/, "yyyy");
  return { pattern, sure: found.sure && orders.size < 2 };
}

/** English is written in both orders, and `en-US` is what templates declare wherever they are used. */
function hasOneOrder(field: Element, language: string): boolean {
  return !!field.closest("[lang]")?.getAttribute("lang") && !/^en(-US|-CA)?$/.test(language);
}

/** From what the field says of itself, then from the dates in its form and its page, then from the language. */
export function dateFormatOf(field: HTMLElement, entry: Entry): DateFormat {
  const language = languageOf(field);
  const own = [...field.attributes]
    .filter(({ name }) => /placeholder|format|title|mask/.test(name))
    .map(({ value }) => value);
  const hints = [
    ...own,
    entry.name ?? "",
    entry.description ?? "",
    guessed.has(field) ? "" : ((field as HTMLInputElement).value ?? ""),
  ];
  const declared = hints.map(fromPattern).find(Boolean);
  if (declared) return { pattern: declared, language, sure: true };
  const others = [
    ...(field.closest("form")?.querySelectorAll<HTMLInputElement>("input[type=text], input:not([type])") ??
      []),
  ].filter((other) => !guessed.has(other));
  const examples = [...hints, ...others.map(({ value }) => value).filter((value) => value.length < 26)];
  const formats = examples.flatMap((example) => fromExample(example, language) ?? []);
  const found = formats.find(({ sure }) => sure) ?? formats[0];
  if (found?.sure) return { ...found, language };
  const iso =
    /^\^?(\\d|\[0-9\])\{4\}-/.test(field.getAttribute("pattern") ?? "") || own.includes("____-__-__");
  if (iso) return { pattern: "yyyy-mm-dd", language, sure: true };
  const shown = fromPage(language);
  // The field's own slashes outweigh a year-first date elsewhere.
  if (shown?.sure && !(found && shown.pattern[0] === "y")) return { ...shown, language };
  const pattern = (found ?? shown)?.pattern ?? customOf(language);
  return { pattern, language, sure: hasOneOrder(field, language) && pattern[0] === customOf(language)[0] };
}

export function spellDate({ year, month, day }: Day, { pattern, language }: DateFormat): string {
  return pattern.replace(/d+|m+|y+/g, (part) => {
    if (part[0] === "y") return part.length === 2 ? two(year % 100) : String(year);
    if (part.length > 2)
      return monthNames(language, part.length === 3 ? "short" : "long", true)[month - 1] ?? "";
    const number = part[0] === "d" ? day : month;
    return part.length === 2 ? two(number) : String(number);
  });
}

/** In any order, since the order was settled when the date was written or picked. */
export function showsDay(text: string, { year, month, day }: Day): boolean {
  const numbers = (text.match(/\d+/g) ?? []).map(Number);
  const take = (number: number) =>
    numbers.includes(number) && numbers.splice(numbers.indexOf(number), 1).length > 0;
  const named = monthIn(text, languageOf(document.documentElement)) === month;
  // A button may leave the year out.
  return (
    take(day) && (named || take(month)) && (take(year) || take(year % 100) || (named && !numbers.length))
  );
}

function minutesOf(text: string): number | null {
  const [, hour, minute = "0", half] =
    /(\d{1,2})(?:[:.h](\d\d))?(?::\d\d)?\s*(?:([ap])\.?m)?/i.exec(text) ?? [];
  if (!hour) return null;
  return (half ? (Number(hour) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hour)) * 60 + Number(minute);
}

export function spellTime(time: string, field: HTMLElement): string {
  const minutes = minutesOf(time);
  if (minutes === null) return time;
  const hints = `${(field as HTMLInputElement).value ?? ""} ${field.getAttribute("placeholder") ?? ""}`;
  const [hour, minute] = [Math.floor(minutes / 60), two(minutes % 60)];
  const seconds = /:(\d\d|mm):(\d\d|ss)/i.test(hints) ? (/:\d\d(:\d\d)/.exec(time)?.[1] ?? ":00") : "";
  const half = /[\dm]( ?)([ap]m)\b/i.exec(hints);
  if (!half) return `${two(hour)}:${minute}${seconds}`;
  const suffix = hour < 12 ? "am" : "pm";
  const shown = /(^|\s)(0\d|hh):/i.test(hints) ? two(hour % 12 || 12) : hour % 12 || 12;
  return `${shown}:${minute}${seconds}${half[1]}${half[2]?.endsWith("M") ? suffix.toUpperCase() : suffix}`;
}

/** For a field that holds a time after its date: the time asked for, else its own, else midnight. */
export function timeSuffix(asked: string, field: HTMLElement): string {
  const { value = "", placeholder = "" } = field as HTMLInputElement;
  const [, gap = " ", own] = /(,? |T)(\d\d?:\d\d.*)$/.exec(value) ?? [];
  const [, wanted] = /[T ](\d\d?:\d\d(:\d\d)?)$/.exec(asked) ?? [];
  if (wanted) return gap + spellTime(wanted, field);
  if (own) return gap + own;
  return / (hh?|\d\d?):(mm|\d\d)/i.test(value + placeholder) ? ` ${spellTime("00:00", field)}` : "";
}

export function showsTime(text: string, time: string): boolean {
  return minutesOf(text) !== null && minutesOf(text) === minutesOf(time);
}

/** The value for one of Chrome's own date and time inputs. Half of a date and time keeps the other half. */
export function nativeValue(field: HTMLInputElement, value: string): string {
  const day = parseDay(value);
  const [, time] = /(?:^|[T ])(\d{1,2}:\d\d(?::\d\d)?)$/.exec(value) ?? [];
  const clock = time?.replace(/^\d:/, "0$&");
  if (field.type === "time") return clock ?? value;
  if (field.type === "datetime-local" && (day || clock)) {
    return `${(day ? value : field.value).slice(0, 10)}T${clock ?? (field.value.slice(11) || "00:00")}`;
  }
  if (!day) return value;
  if (field.type !== "week") return value.slice(0, field.type === "month" ? 7 : 10);
  const week = Object.assign(document.createElement("input"), { type: "week" });
  week.valueAsDate = new Date(Date.UTC(day.year, day.month - 1, day.day));
  return week.value;
}
