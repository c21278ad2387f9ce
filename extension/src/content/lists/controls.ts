/** Reads one control beside a list: what it would do to the list, whether it works now, and how it is wired. */

import type { Offer } from "../../shared/lists";
import { said } from "../answers/saying";
import type { Box } from "../see/box";
import { iconWords, pictureText, styledContent, tooltipOf } from "../see/icons";
import { nodeId } from "../see/registry";
import { safeLine, safeUrl } from "../see/secrets";
import { hasWords, oneLine } from "../see/text";
import { isEnabled } from "../see/visibility";
import { pageNamed, speaksOfPages, type Way, wayNamed, waySigned } from "./words";

const PAGER_MARK = / (pager|paging|pagination|paginator|paginate|pagenav|pages) /;
const CURRENT_MARK = / (active|current|selected|this page) /;
export const PAGE_FIELD = /^(.*[_.$[@-])?(p|pg|page\w*|\w*page|offset|start\w*|skip|cursor|after|before)]?$/i;

export interface Control {
  box: Box;
  name: string;
  way: Way | null;
  /** Its way is known only from an arrow, an icon or its place. */
  isSign: boolean;
  number: number;
}

/** The box, and those that wrap it alone. State and labels may be on any of them. */
function withWrappers(box: Box): Box[] {
  const { parent } = box;
  const wraps =
    parent?.shownKids.length === 1 && said(parent) === said(box) && parent.end - parent.order < 30;
  return wraps ? [box, ...withWrappers(parent).slice(0, 2)] : [box];
}

/** Within what is marked as a pager, a name may be in any language, or say what is listed: "Older bills". */
function wayMarked(box: Box, name: string): Way | null {
  if (name.length > 30 || !isMarkedAsPager(box)) return null;
  const marks = [box.attribute("rel"), ...withWrappers(box).map((one) => one.marks)].join(" ");
  // "Next 5 pages" leaps.
  if (/\b(jump|ellipsis|more)\b/.test(marks) || /\d/.test(name)) return null;
  const way =
    wayNamed(name.replace(/ \p{L}+\P{L}*$/u, "")) ??
    wayNamed(/\b(next|prev|previous)\b/.exec(marks)?.[0] ?? "");
  return way === "next" || way === "previous" ? way : null;
}

/** Null if its name says that it does something else. One with no name or known icon has neither way nor number. */
export function controlAt(box: Box): Control | null {
  const shown = box.tag === "input" ? box.attribute("value") : said(box);
  if (hasWords(shown)) {
    const number = pageNamed(shown);
    const way = wayNamed(shown) ?? (number ? null : wayMarked(box, shown));
    return way || number ? { box, name: shown, way, number, isSign: false } : null;
  }
  if (/^(…|\.\.\.|•••)$/.test(shown)) return null;
  const around = withWrappers(box);
  const labels = around.flatMap((one) => [one.attribute("aria-label"), tooltipOf(one)]);
  const label = [...labels, oneLine(box.element.textContent ?? ""), pictureText(box)].find(hasWords);
  const named = label ? (wayNamed(label) ?? wayMarked(box, label)) : null;
  // An icon called "more" opens a menu.
  if (label && named && named !== "more") return { box, name: label, way: named, number: 0, isSign: false };
  if (label && !/^((chevron|arrow|angle|caret|double|right|left|icon)[\s_-]*)+$/i.test(label)) return null;
  const icon = label ?? iconWords(box);
  const marks = around.map((one) => one.marks.replace(/ (left|right|end|before|back)(?= )/g, "")).join("");
  const way = [box.attribute("rel"), shown, marks, icon, styledContent(box).icon]
    .map(waySigned)
    .find(Boolean);
  return way || !(icon || shown) ? { box, name: shown, way: way ?? null, number: 0, isSign: true } : null;
}

export const works = (box: Box): boolean =>
  isEnabled(box.element) &&
  !withWrappers(box).some(
    (one) => one.element.hasAttribute("disabled") || /(^|[\s_-])(disabled|inactive)(\s|$)/i.test(one.classes),
  );

export const isCurrent = (box: Box): boolean =>
  withWrappers(box).some(
    (one) => !/^(false|)$/.test(one.attribute("aria-current")) || CURRENT_MARK.test(one.marks),
  );

export const isMarkedAsPager = (box: Box): boolean =>
  !!box.closest((above) => PAGER_MARK.test(above.marks) || speaksOfPages(above.attribute("aria-label")), 4);

export const formOf = ({ element }: Box): HTMLFormElement | null =>
  (element as HTMLButtonElement).form ?? element.closest("form");

/** A form's own properties can be shadowed by fields named after them. */
export const fieldsOf = (form: HTMLFormElement | null, selector: string): HTMLInputElement[] =>
  form ? ([...Element.prototype.querySelectorAll.call(form, selector)] as HTMLInputElement[]) : [];

const submits = ({ element }: Box): boolean =>
  !!(element as HTMLButtonElement).form && /^(submit|image)$/.test((element as HTMLButtonElement).type);

/** Where it leads, or where its form goes. Null for a control that only runs a script. */
export function addressOf(box: Box): URL | null {
  const form = submits(box) || box.tag === "select" ? formOf(box) : null;
  const action =
    form &&
    (box.attribute("formaction") || Element.prototype.getAttribute.call(form, "action") || location.href);
  const address = action || box.attribute("href").trim();
  return /^(#|javascript:|$)/i.test(address) ? null : URL.parse(address, document.baseURI);
}

export function wiringOf(box: Box): Offer["wiring"] {
  const form = submits(box) || box.tag === "select" ? formOf(box) : null;
  const method = box.attribute("formmethod") || (form && Element.prototype.getAttribute.call(form, "method"));
  const declared = box.element.matches("[data-method], [data-turbo-method], [hx-post], [href*=doPostBack]");
  if (method?.toLowerCase() === "post" || declared) return "post";
  return box.tag === "a" && addressOf(box) && !box.attribute("onclick") ? "link" : "script";
}

export function namesPage(box: Box): boolean {
  const address = addressOf(box);
  const hidden = box.tag === "a" ? [] : fieldsOf(formOf(box), "input[type=hidden]").map(({ name }) => name);
  const names = [...(address?.searchParams.keys() ?? []), box.attribute("name"), ...hidden];
  return names.some((name) => PAGE_FIELD.test(name)) || /\/page[/-]?\d/.test(address?.pathname ?? "");
}

export function offerOf(box: Box, name: string): Offer {
  const address = addressOf(box);
  const destination = address ? safeUrl(address.href, 2000).slice(address.origin.length) : "";
  return { name: safeLine(name, 60), node: nodeId(box.element), wiring: wiringOf(box), destination };
}
