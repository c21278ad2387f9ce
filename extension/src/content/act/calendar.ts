/** Works a pop-up calendar as a person would: to the month, then the day. */

import { flatParent } from "../see/flat";
import { isEnabled, isVisible } from "../see/visibility";
import { centreOf } from "./aim";
import { type Day, languageOf, monthIn } from "./dates";
import { Failed, type Hand } from "./hand";
import { ancestors, markings, textNodes, textOf, tidy, within } from "./nodes";
import * as synthetic from "./synthetic";

const MAX_TURNS = 1500;
const WEEK_NUMBERS =
  "th, [role=rowheader], [class*=week-number i], [class*=weekNumber i], [class*=week-col i], [class*=weekwrapper i], .cw, td.week";
const BACK = /prev|left|back|zurück|précédent|anterior|^[‹«<←]+$/i;
const FORWARD = /next|right|forward|weiter|nächst|suivant|siguiente|^[›»>→]+$/i;

/** The cells of each month on show. Days of the months before and after break the count and so drop out. */
function monthsIn(calendar: Element): Element[][] {
  const months: Element[][] = [];
  let run: Element[] = [];
  for (const text of textNodes(calendar, 600)) {
    const cell = flatParent(text);
    if (!cell || !/^\d{1,2}$/.test(tidy(text.data)) || cell.closest(`${WEEK_NUMBERS}, select`)) continue;
    const number = Number(text.data);
    if (number === 1) run = [];
    if (number === run.length + 1 && run.push(cell) === 28) months.push(run);
  }
  return months;
}

export function isCalendar(element: Element): boolean {
  return monthsIn(element).length > 0;
}

/** The first month on show, counted from year 0. */
function shownMonth(calendar: Element): number | null {
  const chosen = within<HTMLSelectElement | HTMLInputElement>(calendar, "select, input")
    .filter(isVisible)
    .map((each) => (each instanceof HTMLSelectElement ? each.selectedOptions[0]?.label : each.value));
  const written = textNodes(calendar, 600).filter(
    (text) => !flatParent(text)?.closest("select, th[scope], [role=columnheader]"),
  );
  const [first] = monthsIn(calendar)[0] ?? [];
  const dated = first?.closest("[aria-label], [data-date], [title]");
  const label =
    dated && calendar.contains(dated)
      ? `${dated.ariaLabel} ${dated.getAttribute("data-date")} ${dated.getAttribute("title")}`
      : "";
  const texts = [...chosen, ...written.map(({ data }) => data), label].map(tidy);
  const year = Number(/(?<!\d)(1[89]|2[01])\d\d(?!\d)/.exec(texts.join(" "))?.[0]);
  // A weekday's short name can be a month's too, so a line that has the year speaks first.
  const lines = [...texts.filter((text) => text.includes(String(year))), ...texts];
  const numbered = /\d{4}[-/.] ?(\d\d?)|(\d\d?)[-/.]\d{4}/.exec(texts.join(" "));
  const month =
    lines.map((text) => monthIn(text, languageOf(calendar))).find(Boolean) ??
    Number(numbered?.[1] ?? numbered?.[2]);
  return year && month ? year * 12 + month - 1 : null;
}

function isUsable(element: Element): boolean {
  const disabled = (each: Element) =>
    /disabled|unselectable|unavailable/i.test(each.getAttribute("class") ?? "");
  return isEnabled(element) && ![element, ...ancestors(element, 2)].some(disabled);
}

/** The arrows that turn by a month and by a year, where there are any. */
function arrows(calendar: Element, forward: boolean): { month?: Element; year?: Element } {
  const [first] = monthsIn(calendar)[0] ?? [];
  const above = (each: Element) => !first || centreOf(each).y < first.getBoundingClientRect().top;
  const header = within(calendar, "*", 300).filter(
    (each) => isVisible(each) && above(each) && each.getBoundingClientRect().width < 120,
  );
  const [way, other] = forward ? [FORWARD, BACK] : [BACK, FORWARD];
  const says = (each: Element, words: RegExp) => words.test(markings(each)) || words.test(textOf(each));
  let found = header.filter(
    (each) => says(each, way) && !(says(each, other) && !way.test(each.ariaLabel ?? "")),
  );
  if (!found.length) {
    const middle = centreOf(calendar).x;
    found = header.filter(
      (each) =>
        each.matches("button, a, [role=button]") &&
        !/[\p{L}\d]/u.test(textOf(each)) &&
        centreOf(each).x > middle === forward,
    );
  }
  const outermost = found
    .filter((each) => !found.some((outer) => outer !== each && outer.contains(each)))
    .filter(isUsable);
  const yearly = (each: Element) =>
    /year|super|double|jahr/i.test(markings(each)) ||
    (outermost.length > 1 && /^(«|»|<<|>>)$/.test(textOf(each)));
  return { month: outermost.find((each) => !yearly(each)), year: outermost.find(yearly) };
}

