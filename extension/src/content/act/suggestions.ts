/** What follows typing in a lookup or a tag input: taking the suggestion, or making the chip. */

import { TAKES_NEW } from "../../shared/see";
import { TAGGING } from "../see/chips";
import { takesOf } from "../see/listeners";
import { contentOf, hasFocus } from "./field";
import type { Hand } from "./hand";
import { BY_WORDS, best, EQUAL, fold, wholeWords } from "./matching";
import { ancestors, markings, tidy } from "./nodes";
import { offersIn } from "./options";
import type { Popups } from "./popups";

const SUGGESTING = /listbox|suggest|auto-?complet|typeahead|drop-?down|options|lookup/i;
/** A field that says it suggests gets this long, in case its timer was one that the hook missed. */
const DECLARED_PATIENCE_MS = 700;

/** Its text is a query in its own right, so a longer suggestion would be a different one. */
export function isSearchBox(field: Element): boolean {
  const named = /^(q|s|query|search|keywords?)$/i.test(field.getAttribute("name") ?? "");
  return (
    named || field.matches("[type=search], [role=searchbox]") || !!field.closest("search, [role=search]")
  );
}

function isSuggestionList(list: Element, popups: Popups, field: Element): boolean {
  if (
    list.closest("[role=alert], [role=status], [role=tooltip]") ||
    /error|invalid|hint|help|preview|tooltip/i.test(markings(list))
  )
    return false;
  if (popups.isFloating(list) || list.matches("[role=listbox], [role=option]")) return true;
  // In the flow of the page, results that a filter narrowed look much the same, and must be left alone.
  if (isSearchBox(field) || list.closest("table, a") || list.querySelector("table, a[href], input"))
    return false;
  const named = [list, ...ancestors(list, 1)].some((each) => SUGGESTING.test(markings(each)));
  return (
    named || !!list.closest("ul") || getComputedStyle(list.firstElementChild ?? list).cursor === "pointer"
  );
}

/** `several` leaves the list open, for the next step to choose from. */
export async function takeSuggestion(
  hand: Hand,
  popups: Popups,
  field: HTMLElement,
  text: string,
  thenEnter: boolean,
): Promise<"taken" | "several" | "none"> {
  const search = isSearchBox(field);
  if ((search && thenEnter) || field instanceof HTMLTextAreaElement) return "none";
  const offers = () =>
    offersIn(
      [...popups.standing(), ...popups.fresh()].filter((list) => isSuggestionList(list, popups, field)),
    );
  const declares =
    field.matches("[role=combobox], [aria-autocomplete=list], [aria-autocomplete=both]") &&
    !field.hasAttribute("list");
  if (
    declares &&
    !search &&
    !offers().length &&
    (await hand.until(() => offers().length, DECLARED_PATIENCE_MS))
  )
    await hand.settle();
  const offered = offers();
  // A new tag is in no list. Enter would take a highlighted suggestion in its place.
  const isNew = !offered.some(({ labels }) => fold(labels[0] ?? "").includes(fold(text)));
  if (isNew && isTagInput(field) && !field.getAttribute("aria-activedescendant")) return "none";
  const offer = best(offered, text, search ? EQUAL : BY_WORDS);
  // A link would leave the page, which is more than was approved.
  const leaves = offer?.element.closest("a[href]:not([href^='#'], [href^='javascript:'], [href=''])");
  if (!offer || leaves)
    return offered.length &&
      (declares ||
        offered.some(({ labels }) => wholeWords(labels[0] ?? "", text)) ||
        popups.fresh().some((list) => SUGGESTING.test(markings(list))))
      ? "several"
      : "none";
  await hand.click(offer.element);
  await hand.settle();
  return "taken";
}

export function isTagInput(field: Element): boolean {
  if (field instanceof HTMLTextAreaElement) return false;
  if (takesOf(field) & TAKES_NEW) return true;
  const invites = /press (enter|return)|add (a |an? new )?(tag|label|keyword)/i.test(
    field.getAttribute("placeholder") ?? "",
  );
  const wrapped = ancestors(field, 2).some((each) =>
    TAGGING.test(`${each.localName} ${each.getAttribute("class")}`),
  );
  const [chip] =
    field.parentElement?.querySelectorAll(
      ":scope > :is(.tag, .chip, .token, .badge, [class*=Chip-root]), :scope > * > :is(.tag, .chip)",
    ) ?? [];
  return wrapped || !!chip || (invites && !/search/i.test(field.getAttribute("placeholder") ?? ""));
}

/** Whether the text became a chip. */
export async function addTag(hand: Hand, field: HTMLElement): Promise<boolean> {
  if (!tidy(contentOf(field))) return true;
  if (!hasFocus(field)) return false;
  // If it is a plain field after all, this Enter must not send its form.
  const hold = (event: Event) => {
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  const root = field.getRootNode() === document ? window : field.getRootNode();
  root.addEventListener("submit", hold, { capture: true, signal: hand.signal });
  await hand.press("Enter");
  root.removeEventListener("submit", hold, true);
  await hand.settle();
  return !tidy(contentOf(field));
}
