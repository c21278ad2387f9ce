/** Walks the flat tree once, noting of each element what the later passes need. */

import { isOwnNode } from "../card/own";
import { Box } from "./box";
import { shadowRootOf } from "./flat";
import {
  isCrowded,
  LEADING_CONTROLS,
  LONG_RUN,
  SHORT_RUN,
  type Thinning,
  thinLongRun,
  thinShortRun,
  type Wanted,
} from "./runs";

/** Below this nesting nothing is read. Chrome's own HTML parser stops nesting at 512. */
export const MAX_DEPTH = 500;
/** Past this many elements, after thinning long runs, the rest of a frame is only counted. */
export const MAX_BOXES = 150_000;
const MAX_WHOLE_BOXES = 600_000;

const tags = (list: string) => new Set(list.split(" "));
const UNDRAWN = tags(
  "head script style template noscript link meta title desc defs symbol datalist source track",
);
const LEAVES = tags("input select textarea img br hr iframe frame canvas video audio object embed path");
const SHADOW_HOSTS = tags("div span section article aside main nav header footer p body");
const UNPOSITIONED = tags("td tr tbody b strong em br path");
const DRAWN = { opacityProperty: true, visibilityProperty: true };

const shadows = new WeakMap<Element, ShadowRoot>();
const probed = new WeakSet<Element>();

/** The probe for closed roots is slow, so a plain element with content is probed only when first met. */
function shadowOf(element: Element, tag: string): ShadowRoot | null {
  const custom = tag.includes("-");
  if (!custom && !SHADOW_HOSTS.has(tag)) return null;
  const known = element.shadowRoot ?? shadows.get(element);
  if (known) return known;
  const first = element.firstChild;
  if (!custom && first && probed.has(element)) return null;
  probed.add(element);
  const root = shadowRootOf(element);
  if (root) shadows.set(element, root);
  return root;
}

/** Whether one of the first descendants passes: a hidden wrapper may hold something that is drawn. */
function someDescendant(element: Element, test: (descendant: Element) => boolean): boolean {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_ELEMENT);
  for (let seen = 0; seen < 12 && walker.nextNode(); seen++)
    if (test(walker.currentNode as Element)) return true;
  return false;
}

const isFixedAndDrawn = (element: Element) =>
  element.checkVisibility(DRAWN) && getComputedStyle(element).position === "fixed";

