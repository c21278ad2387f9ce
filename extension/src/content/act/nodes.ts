/** Reads the neighbourhood of an element, through shadow roots. */

import { isOwnNode } from "../card/own";
import { flatParent, shadowRootOf } from "../see/flat";

/** Nearest first, without the element itself, the body or the root. */
export function ancestors(element: Element, limit = 100): Element[] {
  const found: Element[] = [];
  for (
    let at = flatParent(element);
    at && at !== document.body && found.length < limit;
    at = flatParent(at)
  ) {
    found.push(at);
  }
  return found;
}

function* walk(root: Node): Generator<Node> {
  const custom = root instanceof Element && root.localName.includes("-");
  const shadow = custom ? shadowRootOf(root) : (root as Element).shadowRoot;
  const slotted = root instanceof HTMLSlotElement ? root.assignedNodes() : [];
  for (const child of slotted.length ? slotted : (shadow ?? root).childNodes) {
    if (isOwnNode(child)) continue;
    yield child;
    yield* walk(child);
  }
}

/** The descendants that match, in the order they are drawn. */
export function within<T extends Element = HTMLElement>(root: Element, selector: string, limit = 5000): T[] {
  const found: T[] = [];
  for (const node of walk(root)) {
    if (node instanceof Element && node.matches(selector) && found.push(node as T) >= limit) break;
  }
  return found;
}

/** The text nodes that are drawn and not blank. */
export function textNodes(root: Element, limit = 5000): Text[] {
  const found: Text[] = [];
  for (const node of walk(root)) {
    if (!(node instanceof Text) || !node.data.trim()) continue;
    let parent = flatParent(node);
    while (parent instanceof HTMLSlotElement) parent = flatParent(parent);
    if (parent?.checkVisibility({ visibilityProperty: true }) && found.push(node) >= limit) break;
  }
  return found;
}

export function tidy(text: string | null | undefined): string {
  return (text ?? "")
    .replace(/[\u200b-\u200f\u2066-\u2069\ufeff]/g, "")
    .replace(/\s+/g, " ")
    .trim();
}

export function textOf(element: Element): string {
  const text = tidy(element instanceof HTMLElement ? element.innerText : element.textContent);
  return (
    text ||
    tidy(
      textNodes(element, 20)
        .map(({ data }) => data)
        .join(" "),
    )
  );
}

/** The words by which authors say what an element is for. */
export function markings(element: Element): string {
  return ["class", "id", "role", "aria-label", "title", "name", "data-action"]
    .map((name) => element.getAttribute(name) ?? "")
    .join(" ");
}
