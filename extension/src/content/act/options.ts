/** Reads the options of a list that is not a native select. */

import { flatParent } from "../see/flat";
import { isEnabled, isVisible } from "../see/visibility";
import type { Labelled } from "./matching";
import { ancestors, textNodes, textOf, tidy, within } from "./nodes";

export interface Offer extends Labelled {
  element: Element;
}

const DECLARED = "[role=option], [role^=menuitem], [role=treeitem]";
const ITEM = "li, a, button, label, tr, [data-value], .item";
/** What a list says in place of options. It often quotes the query. */
const NOT_AN_OPTION =
  /(^|[\s_-])(no-?(results?|options?|match(es)?|data)|empty|loading|message|notice|header|divider)($|[\s_-])/i;
const NO_RESULTS = /^(no (results?|options?|match|items?|\w+ found)|nothing found|loading|searching)/i;

function itemOf(text: Text, list: Element): Element | null {
  const parent = flatParent(text);
  if (!parent || parent === list) return parent;
  const chain = [parent, ...ancestors(parent)];
  const inside = chain.includes(list) ? chain.slice(0, chain.indexOf(list)) : chain;
  const block = (each: Element) => !getComputedStyle(each).display.startsWith("inline");
  return inside.find((each) => each.matches(ITEM)) ?? inside.find(block) ?? inside.at(-1) ?? null;
}

function labelsOf(element: Element): string[] {
  const pieces = textNodes(element, 6).map(({ data }) => tidy(data));
  const [line = ""] = element instanceof HTMLElement ? element.innerText.trim().split(/[\n\t]/) : [];
  // Badges and counts sit beside the name. Marked-up matches split it, and then no piece stands alone.
  const marked = element.querySelector("b, strong, mark, em, u, [class*=match i], [class*=highlight i]");
  return [textOf(element), tidy(line), tidy(element.ariaLabel), ...(marked ? [] : pieces.slice(0, 1))].filter(
    Boolean,
  );
}

/** A list for screen readers, of no size, often stands beside the one that is drawn. */
export function offersIn(lists: Element[]): Offer[] {
  const elements = lists.flatMap((list) => {
    const declared = within(list, DECLARED).filter(isVisible);
    return declared.length ? declared : textNodes(list).flatMap((text) => itemOf(text, list) ?? []);
  });
  return [...new Set(elements)]
    .filter((each) => isVisible(each) && isEnabled(each) && !each.classList.contains("disabled"))
    .filter((each) => !NOT_AN_OPTION.test(each.getAttribute("class") ?? ""))
    .map((element) => ({ element, labels: labelsOf(element) }))
    .filter(({ labels }) => labels.length && !NO_RESULTS.test(labels[0] ?? ""));
}

/** Null where the markup does not say. In a single-pick list, `aria-selected` may only mean highlighted. */
export function isPicked(option: Element, multiple: boolean): boolean | null {
  const [box] = within<HTMLInputElement>(option, "input[type=checkbox]", 1);
  if (box) return box.checked;
  if (option.ariaChecked) return option.ariaChecked === "true";
  if (option.matches(".checked, .is-checked")) return true;
  if (!multiple) return null;
  return option.ariaSelected
    ? option.ariaSelected === "true"
    : option.matches(".selected, .is-selected, .active") || null;
}