/** Parked outside the page, or clipped to nothing as text for screen readers is. */
function isOffstage(box: Box, style: CSSStyleDeclaration): boolean {
  const { left, right, top, bottom, width, height } = box.rect;
  if (!width && !height) return false;
  if (/^rect\([01]px,? [01]px,? [01]px/.test(style.clip) || /^inset\((50|100)%/.test(style.clipPath))
    return true;
  if (box.position === "fixed") return right <= 0 || bottom <= 0 || left >= innerWidth || top >= innerHeight;
  // A portal is a line of no height along the page's top edge, and its menus hang from it.
  if (right + scrollX > 0 && (height ? bottom + scrollY > 0 : top + scrollY >= 0)) return false;
  return !box.closest((above) => above.element.scrollTop || above.element.scrollLeft);
}

function isConcealed(box: Box, style: CSSStyleDeclaration): boolean {
  const { element, tag } = box;
  if (box.display === "contents") return false;
  if (box.fold) {
    // Nothing here has a layout, so only what it declares itself can hide it further.
    const above = box.parent && style.visibility !== "visible" && getComputedStyle(box.parent.element);
    return !!above && above.visibility === "visible";
  }
  if (!box.drawn) {
    if (!element.checkVisibility()) return true;
    if (style.visibility !== "visible") {
      return !someDescendant(element, (inner) => inner.checkVisibility(DRAWN));
    }
    if (style.opacity === "0" && !element.getAnimations().length) {
      box.transparent = true;
      if (style.pointerEvents === "none") return true;
    }
  }
  if (box.floats && isOffstage(box, style)) return true;
  if (box.display === "inline" || box.depth < 2 || UNPOSITIONED.has(tag) || LEAVES.has(tag)) return false;
  const overflow = style.overflowY;
  if (overflow === "visible") return false;
  box.scrolls = overflow === "auto" || overflow === "scroll";
  return (box.rect.height <= 1 || box.rect.width <= 1) && !someDescendant(element, isFixedAndDrawn);
}

export class Tree {
  readonly root: Box;
  readonly boxes = new Map<Element, Box>();
  readonly shadowRoots: ShadowRoot[] = [];
  /** Controls in the parts that were left unread. */
  omitted = 0;
  /** Whether what was read depends on the words and the pinned elements. */
  thinned = false;
  private readonly hosts = new Set<Element>();
  private readonly wanted: Wanted;
  private controlsMet = 0;
  private crowded: boolean | undefined;

  /** With `whole`, no run is thinned. What is in `known` was read before, and is left out. */
  constructor(
    words: string[],
    pinned: Element[],
    private readonly whole = false,
    private readonly known?: ReadonlySet<Node>,
  ) {
    this.wanted = { words, pinned };
    this.root = this.read(document.documentElement, "html", null);
  }

  /** Reads the inside of a hidden box. */
  unfold(box: Box): void {
    if (!box.unread) return;
    box.unread = false;
    this.fill(box);
  }

  /** Whether each element still shows or hides as it did, and none has gained a shadow root. */
  isDrawnAsRead(): boolean {
    for (const box of this.boxes.values()) {
      const { element, tag } = box;
      if (box.parent?.fold) continue;
      if (element.checkVisibility(DRAWN) !== box.drawn) return false;
      const mayHost = !box.hidden && (!box.parts.length || tag.includes("-"));
      const shadow = mayHost ? shadowOf(element, tag) : null;
      if (shadow && !this.hosts.has(element)) return false;
    }
    return true;
  }

  /** Numbers the boxes, and returns them in reading order. */
  inOrder(): Box[] {
    const all: Box[] = [];
    const visit = (box: Box): void => {
      box.order = all.push(box);
      for (const kid of box.kids) visit(kid);
      box.end = all.length;
    };
    visit(this.root);
    return all;
  }

  private read(element: Element, tag: string, parent: Box | null): Box {
    const box = new Box(element, tag, parent, parent ? parent.depth + 1 : 0);
    this.boxes.set(element, box);
    if (element.hasAttributes()) {
      box.classes = element.getAttribute("class") ?? "";
      // Utility classes say how a part looks, and leave what it is to this attribute.
      if (box.classes.includes("font-")) box.classes += ` ${element.getAttribute("data-slot") ?? ""}`;
      box.id = element.getAttribute("id") ?? "";
      box.role = element.getAttribute("role")?.trim().split(" ")[0] ?? "";
    }
    const style = getComputedStyle(element);
    box.display = style.display;
    box.cursor = style.cursor;
    box.drawn = !box.fold && element.checkVisibility(DRAWN);
    // Whatever floats is made a block, so an inline box needs no asking.
    if (!UNPOSITIONED.has(tag) && !box.display.startsWith("inline")) box.position = style.position;
    const shut = parent?.tag === "details" && tag !== "summary" && !parent.element.hasAttribute("open");
    if (box.display === "none" || shut || isConcealed(box, style)) {
      box.hidden = box.unread = true;
      box.fold = box;
    } else {
      if (tag === "a" || tag === "button" || tag === "input") this.controlsMet++;
      this.fill(box);
    }
    return box;
  }

  private fill(box: Box): void {
    const { element, tag } = box;
    if (LEAVES.has(tag)) return;
    if (box.depth >= MAX_DEPTH || this.boxes.size >= (this.whole ? MAX_WHOLE_BOXES : MAX_BOXES)) {
      this.omitted += element.querySelectorAll("a[href],button,input,select,textarea").length;
      return;
    }
    const assigned = tag === "slot" && element instanceof HTMLSlotElement ? element.assignedNodes() : null;
    if (assigned?.length) {
      for (const node of assigned) this.add(box, node);
      return;
    }
    const shadow = shadowOf(element, tag);
    if (shadow) {
      this.shadowRoots.push(shadow);
      this.hosts.add(element);
    }
    let skipped: Set<Node> | null = null;
    let afterSkipped = false;
    for (let node = (shadow ?? element).firstChild; node; node = node.nextSibling) {
      const thinning: Thinning | null = !skipped && !shadow && box.kids.length === 2 ? this.thin(box) : null;
      if (thinning) {
        skipped = thinning.skipped;
        this.omitted += thinning.omitted;
        this.thinned ||= skipped.size > 0;
      }
      if (skipped?.has(node) || this.known?.has(node)) {
        box.skipped++;
        afterSkipped = true;
      } else if (!afterSkipped || node.nodeType === Node.ELEMENT_NODE) {
        afterSkipped = false;
        this.add(box, node);
      }
    }
  }

  private thin({ element, fold }: Box): Thinning | null {
    if (this.whole) return null;
    const count = element.childElementCount;
    if (count > LONG_RUN) return thinLongRun(element, this.wanted);
    if (count < SHORT_RUN || fold || this.controlsMet < LEADING_CONTROLS) return null;
    this.crowded ??= isCrowded();
    return this.crowded ? thinShortRun(element, this.wanted) : null;
  }

  private add(box: Box, node: Node): void {
    const type = node.nodeType;
    if (type === Node.TEXT_NODE) {
      if (box.tag !== "details" || box.element.hasAttribute("open")) box.parts.push((node as Text).data);
    } else if (type === Node.ELEMENT_NODE) {
      const tag = (node as Element).localName;
      if (UNDRAWN.has(tag) || isOwnNode(node)) return;
      const kid = this.read(node as Element, tag, box);
      kid.skippedBefore = box.skipped;
      kid.place = box.parts.push(kid) - 1;
      box.kids.push(kid);
    }
  }
}
