/**
 * Tells harmless steps from consequential ones. Free of I/O.
 *
 * A step is harmless only when it is one of a few shapes that merely look or prepare: following a plain link,
 * opening a menu, searching, or filling in a form that has yet to be submitted. All else is consequential, so
 * an unknown language or widget costs a card and nothing more.
 */

import type { Wiring } from "../../shared/card";
import { addressCommands, commands, wordsOf } from "../../shared/command-words";
import { OPERATIONS } from "../../shared/operations.gen";
import type { Action, Element, Page } from "../../shared/protocol.gen";
import { elementAt, isToggle, openersOf } from "./requests";
import {
  addressesReader,
  KNOWN_LANGUAGES,
  onlyDismisses,
  onlyLooks,
  speaksOfCommitment,
  speaksOfCreating,
  speaksOfSearch,
  warns,
} from "./risk-words";

export const CARRIES_TEXT = "This text is not from your goal, and may come from another site.";
const SUBMITS = "This submits the form.";
const TAKES_EFFECT = "This may take effect at once.";
const MAY_CHANGE = "This may change or send something.";

const MOVING_KEYS = ["Escape", "Tab", "Shift+Tab", "PageUp", "PageDown"];
const TEXT_ROLES = ["textbox", "searchbox", "spinbutton", "combobox"];
/** A link that proves who sent it does more than show a page. */
const SIGNED = /[?&;][^=&]*(token|nonce|csrf|sectok|sesskey|signature)[^=&]*=./i;
const NAME_WORDS = 5;

type Verdict = [Element, NonNullable<Element["risk"]>];

export interface Control {
  page: Page;
  element: Element;
  wiring: Wiring;
}

/** A long name is a record's title if it stands in a list or a heading, or asks how, and speaks to nobody. */
function isTitle({ name = "", row, section }: Element): boolean {
  const words = wordsOf(name);
  const placed = row != null || section === name || /^(how|why|what|when)$/.test(words[0] ?? "");
  return placed && !addressesReader(name) && !commands(words.at(-1) ?? "");
}

/** A command's verb may come anywhere in its name. In a title, only one at the start is taken for a command. */
function nameSays(test: (text: string) => boolean, element: Element): boolean {
  const { name = "", hint = "" } = element;
  const words = name.split(/\s+/);
  if (words.length <= NAME_WORDS) return test(name) || test(hint);
  return test(words.slice(0, 2).join(" ")) || test(hint) || (commands(name) && !isTitle(element));
}

export function isMarked({ element, wiring }: Control): boolean {
  return wiring.alarming || nameSays(warns, element);
}

export function addressWarns(address: string): boolean {
  const words = [...new URLSearchParams(address)].flat().join(" ");
  return SIGNED.test(address) || /toggle/i.test(words) || warns(words);
}

export function isMultiline({ input_type = "" }: Element): boolean {
  return ["textarea", "rich", "code"].includes(input_type);
}

function isSearch(control: Control): boolean {
  const { element, wiring } = control;
  // A form that posts may call itself a search, but can't be shown to be one.
  if (element.form_method === "post") return false;
  if (addressWarns(wiring.destination) || isMarked(control)) return false;
  const words = [element.name, element.placeholder, element.hint].join(" ");
  if (speaksOfCreating(words)) return false;
  if (wiring.search || element.role === "searchbox" || element.landmark === "search") return true;
  return !isMultiline(element) && speaksOfSearch(words);
}

/** The same short link in row after row is a command on its row, unless it says that it only looks. */
function isRowCommand({ page, element }: Control): boolean {
  if (element.row == null || onlyLooks(element.name ?? "")) return false;
  const twins = page.elements?.filter(
    ({ name, row }) => name === element.name && row != null && row !== element.row,
  );
  return twins?.some(({ href }) => href !== element.href) ?? false;
}

function linkRisk(control: Control): string | null {
  const { page, element, wiring } = control;
  if (wiring.scripted || addressWarns(wiring.destination) || isRowCommand(control)) return MAY_CHANGE;
  const languages = [page.language, wiring.language].map((tag) => (tag || "en").slice(0, 2).toLowerCase());
  const foreignScript =
    /[^\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Hang}\p{sc=Zyyy}\P{L}]/u;
  const readable =
    languages.every((language) => KNOWN_LANGUAGES.includes(language)) &&
    !!element.name &&
    !foreignScript.test(element.name);
  return readable ? null : MAY_CHANGE;
}

/** A field waits for its form's button, unless something is wired to it or it is a switch. */
function fillRisk(control: Control): string | null {
  const { element, wiring } = control;
  // The filter box of a picker searches, but what is picked may be saved at once.
  if (TEXT_ROLES.includes(element.role) && element.input_type !== "select" && isSearch(control)) return null;
  const waits = wiring.formSubmits && !wiring.scripted && element.role !== "switch";
  return waits ? null : TAKES_EFFECT;
}

