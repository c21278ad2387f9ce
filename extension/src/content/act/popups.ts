/** Finds the list, menu or calendar that a control has just shown, and closes it again. */

import { isOwnNode } from "../card/own";
import { flatParent, holds, referenced } from "../see/flat";
import { isVisible } from "../see/visibility";
import { isWalledOff } from "./aim";
import type { Hand } from "./hand";
import { ancestors, textNodes, within } from "./nodes";
import * as synthetic from "./synthetic";

const DECLARED = "[role=listbox], [role=menu], [role=tree], [role=grid], [role=dialog], dialog, [popover]";
const LIKELY = `${DECLARED}, ul, [class*=menu i], [class*=option i], [class*=dropdown i], [class*=picker i],
  [class*=calendar i], [class*=suggest i], [class*=result i]`;
const MAX_GAP = 60;
const OPENING_MS = 700;

export function floats(element: Element): boolean {
  return /absolute|fixed/.test(getComputedStyle(element).position);
}

export class Popups {
  private before = new Set<Element>();

  constructor(
    private readonly hand: Hand,
    readonly anchor: Element,
  ) {
    this.before = new Set(this.candidates().filter(hasText));
  }

  /** What the anchor's markup names as its list, if that is showing. */
  declared(): Element[] {
    const owners = [this.anchor, ...within(this.anchor, "[aria-controls], [aria-owns]", 3)];
    const wrapper = this.anchor.closest("[role=combobox]");
    return [...owners, ...(wrapper ? [wrapper] : [])]
      .flatMap((owner) =>
        ["aria-controls", "aria-owns", "popovertarget"].flatMap((name) => referenced(owner, name)),
      )
      .filter((each) => !holds(each, this.anchor) && hasText(each));
  }

  /** What has appeared beside the anchor since this was made, likeliest first. */
  fresh(): Element[] {
    const { changes } = this.hand;
    changes.flush();
    const known = new Set(this.candidates());
    // Of an element that was only restyled we cannot say that it was hidden before, unless it floats.
    const touched = [...changes.touched].filter(
      (each) => each.isConnected && !known.has(each) && floats(each) && !this.isInSameGrid(each),
    );
    const shown = [...known, ...touched].filter(
      (each) => !this.before.has(each) && !holds(each, this.anchor) && !isOwnNode(each) && hasText(each),
    );
    const all = new Set(shown);
    const outermost = shown.filter((each) => !ancestors(each).some((outer) => all.has(outer)));
    const near = outermost.filter(
      (each) => this.isNear(each) || each.matches(DECLARED) || each.querySelector(DECLARED),
    );
    const floating = near.filter((each) => this.isFloating(each));
    return [...new Set([...this.declared(), ...floating, ...near])];
  }

  /** What `read` gives once the anchor has been opened. One that says it is open gets longer to show it. */
  async once<T>(read: () => T): Promise<T> {
    const { anchor, hand } = this;
    const isOpen = () => anchor.matches("[aria-expanded=true], :has([aria-expanded=true])");
    const found = await hand.soon(read);
    if (!found) await hand.until(() => read() || !isOpen(), OPENING_MS);
    return found || read();
  }

  /** A list that was open already, as after a click in the step before. */
  standing(): Element[] {
    const { anchor } = this;
    const box = anchor.getBoundingClientRect();
    const hangs = (each: Element) => {
      const { top, bottom } = each.getBoundingClientRect();
      const outside = top < box.top - box.height || bottom > box.bottom + box.height / 2;
      return outside && !holds(each, anchor) && this.isNear(each) && this.isFloating(each);
    };
    const belongs = (each: Element) =>
      each.matches("[role=listbox]:not(nav *)") ||
      holds(anchor, each) ||
      anchor.parentElement === each.parentElement;
    const open = [...this.before].filter((each) => each.matches(LIKELY) && belongs(each) && hangs(each));
    return [...this.declared(), ...open];
  }

  isFloating(popup: Element): boolean {
    const apart = [popup, ...ancestors(popup)].filter((each) => !holds(each, this.anchor));
    return apart.some(floats) || [...popup.children].some(floats);
  }

  /** Closes it in the ways that keep what was picked. Escape comes last, since some menus cancel on it. */
  async close(popup: Element, toggle: Element | null = null): Promise<void> {
    const { hand } = this;
    const closed = () => !hasText(popup);
    const attempts = [
      async () => {
        await hand.pause(0);
        this.clickOutside();
      },
      async () => (toggle && isVisible(toggle) && !isWalledOff(toggle) ? hand.click(toggle) : undefined),
      () => hand.press("Escape"),
    ];
    for (const attempt of attempts) {
      if (closed()) return;
      await attempt();
      await hand.soon(closed);
    }
  }

  // Synthetic on purpose: it reaches the page's outside-click listeners without pressing anything.
  private clickOutside(): void {
    const chain = [this.anchor, ...ancestors(this.anchor)];
    const dialog = chain.findIndex(
      (each, nth) =>
        nth > 1 &&
        (each.matches("dialog, [role=dialog], [popover]") || getComputedStyle(each).position === "fixed"),
    );
    synthetic.blur();
    synthetic.click(chain[dialog - 1] ?? document.body, { x: 0, y: 0 });
  }

  /** A data grid positions its own rows and cells, and restyles them as the focus moves. */
  private isInSameGrid(element: Element): boolean {
    const part = element.closest("[role=row], [role=rowgroup]") ?? element.querySelector("[role=row]");
    const grid = part?.closest("[role=grid], [role=treegrid]");
    return !!grid?.contains(this.anchor) && !element.closest("[role=listbox]");
  }

  private candidates(): Element[] {
    const { anchor } = this;
    const neighbourhood = ancestors(anchor, 2).at(-1) ?? flatParent(anchor) ?? anchor;
    const root = anchor.getRootNode() as Document | ShadowRoot;
    return [
      ...within(neighbourhood, "*", 400),
      ...document.body.children,
      ...[...new Set([document, root])].flatMap((each) => [...each.querySelectorAll(LIKELY)].slice(-1500)),
    ];
  }

  private isNear(popup: Element): boolean {
    const anchor = this.anchor.getBoundingClientRect();
    // A portal's wrapper has no size of its own.
    const sized = [popup, ...within(popup, "*", 5)]
      .map((each) => each.getBoundingClientRect())
      .find(({ height }) => height > 1);
    if (!sized) return false;
    const across = Math.max(sized.left - anchor.right, anchor.left - sized.right);
    const down = Math.max(sized.top - anchor.bottom, anchor.top - sized.bottom);
    return across < MAX_GAP && down < MAX_GAP;
  }
}

export function hasText(element: Element): boolean {
  return element.isConnected && isVisible(element) && textNodes(element, 1).length > 0;
}
