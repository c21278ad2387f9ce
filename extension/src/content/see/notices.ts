/** Alerts, toasts and validation messages, including those that came and went between two readings. */

import type { Notice } from "../../shared/protocol.gen";
import { MAX_NOTICES } from "../../shared/see";
import { type Box, spacedWords } from "./box";
import { isHeading } from "./roles";
import { safeLine } from "./secrets";
import { hasWords, oneLine, textOf, textWithout } from "./text";

const NOTICE_MARK =
  / (alert|toast|toastify|flash|notice|snackbar|growl|noty|errors?|errorlist|errornote|errormsg|messagelist|invalid feedback|success|warning|(status|system|info|positive|negative|validation|confirmation) (message|msg)|notification|notify) /;
const NOT_A_NOTICE =
  / (btn|button|badge|label|icon|tag|progress|count|bell|has|is|no|list group|table|border|bg|form (row|group)) /;
const ERROR = / (errors?|errorlist|errornote|errormsg|danger|invalid|negative|fail(ed|ure)?|critical) /;
const SUCCESS = / (success|positive|saved|updated|ok) /;
const NEVER = /^(html|body|a|button|input|select|textarea|form|tr|td|table|svg|i|code|pre|main|nav|h1)$/;
const MAX_LENGTH = 500;

const passed = new Map<string, Notice["kind"]>();
const rejected = new Set<HTMLInputElement>();
let told: string[] = [];

function overlap(a: string, b: string): boolean {
  const [one, other] = [a.replace(/\s/g, ""), b.replace(/\s/g, "")];
  return one.includes(other) || other.includes(one);
}

function isNotice(element: Element, marks: string, role: string): boolean {
  if (role === "alert" || role === "status") return true;
  if (NEVER.test(element.localName)) return false;
  if (NOTICE_MARK.test(marks) && (/ (alert|toast|flash|notice) /.test(marks) || !NOT_A_NOTICE.test(marks)))
    return true;
  return element.getAttribute("aria-live") === "assertive";
}

function kindOf(marks: string): Notice["kind"] {
  return ERROR.test(marks) ? "error" : SUCCESS.test(marks) ? "success" : "info";
}

/** A stack of toasts has no height of its own. */
const isTall = (element: Element): boolean =>
  element.getBoundingClientRect().height > 4 ||
  (element.querySelector(":scope > ol > li")?.getBoundingClientRect().height ?? 0) > 4;

function noteOnPassing(element: Element, isNew: boolean): void {
  const marks = spacedWords(`${element.getAttribute("class") ?? ""} ${element.id}`);
  const live = element.hasAttribute("aria-live") && element.getAttribute("aria-live") !== "off";
  if (!(live || isNotice(element, marks, element.role ?? "")) || passed.size >= MAX_NOTICES) return;
  const text = element.textContent ?? "";
  if (text.length > MAX_LENGTH * 2 || !hasWords(text) || element.querySelector("input,select,textarea"))
    return;
  // A toast that the last table had is not news while it fades out.
  if (!isNew && told.some((one) => overlap(one, text))) return;
  if (element.checkVisibility({ visibilityProperty: true }) && isTall(element)) {
    passed.set(oneLine((element as HTMLElement).innerText ?? text).replace(/^× ?| ?×$/, ""), kindOf(marks));
  }
}

const MAY_BE_NOTICE =
  "[role=alert],[role=status],[aria-live],[class*=toast i],[class*=alert i],[class*=snack i],[class*=noti i],[class*=flash i]";

/** Looks at what has just changed, while it is still on the page. */
export function noteChanges(records: MutationRecord[]): void {
  const seen = new Map<Element, boolean>();
  for (const { target, addedNodes } of records.slice(0, 60)) {
    for (const node of [target, addedNodes[0]]) {
      const element = node instanceof Element ? node : node?.parentElement;
      const inner = node === target ? null : element?.querySelector(MAY_BE_NOTICE);
      const notice = inner ?? element?.closest(MAY_BE_NOTICE);
      if (notice) seen.set(notice, seen.get(notice) || addedNodes.length > 0);
    }
  }
  for (const [element, isNew] of seen) noteOnPassing(element, isNew);
}

