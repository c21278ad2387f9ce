/**
 * Finds a list's pager. A control is pressed under the walk's card only if it is found here, so "Next" alone is
 * not enough: it may as well be the next step of a checkout, or the next article.
 */

import type { Offer } from "../../shared/lists";
import type { Pager } from "../../shared/protocol.gen";
import type { Listed } from "../answers/content";
import { isButton, isField, said } from "../answers/saying";
import type { Box } from "../see/box";
import { isHeading } from "../see/roles";
import { safeLine } from "../see/secrets";
import { oneLine } from "../see/text";
import {
  addressOf,
  type Control,
  controlAt,
  fieldsOf,
  formOf,
  isCurrent,
  isMarkedAsPager,
  offerOf,
  PAGE_FIELD,
  wiringOf,
  works,
} from "./controls";
import { type Counts, countsIn } from "./counts";
import { isFilterField } from "./filters";
import { isPressable, meetingOf } from "./surroundings";
import { pageNamed, speaksOfPages, type Way } from "./words";

/** A count and the pager's other words fit a line. */
const MAX_COUNT_TEXT = 160;
/** No site pages by fewer rows without saying that it does. */
const LEAST_PAGE = 5;
const STEP = /\b(step|schritt|paso|étape) \d+ ?(of|von|de|sur|\/) ?\d/i;
const TO_FILL =
  "textarea, input:not([type=hidden], [type=checkbox], [type=submit], [type=button], [type=image])";

export interface Found {
  pager: Pager;
  /** By move, with the number after `page` and `size`. */
  offers: Record<string, Offer>;
  /** For an offer that is a select: the option to choose. */
  options: Record<string, number>;
}

const areNear = (one: Box, other: Box, levels: number): boolean =>
  Math.min(one.depth, other.depth) - meetingOf(one, other).depth <= levels;

function controlsAmong(boxes: Box[], list: Listed): Control[] {
  const pressable = boxes.filter(
    (box) => isPressable(box) && !box.find((inner) => inner.tag === "a" || isButton(inner)),
  );
  const inHeader = (box: Box) =>
    box.closest((above) => above.role === "columnheader" || above.tag === "th", 6);
  return pressable
    .filter(
      (box) => !box.holds(list.holder) && !(list.holder.holds(box) && inHeader(box) && !isMarkedAsPager(box)),
    )
    .filter((box) => !box.parent?.closest((above) => above.tag === "a" || above.tag === "button", 3))
    .flatMap((box) => controlAt(box) ?? []);
}

function countsAmong(boxes: Box[], list: Listed, controls: Control[], rows: number | null): Counts {
  const counts: Counts = {};
  const pressed = new Set(controls.map(({ box }) => box));
  for (const box of boxes) {
    if (pressed.has(box) || isField(box)) continue;
    const own = () => oneLine(box.parts.filter((part) => typeof part === "string").join(" "));
    const text = box.holds(list.holder) || box.end - box.order > 40 ? own() : said(box);
    if (text.length > MAX_COUNT_TEXT || !/\d/.test(text)) continue;
    const inPager = controls.some((control) => control.way !== "more" && areNear(control.box, box, 2));
    const { page, pages, ...range } = countsIn(text, rows, inPager);
    if (range.first ? !counts.first : !counts.total) Object.assign(counts, range);
    // An article in several pages may hold a table.
    if (page && (pages ? !counts.pages : !counts.page)) Object.assign(counts, { page, pages });
  }
  return counts;
}

/** The page numbers, and the current one: it is marked, is no control, or is the one left out. */
function numbered(controls: Control[], boxes: Box[], stated: number): { links: Control[]; page: number } {
  const all = controls.filter(({ number }) => number);
  const hasArrows = ({ box }: Control) => controls.some((other) => other.way && areNear(other.box, box, 2));
  const numberIn = ({ box, number }: Control) =>
    new RegExp(`[=/-](${number}|${number - 1})\\b`).test(addressOf(box)?.href ?? "");
  for (const seed of all.toSorted(
    (a, b) => Number(isMarkedAsPager(b.box)) - Number(isMarkedAsPager(a.box)),
  )) {
    const links = all.filter(({ box }) => areNear(box, seed.box, 3) && box.depth === seed.box.depth);
    const bar = links.reduce(
      (common, { box }) => meetingOf(common, box),
      seed.box.closest((box) => said(box) !== seed.name) ?? seed.box,
    );
    const isPlain = (box: Box) =>
      bar.holds(box) &&
      !box.kids.length &&
      /^\[?\d+]?$/.test(said(box)) &&
      Math.abs(box.depth - seed.box.depth) < 3 &&
      !links.some((link) => link.box.holds(box));
    const numbers = new Set(links.map(({ number }) => number));
    const plain = [
      ...boxes.filter(isPlain).map(said),
      ...bar.parts.flatMap((part) => (typeof part === "string" ? [said(part)] : [])),
    ]
      .map(pageNamed)
      .find((number) => number && (numbers.has(number - 1) || numbers.has(number + 1)));
    const here =
      links.find(({ box }) => isCurrent(box)) ??
      links.find(({ box }) => !works(box) || (addressOf(box)?.href === location.href && box.tag === "a"));
    const page = here?.number || plain || 0;
    const isRun = [...numbers].some((number) => numbers.has(number + 1) || Math.abs(number - page) === 1);
    const vouched = isMarkedAsPager(seed.box) || hasArrows(seed) || links.every(numberIn);
    if (
      page
        ? (isRun || numbers.size === 1) && (vouched || (isRun && (numbers.has(1) || page === 1)))
        : isRun && vouched
    )
      return { links, page: page || stated };
  }
  return { links: [], page: stated };
}

