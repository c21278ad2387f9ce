/**
 * Tells harmless steps from consequential ones. Free of I/O.
 *
 * A step is harmless only when it is one of a few shapes that merely look or prepare: following a plain link,
 * opening a menu, searching, or filling in a form that has yet to be submitted. All else is consequential, so
 * an unknown language or widget costs a card and nothing more.
 */

import type { Wiring } from "../../shared/card";
import type { Action, Element, Page } from "../../shared/protocol.gen";
import { elementAt, isToggle, openersOf } from "./requests";
import {
  KNOWN_LANGUAGES,
  onlyDismisses,
  onlyLooks,
  speaksOfCreating,
  speaksOfSearch,
  warns,
} from "./risk-words";

export const CARRIES_TEXT = "This text is not from your goal, and may come from another site.";
const SUBMITS = "This submits the form.";
const TAKES_EFFECT = "This may take effect at once.";
const MAY_CHANGE = "This may change or send something.";
const UPLOADS = "This gives a file to the site.";
const RESENDS = "Reloading may send a form again.";

const MOVING_KEYS = ["Escape", "Tab", "Shift+Tab", "PageUp", "PageDown"];
const TEXT_ROLES = ["textbox", "searchbox", "spinbutton", "combobox"];
/** A link that proves who sent it does more than show a page. */
const SIGNED = /[?&;][^=&]*(token|nonce|csrf|sectok|sesskey|signature)[^=&]*=./i;
const NAME_WORDS = 5;

interface Control {
  page: Page;
  element: Element;
  wiring: Wiring;
}

/** A command is short or starts with its verb. Further into a long name, a word is part of some title. */
function nameWarns({ name = "", hint = "" }: Element): boolean {
  const words = name.split(/\s+/);
  return warns(words.length > NAME_WORDS ? words.slice(0, 2).join(" ") : name) || warns(hint);
}

function isMarked({ element, wiring }: Control): boolean {
  return wiring.alarming || nameWarns(element);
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
  const language = (page.language || "en").slice(0, 2).toLowerCase();
  const foreignScript =
    /[^\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Hang}\p{sc=Zyyy}\P{L}]/u;
  const readable = KNOWN_LANGUAGES.includes(language) && !!element.name && !foreignScript.test(element.name);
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
    return warns(element.dialog) ? MAY_CHANGE : null;
  }
  if (isMarked(control)) return MAY_CHANGE;
  if (wiring.navigates) return linkRisk(control);
  if (element.role === "tab" || onlyLooks(name)) return null;
  return element.expanded != null && element.checked == null && !wiring.scripted ? null : MAY_CHANGE;
}

function gestureRisk(action: Action, control: Control): string | null {
  const enterRisk = () => (isSearch(control) ? null : control.element.form == null ? MAY_CHANGE : SUBMITS);
  const breaksLine = /[\r\n]/.test(action.value ?? "") && !isMultiline(control.element);
  switch (action.operation) {
    case "click":
      return clickRisk(control);
    case "type":
      return action.enter || breaksLine ? enterRisk() : fillRisk(control);
    case "select":
      return warns(action.value ?? "") ? TAKES_EFFECT : fillRisk(control);
    case "press":
      if (action.value !== "Enter") return MOVING_KEYS.includes(action.value ?? "") ? null : MAY_CHANGE;
      return TEXT_ROLES.includes(control.element.role) ? enterRisk() : MAY_CHANGE;
    case "upload":
      return UPLOADS;
    case "hover":
    case "scroll":
      return null;
    default:
      return MAY_CHANGE;
  }
}

function pageRisk({ operation, value }: Action): string | null {
  if (operation === "reload") return RESENDS;
  if (operation === "press") return MOVING_KEYS.includes(value ?? "") ? null : MAY_CHANGE;
  if (operation !== "open_url") return null;
  const { pathname, search } = new URL(value ?? "");
  return addressWarns(pathname + search) ? MAY_CHANGE : null;
}

/** Why a step is consequential, as a sentence for its card; null if it is harmless. */
export function riskOf(page: Page, action: Action, wirings: ReadonlyMap<number, Wiring>): string | null {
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
