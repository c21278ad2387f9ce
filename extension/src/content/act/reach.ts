/** Finds the approved element again, and opens whatever hides it. */

import type { Gesture, Subject } from "../../shared/act";
import { timeless } from "../../shared/binding";
import type { Action } from "../../shared/protocol.gen";
import { identity, surfaceOf } from "../see/identity";
import { elementOf } from "../see/registry";
import { isEnabled, isVisible } from "../see/visibility";
import { bringIntoReach } from "./aim";
import { type Hand, Stale } from "./hand";
import { ancestors, markings, within } from "./nodes";
import { floats } from "./popups";
import { emit } from "./synthetic";

type Operation = Action["operation"];

export const MENU_LIKE = /menu|listbox|drop-?down|pop-?(up|over)|suggest|autocomplete|option|picker/i;
const MAX_TRAIL = 4;

/** The last gestures that showed a menu, outermost first. A modal card closes menus as it takes the focus. */
let trail: { opener: Element; by: Operation }[] = [];

export function isShown(element: Element): boolean {
  return element.isConnected && isVisible(surfaceOf(element));
}

/** Under the pointer, a row may show its buttons or hide its date. Any other difference is a new row. */
function isSame(element: Element, { identity: approved }: Subject, hovered = false): boolean {
  const { role, name, row } = identity(element);
  if (role !== approved.role || name !== approved.name) return false;
  const [now = [], then = []] = [row, approved.row].map((text) =>
    timeless(text).split(/\s+/).filter(Boolean),
  );
  const includes = (all: string[], part: string[]) =>
    part.length > 0 && part.every((word) => all.includes(word));
  return String(now) === String(then) || (hovered && (includes(now, then) || includes(then, now)));
}

/** Throws Stale unless the element is still what the user was shown. */
export function confirm(element: Element, subject: Subject, hovered = false): void {
  if (!element.isConnected) throw new Stale("The element left the page.");
  if (!isSame(element, subject, hovered)) throw new Stale("The element is no longer the one that was shown.");
  if (!isEnabled(element)) throw new Stale("The element is now disabled.");
}

/** The one element in a freshly opened menu that has the same role, name and row. */
function twinOf(hand: Hand, subject: Subject): Element | null {
  hand.changes.flush();
  const fresh = [...hand.changes.touched].filter((each) => each.isConnected && each !== document.body);
  const name = subject.identity.name.slice(0, 20).toLowerCase();
  const likely = (each: Element) => `${each.textContent} ${markings(each)}`.toLowerCase().includes(name);
  const pool = new Set(fresh.flatMap((each) => [each, ...within(each, "*", 1000)]));
  const twins = [...pool].filter((each) => likely(each) && isShown(each) && isSame(each, subject));
  const innermost = twins.filter((each) => !twins.some((other) => other !== each && each.contains(other)));
  return innermost.length === 1 ? (innermost[0] ?? null) : null;
}

function locate(hand: Hand, subject: Subject): Element | null {
  const element = elementOf(subject.node);
  return element ? (isShown(element) ? element : null) : twinOf(hand, subject);
}

/** A menu that is folded to no height, slid off screen or faded out still counts as drawn. */
function exposed(hand: Hand, subject: Subject): Element | null {
  const element = locate(hand, subject);
  const surface = element && surfaceOf(element);
  return surface?.checkVisibility({ opacityProperty: true }) && bringIntoReach(surface) ? element : null;
}