/** Two or four bare buttons in a row are a pager's arrows, in their usual order. */
function placeBlanks(controls: Control[]): Control[] {
  const blanks = controls.filter(({ way, number }) => !way && !number);
  const orders: Record<number, Way[]> = { 2: ["previous", "next"], 4: ["first", "previous", "next", "last"] };
  const bars = Map.groupBy(blanks, ({ box }) =>
    box.closest((above) => above.shownKids.length > 1 && above !== box),
  );
  return [...bars.values()].flatMap((bar) =>
    (orders[bar.length] ?? []).map((way, at) => ({ ...(bar[at] as Control), way })),
  );
}

function namesPage(box: Box): boolean {
  const address = addressOf(box);
  const hidden = box.tag === "a" ? [] : fieldsOf(formOf(box), "input[type=hidden]").map(({ name }) => name);
  const names = [...(address?.searchParams.keys() ?? []), box.attribute("name"), ...hidden];
  return names.some((name) => PAGE_FIELD.test(name)) || /\/page[/-]?\d/.test(address?.pathname ?? "");
}

/** The same page with other numbers in its address. */
const staysHere = (address: URL): boolean =>
  address.pathname.replace(/[\d/]+/g, "") === location.pathname.replace(/[\d/]+/g, "");

function selectsAmong(boxes: Box[], found: Found, rows: number, controls: Control[]): void {
  const { pager } = found;
  for (const box of boxes.filter(({ tag, element }) => tag === "select" && !element.matches(":disabled"))) {
    const { options, selectedIndex, labels, name } = box.element as HTMLSelectElement;
    const words = [
      name,
      box.id,
      box.attribute("aria-label"),
      labels[0]?.textContent,
      said(box.parent ?? box).slice(0, 80),
    ]
      .join(" ")
      .replace(/_|(?<=[a-z])(?=[A-Z])/g, " ");
    const texts = [...options].map(({ label }) => label);
    const isRun =
      texts.length > 1 &&
      texts.every((text, at) => pageNamed(text.replace(/ ?(of|\/) ?\d+$/, "")) === at + 1);
    const beside = isMarkedAsPager(box) || controls.some((control) => areNear(control.box, box, 1));
    const sizes = texts.map((text) => Number(/^\D{0,8}(\d+)\D{0,20}$/.exec(text)?.[1] ?? 0));
    let numbers: number[] = [];
    if (
      isRun &&
      (beside ||
        speaksOfPages(`${words} ${texts[0]}`) ||
        (rows >= LEAST_PAGE && /^\W*(of|\/) ?\d+$/.test(said(box.parent ?? box).replace(said(box), ""))))
    ) {
      numbers = texts.map((_, at) => at + 1);
      Object.assign(pager, { page: selectedIndex + 1, pages: texts.length, numbers });
    } else if (
      !isRun &&
      sizes.filter(Boolean).length > 1 &&
      sizes[selectedIndex] &&
      (beside || speaksOfPages(`${words} ${texts[0]}`) || /\b(entries|rows|length|limit)\b/i.test(words))
    ) {
      numbers = sizes;
      Object.assign(pager, { size: sizes[selectedIndex], sizes: sizes.filter(Boolean) });
    }
    numbers.forEach((number, at) => {
      const key = `${isRun ? "page" : "size"} ${number}`;
      found.offers[key] = offerOf(box, texts[at] ?? "");
      found.options[key] = at;
    });
  }
}

