/** The flat tree: the DOM as it is drawn, through slots and open or closed shadow roots. */

export function shadowRootOf(element: Element): ShadowRoot | null {
  // The extension API throws on SVG elements.
  return element instanceof HTMLElement ? (chrome.dom.openOrClosedShadowRoot(element) ?? null) : null;
}

export function flatParent(node: Node): Element | null {
  const parent = (node as Element).assignedSlot ?? node.parentNode;
  if (parent instanceof ShadowRoot) return parent.host;
  return parent instanceof Element ? parent : null;
}

/** Like `contains`, across shadow boundaries. */
export function holds(ancestor: Element, node: Node | null): boolean {
  for (let at = node; at; at = flatParent(at)) if (at === ancestor) return true;
  return false;
}

export function focusedElement(): Element | null {
  let focused = document.activeElement;
  for (let inner = focused; inner; inner = shadowRootOf(inner)?.activeElement ?? null) focused = inner;
  return focused;
}

/** The elements that an attribute such as `aria-labelledby` names. */
export function referenced(element: Element, attribute: string): Element[] {
  const ids = element.getAttribute(attribute)?.trim();
  if (!ids) return [];
  const root = element.getRootNode() as Document | ShadowRoot;
  return ids.split(/\s+/, 20).flatMap((id) => root.getElementById?.(id) ?? []);
}

let labelsByRoot: Map<Node, Map<Element, HTMLLabelElement[]>> | null = null;

/** `element.labels` walks the whole document for each field. This walks it once per task. */
export function labelsOf(element: Element): HTMLLabelElement[] {
  if (!labelsByRoot) {
    labelsByRoot = new Map();
    queueMicrotask(() => {
      labelsByRoot = null;
    });
  }
  const root = element.getRootNode() as Document | ShadowRoot;
  let labels = labelsByRoot.get(root);
  if (!labels) {
    labels = new Map();
    labelsByRoot.set(root, labels);
    for (const label of root.querySelectorAll("label")) {
      // Widgets point a label at a span, which the browser does not count as labelled.
      const control = label.control ?? (label.htmlFor ? root.getElementById?.(label.htmlFor) : null);
      if (control) labels.set(control, [...(labels.get(control) ?? []), label]);
    }
  }
  return labels.get(element) ?? [];
}