/** Jumps by the calendar's own month and year lists, where it has them. */
function jump(calendar: Element, { year, month }: Day): boolean {
  for (const control of within<HTMLSelectElement | HTMLInputElement>(calendar, "select, input").filter(
    isVisible,
  )) {
    if (control instanceof HTMLInputElement) {
      if (!/^\d{4}$/.test(control.value) || control.value === String(year)) continue;
      synthetic.setValue(control, String(year));
      // Some calendars read their year only when a key comes up.
      control.dispatchEvent(new KeyboardEvent("keyup", { bubbles: true, key: String(year % 10) }));
    } else {
      const options = [...control.options];
      const years = options.filter(({ label }) => /^\d{4}$/.test(label.trim()));
      // A year list may cover only a decade or two, and grows when its end is chosen.
      const [nearest] = years.sort(
        (a, b) => Math.abs(Number(a.label) - year) - Math.abs(Number(b.label) - year),
      );
      const option = nearest ?? options.find(({ label }) => monthIn(label, languageOf(control)) === month);
      if (!option || option.selected) continue;
      option.selected = true;
    }
    synthetic.emit(control, "input", "change");
    return true;
  }
  return false;
}

/** `find` is asked afresh at each step, since a calendar may be redrawn whole. */
export async function pickDay(hand: Hand, find: () => Element | undefined, day: Day): Promise<void> {
  const wanted = day.year * 12 + day.month - 1;
  const month = () => {
    const calendar = find();
    return calendar ? shownMonth(calendar) : null;
  };
  let jumps = 0;
  for (let turn = 0; turn < MAX_TURNS; turn++) {
    const calendar = find();
    const shown = calendar && shownMonth(calendar);
    if (!calendar || !shown) throw new Failed("The calendar does not say which month it shows.");
    const distance = wanted - shown;
    if (monthsIn(calendar)[distance]) {
      if (turn) await hand.settle();
      const cell = monthsIn(find() ?? calendar)[distance]?.[day.day - 1];
      if (!cell || !isUsable(cell)) throw new Failed("The calendar does not offer that day.");
      await hand.click(cell);
      await hand.settle();
      return confirmChoice(hand, find());
    }
    await hand.pause(0);
    if (jumps < 20 && jump(calendar, day)) {
      jumps = (await hand.soon(() => month() !== shown)) ? jumps + 1 : 20;
      continue;
    }
    const { month: byMonth, year: byYear } = arrows(calendar, distance > 0);
    const arrow = (Math.abs(distance) >= 12 && byYear) || byMonth;
    if (!arrow) break;
    // A birthday may be hundreds of turns away, and real clicks take a frame or two each.
    const quick = Math.abs(distance) > 2;
    if (quick) synthetic.click(arrow, centreOf(arrow));
    if (!quick || !(await hand.soon(() => month() !== shown))) await hand.click(arrow);
    if (!(await hand.soon(() => month() && month() !== shown))) break;
  }
  throw new Failed("The calendar does not go to that month.");
}

/** Some pickers drop what was picked or typed unless their own button is pressed. */
export async function confirmChoice(hand: Hand, calendar: Element | undefined): Promise<void> {
  const buttons = calendar ? within(calendar, "button, [role=button]").filter(isVisible) : [];
  const apply = buttons.find((each) => /^(ok|apply|done|确 ?定)$/i.test(textOf(each)) && isEnabled(each));
  if (!apply) return;
  await hand.click(apply);
  await hand.settle();
}