/** `rows` are drawn. `hasTurned`: this pager has already turned a page of this list. */
export function pagerOf(list: Listed, boxes: Box[], rows: number, hasTurned: boolean): Found {
  const all = controlsAmong(boxes, list);
  const controls = [...all.filter(({ way, number }) => way || number), ...placeBlanks(all)];
  const counts = countsAmong(boxes, list, controls, list.sheet.partial ? null : rows);
  const { links, page } = numbered(controls, boxes, counts.page ?? 0);
  const pager: Pager = { ...counts, page };
  const found: Found = { pager, offers: {}, options: {} };
  selectsAmong(boxes, found, rows, controls);
  const isCounted = !!(counts.first || links.length || pager.numbers);
  const isStepped = !isCounted && boxes.some((box) => box.end - box.order < 10 && STEP.test(said(box)));
  const lastRow = list.rows.at(-1) ?? list.holder;

  const judge = (control: Control): "pager" | "doubt" | "other" => {
    const { box, way, isSign } = control;
    const [wiring, address] = [wiringOf(box), addressOf(box)];
    if ((address && address.origin !== location.origin) || box.attribute("target") === "_blank")
      return "other";
    const isSure =
      hasTurned ||
      isCounted ||
      !!pager.page ||
      isMarkedAsPager(box) ||
      namesPage(box) ||
      speaksOfPages(control.name);
    const isAfter = box.order > lastRow.end && list.holder.depth - meetingOf(box, list.holder).depth <= 4;
    if (way === "more") {
      const parted = boxes.some(
        (other) => other.order > lastRow.end && other.order < box.order && isHeading(other),
      );
      if (!isAfter || parted || box.attribute("aria-haspopup")) return "other";
      if (/^more$/i.test(control.name) && box.order - lastRow.end > 8) return "other";
    }
    if (wiring === "link")
      return namesPage(box) ||
        (isMarkedAsPager(box) && isCounted) ||
        staysHere(address as URL) ||
        control.number ||
        isCounted
        ? "pager"
        : way === "more"
          ? "doubt"
          : "other";
    const asks = fieldsOf(formOf(box), TO_FILL).some(
      (field) => field.checkVisibility() && !isFilterField(field) && !PAGE_FIELD.test(field.name),
    );
    if (isStepped || (asks && !isCounted && way !== "more")) return "other";
    if (wiring === "post") return !asks && (isSure || way === "more") ? "pager" : "doubt";
    if (isSure || way === "more") return "pager";
    const opposite = controls.find(
      (other) => other.way === (way === "next" ? "previous" : "next") && areNear(other.box, box, 1),
    );
    if (isSign && !(opposite && isAfter)) return "other";
    return rows >= LEAST_PAGE || (opposite && !(works(box) && works(opposite.box))) ? "pager" : "doubt";
  };

  const offer = (key: string, control: Control | undefined): void => {
    const leadsHere = control?.box.tag === "a" && addressOf(control.box)?.href === location.href;
    if (!control || !works(control.box) || leadsHere) return;
    const verdict = judge(control);
    if (verdict === "pager") found.offers[key] ??= offerOf(control.box, control.name);
    else if (verdict === "doubt") pager.doubt = safeLine(control.name, 60) || "›";
  };
  // Words are surer than signs, and what is marked as a pager surer than what is not.
  const merit = ({ isSign, box }: Control) => Number(!isSign) + 2 * Number(isMarkedAsPager(box));
  const going = (way: Way) =>
    controls
      .filter((control) => control.way === way && judge(control) !== "other")
      .sort((a, b) => merit(b) - merit(a))[0];
  const alone = (way: Way) => (going("next") || going("previous") || links.length ? undefined : going(way));
  const doubled = (control: Control | undefined) => (control?.isSign ? control : undefined);
  offer("next", going("next") ?? doubled(alone("last")));
  offer("previous", going("previous") ?? doubled(alone("first")));
  if (!doubled(alone("first")) && (going("previous") || !doubled(going("first"))))
    offer("first", going("first"));
  offer("more", going("more"));
  for (const link of links) if (link.number !== page) offer(`page ${link.number}`, link);

  const numbers = Object.keys(found.offers).flatMap((key) =>
    key.startsWith("page ") ? [Number(key.slice(5))] : [],
  );
  const moves = new Set(Object.keys(found.offers).map((key) => key.split(" ")[0]));
  const stated = [...new URLSearchParams(location.search)].filter(
    ([name]) => PAGE_FIELD.test(name) && !/size|per/i.test(name),
  );
  Object.assign(pager, {
    numbers,
    moves: [...moves],
    is_sure:
      isCounted ||
      !!pager.page ||
      controls.some(({ box, way }) => way && (isMarkedAsPager(box) || namesPage(box))),
    is_later:
      !going("previous") &&
      stated.some(([name, value]) =>
        /cursor|after/i.test(name)
          ? !!value
          : /^(p|pg|page|paged|offset|skip|start)$/i.test(name) &&
            /^\d+$/.test(value) &&
            Number(value) > 1 &&
            moves.has("next"),
      ),
  });
  return found;
}
