/** Reads a page's own count of its selected rows, which may include rows that it does not draw. */

import { commands } from "../../shared/command-words";

const WORD = /selected|ausgewählt|seleccionad|sélectionné|已选/i;
const COUNTS = [
  /(\d[\d,.]*)(?: ?(?:of|von|de|sur|\/) ?\d[\d,.]*)?(?: [\p{L}()]+){0,4} (?:selected|ausgewählt|seleccionad|sélectionné)/iu,
  /(?:selected|ausgewählt|seleccionad\w+|sélectionnés?)(?: \p{L}+)?(?:: ?| ?\()(\d[\d,.]*)/iu,
  /已选[择中]? ?(\d+)/,
];
/** A list of choices counts its own picks, and a row may say anything. */
const OF_SOMETHING_ELSE =
  "select, label, [role=combobox], [role=listbox], [aria-haspopup=listbox], tbody, [role=gridcell], textarea";
const LINE_LENGTH = 120;

function countIn(text: Text): number {
  const { parentElement } = text;
  if (!parentElement?.checkVisibility({ visibilityProperty: true, opacityProperty: true })) return 0;
  if (parentElement.closest(OF_SOMETHING_ELSE)) return 0;
  // The number often has an element of its own. One beside a button is no part of its name.
  const around = parentElement.closest("button, a, [role=button]") ? null : parentElement.parentElement;
  const lines = [parentElement, around].map((each) => each?.innerText ?? "");
  const line = lines.find((each) => /\d/.test(each))?.replace(/\s+/g, " ") ?? "";
  if (line.length > LINE_LENGTH) return 0;
  const counts = COUNTS.map((pattern) => pattern.exec(line));
  // "1-10 of 47 Delete selected" holds a button's name.
  const count = counts.find((each) => each && !commands(each[0]))?.[1];
  return Number(count?.replace(/\D/g, "") ?? 0);
}

export function selectedCount(roots: (Document | ShadowRoot)[]): number {
  let most = 0;
  for (const root of roots) {
    const texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
      const text = texts.currentNode as Text;
      if (WORD.test(text.data)) most = Math.max(most, countIn(text));
    }
  }
  return most;
}