/** The browser's own bubble is not in the DOM; the event that raises it is all there is to see. */
export function noteRejected(event: Event): void {
  const field = event.composedPath()[0] as HTMLInputElement;
  // A web component may repeat the event from its host, whose own properties a content script can't see.
  if (!field.validity) return;
  // A page's own checkValidity() fires the event too, and shows nothing.
  if (rejected.size < MAX_NOTICES && !field.form?.noValidate) rejected.add(field);
}

export function wasRejected(element: Element): boolean {
  const field = element as HTMLInputElement;
  return rejected.has(field) && !field.validity.valid;
}

/** An item of a floating stack in a live region. */
export const isToast = ({ tag, parent }: Box): boolean =>
  tag === "li" &&
  parent?.position === "fixed" &&
  !!parent.closest((above) => above.attribute("aria-live"), 1);

/** A sentence in red beside a form's fields is its error, whatever its markup. */
function isRedLine(box: Box): boolean {
  if (box.controls || !box.parts.some((part) => typeof part === "string" && part.trim().length > 8))
    return false;
  if (!box.closest((above) => above.fields > 0, 3)) return false;
  if (box.closest((above) => above.control || /^(label|td|th|code|pre|h1)$/.test(above.tag), 3)) return false;
  const [red = 0, green = 0, blue = 0] = getComputedStyle(box.element).color.match(/\d+/g)?.map(Number) ?? [];
  return red >= 130 && green < red * 0.45 && blue < red * 0.5;
}

export type Notices = Map<string, Notice["kind"]>;

export function shownNotices(shown: Box[]): Notices {
  const marked = (box: Box) =>
    isToast(box) ||
    isRedLine(box) ||
    ((box.classes || box.role || box.id) && !box.control && isNotice(box.element, box.marks, box.role));
  const found = new Map<string, Notice["kind"]>();
  let taken = 0;
  for (const box of shown) {
    if (box.order <= taken || found.size >= MAX_NOTICES || !marked(box)) continue;
    if (
      (isHeading(box) && box.role !== "alert" && box.marks.includes(" header ")) ||
      box.fields ||
      box.controls > 5 ||
      textOf(box).length > MAX_LENGTH
    )
      continue;
    // A stack of messages is read one by one; a status word in a row or a link is no message.
    if (box.kids.filter((kid) => !kid.hidden && marked(kid) && kid.display !== "inline").length > 1) continue;
    if (box.closest((above) => above.transparent || (above.control && above.control.role === "link")))
      continue;
    if (
      box.role !== "alert" &&
      !ERROR.test(box.marks) &&
      box.closest((above) => above.tag === "td" || above.tag === "pre", 3)
    )
      continue;
    const text = textWithout(
      box,
      (inner) => inner.control && (inner.control.role === "button" || !hasWords(textOf(inner))),
    );
    if (!/\p{L}.*\p{L}/u.test(text) || box.rect.height < 2) continue;
    taken = box.end;
    const coloured =
      kindOf(box.marks) === "info"
        ? box.find((inner) => (!inner.control || inner.role === "alert") && kindOf(inner.marks) !== "info")
        : box;
    const kind = kindOf(`${coloured?.marks ?? ""} ${box.attribute("data-type")} `);
    found.set(text, kind === "info" && isRedLine(box) ? "error" : kind);
  }
  return found;
}

/** `nameOf` names a field for its validation message. What has passed is told once. */
export function takeNotices(shown: Notices, nameOf: (field: Element) => string): Notice[] {
  const found = new Map(shown);
  for (const field of rejected) {
    if (!field.isConnected || field.validity.valid) rejected.delete(field);
    else found.set([nameOf(field), field.validationMessage].filter(Boolean).join(": "), "error");
  }

  for (const [text, kind] of passed) {
    if (![...found.keys()].some((other) => overlap(text, other))) found.set(text, kind);
  }
  passed.clear();
  told = [...found.keys()];
  return [...found]
    .slice(0, MAX_NOTICES)
    .map(([text, kind]) => ({ text: safeLine(text, 300), ...(kind !== "info" && { kind }) }));
}