function clickRisk(control: Control): string | null {
  const { element, wiring } = control;
  const name = element.name ?? "";
  if (isToggle(element)) return fillRisk(control);
  if (TEXT_ROLES.includes(element.role)) return null;
  if (element.submits) {
    // A search form may hold other buttons too, such as one that saves the search.
    const searches = isSearch(control) && (element.primary || speaksOfSearch(name)) && !wiring.scripted;
    return searches ? null : SUBMITS;
  }
  if (element.dialog != null && onlyDismisses(name) && !wiring.alarming && !wiring.navigates) {
    // "Cancel" in a dialog about a subscription or a booking may be what ends it.
    return warns(element.dialog) || (warns(name) && speaksOfCommitment(element.dialog)) ? MAY_CHANGE : null;
  }
  if (isMarked(control)) return MAY_CHANGE;
  if (wiring.navigates) return linkRisk(control);
  if (element.role === "tab" || onlyLooks(name)) return null;
  return element.expanded != null && element.checked == null && !wiring.scripted ? null : MAY_CHANGE;
}

/** For an operation that has no rule of its own here. */
function classRisk({ operation }: Action): string | null {
  const { risk, warning } = OPERATIONS[operation];
  return risk === "looks" ? null : warning || MAY_CHANGE;
}

function gestureRisk(action: Action, control: Control): string | null {
  const enterRisk = () => (isSearch(control) ? null : control.element.form == null ? MAY_CHANGE : SUBMITS);
  const breaksLine = /[\r\n]/.test(action.value ?? "") && !isMultiline(control.element);
  switch (action.operation) {
    case "click":
      return clickRisk(control);
    case "type":
      if (control.element.input_type === "in_place") return TAKES_EFFECT;
      return action.enter || breaksLine ? enterRisk() : fillRisk(control);
    case "select":
      return warns(action.value ?? "") ? TAKES_EFFECT : fillRisk(control);
    case "press":
      if (action.value !== "Enter") return MOVING_KEYS.includes(action.value ?? "") ? null : MAY_CHANGE;
      return TEXT_ROLES.includes(control.element.role) ? enterRisk() : MAY_CHANGE;
    default:
      return classRisk(action);
  }
}

function pageRisk(action: Action): string | null {
  const { operation, value } = action;
  if (operation === "press") return MOVING_KEYS.includes(value ?? "") ? null : MAY_CHANGE;
  if (operation !== "open_url") return classRisk(action);
  const { pathname, search } = new URL(value ?? "");
  return addressWarns(pathname + search) ? MAY_CHANGE : null;
}

/** Why a step is consequential, as a sentence for its card; null if it is harmless. */
export function riskOf(page: Page, action: Action, wirings: ReadonlyMap<number, Wiring>): string | null {
  return weigh(page, action, wirings) ?? (action.consequential ? MAY_CHANGE : null);
}

/**
 * Whether a harmless step could be wired to a write that only the debugger would catch in time. Links and searches
 * are left to the gate in the page, or no run could get anywhere without a card for each step.
 */
export function needsHolding(page: Page, { operation, index, enter }: Action): boolean {
  const target = elementAt(page, index);
  if (!target || OPERATIONS[operation].risk === "looks") return false;
  const enters = enter || (operation === "press" && TEXT_ROLES.includes(target.role));
  const searches = target.submits || enters || target.role === "searchbox" || target.landmark === "search";
  return openersOf(page, target).length > 0 || !(target.href || searches);
}

/** What a click on each element would be. `consequential` needs a sign of it, where a card needs only doubt. */
export function verdictsOn(page: Page, wirings: ReadonlyMap<number, Wiring>): Verdict[] {
  const links = [...wirings.values()].filter(({ navigates }) => navigates);
  // Some apps put their token in every address, and there it tells nothing.
  const signsAll = links.filter(({ destination }) => SIGNED.test(destination)).length > links.length / 2;
  return (page.elements ?? []).flatMap((element): Verdict[] => {
    const wiring = wirings.get(element.index);
    if (!wiring) return [];
    if (clickRisk({ page, element, wiring }) === null) return [[element, "harmless"]];
    const { navigates, destination, alarming } = wiring;
    const address = URL.parse(destination, page.url);
    // A list may sign the links that only open its records.
    const signed = !signsAll && element.row == null && SIGNED.test(destination);
    const leadsToChange = navigates && (signed || (!!address && addressCommands(address, true)));
    // A tooltip or an icon often tells what can be done on the page behind a name.
    const named = { ...element, hint: element.name ? "" : element.hint };
    const shown = alarming || leadsToChange || nameSays(commands, named);
    return [[element, shown ? "consequential" : "unknown"]];
  });
}

function weigh(page: Page, action: Action, wirings: ReadonlyMap<number, Wiring>): string | null {
  const target = elementAt(page, action.index);
  if (!target) return pageRisk(action);
  const risks = [target, ...openersOf(page, target)].map((element) => {
    const wiring = wirings.get(element.index);
    if (!wiring) return MAY_CHANGE;
    const control = { page, element, wiring };
    return element === target ? gestureRisk(action, control) : clickRisk(control);
  });
  return risks.find((risk) => risk !== null) ?? null;
}