function leavesPage(element: Element): boolean {
  const link = element.closest("a")?.getAttribute("href") ?? "#";
  const toggles = element.matches(
    "[aria-expanded], [aria-haspopup], [role=tab], [role=button], [data-toggle], [data-bs-toggle]",
  );
  const submits = element instanceof HTMLButtonElement && element.type === "submit" && element.form !== null;
  return !toggles && (submits || !/^(#|javascript:|$)/i.test(link));
}

async function open(hand: Hand, opener: Element, shown: () => Element | null): Promise<void> {
  await hand.hover(surfaceOf(opener));
  // The markup of these says that it takes a click, so there is no hover delay to wait out.
  const clicks = opener.matches("summary, button, [role=tab]");
  if ((clicks ? shown() : await hand.soon(shown)) || leavesPage(opener)) return;
  if (opener.ariaExpanded === "true") return;
  await hand.click(surfaceOf(opener), { preparing: true });
  await hand.settle();
}

/** Hovers the row or card of a control that is drawn only then. */
async function hoverAround(hand: Hand, element: Element): Promise<void> {
  const visible = ancestors(element).find(isVisible);
  if (visible) await hand.hover(visible);
}

/** A dialog that went away was dismissed, and its question must not be brought back to be answered. */
function wasInMenu({ entry, node }: Subject): boolean {
  const element = elementOf(node);
  if (/^(menuitem|option|treeitem)/.test(entry.role) || entry.landmark === "menu") return true;
  return (
    entry.dialog == null && (!element || ancestors(element, 4).some((each) => MENU_LIKE.test(markings(each))))
  );
}

async function reopen(hand: Hand, subject: Subject): Promise<void> {
  const from = trail.findLastIndex(({ opener }) => isShown(opener));
  for (const [nth, { opener, by }] of from < 0 ? [] : trail.slice(from).entries()) {
    if (!isShown(opener)) return;
    if (by === "hover") await hand.hover(opener);
    else if (by === "right_click") await hand.rightClick(opener, { preparing: true });
    else await hand.click(surfaceOf(opener), { preparing: true });
    // Suggestions answer to the text, not to the click.
    if (opener instanceof HTMLInputElement && !locate(hand, subject)) emit(opener, "input");
    const next = trail[from + nth + 1]?.opener;
    await hand.soon(() => (next ? isShown(next) : locate(hand, subject)));
  }
}

/** The approved element, in view if anything can bring it there. */
export async function reach(hand: Hand, { openers, mayReopen }: Gesture, target: Subject): Promise<Element> {
  const chain = [...openers, target];
  const present = elementOf(target.node);
  const unchanged = present && isSame(present, target) ? present : null;
  const hidden = () => !locate(hand, target);
  if (hidden() && target.entry.state !== "collapsed") {
    const element = elementOf(target.node);
    if (element) await hoverAround(hand, element);
    if (hidden() && mayReopen && wasInMenu(target)) await reopen(hand, target);
  }
  for (const [nth, subject] of openers.entries()) {
    const next = chain[nth + 1] ?? target;
    if (exposed(hand, target)) break;
    if (exposed(hand, next)) continue;
    const opener = locate(hand, subject) ?? elementOf(subject.node);
    if (!opener) throw new Stale("The menu that held the element is gone.");
    if (nth === 0) confirm(opener, subject);
    if (!isShown(opener)) await hoverAround(hand, opener);
    await open(hand, opener, () => exposed(hand, next));
  }
  const element = locate(hand, target) ?? elementOf(target.node);
  if (!element) throw new Stale("The element left the page.");
  // Being shown may give it a better name, so it is enough that it was the approved one just before.
  const approved =
    element === unchanged && openers.length ? { ...target, identity: identity(element) } : target;
  confirm(element, approved, element === unchanged);
  // Synthetic events set no :hover, so what only a style sheet reveals is acted on unseen.
  const wasDrawn = target.entry.state !== "collapsed" && !!target.entry.box?.[2];
  if (!isShown(element) && wasDrawn && !awaitsHover(element))
    throw new Stale("The element is no longer shown.");
  hand.lastCheck = () => confirm(element, approved, true);
  return element;
}

/** Whether a `:hover` rule would show it. Another origin's style sheet cannot be read. */
function awaitsHover(element: Element): boolean {
  const hiddenChain = [element, ...ancestors(element)].filter((each) => !isVisible(each));
  const reveals = (rule: CSSRule): boolean => {
    if (rule instanceof CSSStyleRule && rule.selectorText.includes(":hover")) {
      const selector = rule.selectorText.replace(/:not\(:hover\)|:hover/g, ":is(*)");
      if ((rule.style.display || rule.style.visibility) && hiddenChain.some((each) => each.matches(selector)))
        return true;
    }
    return rule instanceof CSSGroupingRule && [...rule.cssRules].some(reveals);
  };
  return [...(element.getRootNode() as Document | ShadowRoot).styleSheets].some((sheet) => {
    try {
      return [...sheet.cssRules].some(reveals);
    } catch {
      return false;
    }
  });
}

/** Remembers an element that has just shown a menu. Nothing else is ever pressed a second time. */
export function noteOpener(hand: Hand, opener: Element | null, by: Operation): void {
  hand.changes.flush();
  const isMenu = (each: Element): boolean =>
    each.contains(opener)
      ? each === opener?.parentElement &&
        [...each.children].some((child) => child !== opener && floats(child) && isMenu(child))
      : isShown(each) && MENU_LIKE.test(markings(each));
  const declares = opener?.matches(
    "[aria-expanded=true], [aria-haspopup]:not([aria-haspopup=false]), [popovertarget]",
  );
  const opened =
    opener &&
    !leavesPage(opener) &&
    (by === "hover" || by === "right_click" || declares || [...hand.changes.touched].some(isMenu));
  trail = opened ? [...trail.filter((step) => step.opener !== opener), { opener, by }].slice(-MAX_TRAIL) : [];
}
