import type { Listener } from "../../shared/see";

type Handlers = Record<string, { selector?: string }[]>;
type Props = Record<string, unknown>;

interface Fiber {
  type: unknown;
  return: Fiber | null;
  stateNode: Element | null;
  memoizedProps: Props | null;
}

interface VNode {
  type: unknown;
  /** Set for what is drawn elsewhere in the page. */
  target: Element | null;
  el: Element | null;
  children: unknown;
  component: { props: Props; subTree: VNode } | null;
  suspense: { activeBranch: VNode | null } | null;
}

/**
 * Finds the elements that listen to the pointer. It is serialised and runs in the page's own world, so it
 * refers to nothing outside itself, changes nothing, and what it returns is only a hint.
 *
 * `bits` is HEARS_BY_EVENT. The debugger, where attached, passes the `nodes` that it knows to listen.
 */
export function probeListeners(bits: Record<string, number>, nodeBits: number[], ...nodes: Node[]): string {
  const reported = new Map(nodes.map((node, at) => [node, nodeBits[at] ?? 0]));
  // A closed shadow root can be entered from a node inside it.
  const shadows = new Map<Element, ShadowRoot>();
  for (const node of nodes) {
    for (let root = node.getRootNode(); root instanceof ShadowRoot; root = root.host.getRootNode())
      shadows.set(root.host, root);
  }
  const reactBits = Object.entries({
    onClick: 1,
    onDoubleClick: 2,
    onMouseDown: 4,
    onPointerDown: 4,
    onMouseEnter: 8,
    onPointerEnter: 8,
    onDrop: 32,
    onContextMenu: 64,
  });
  const page = window as unknown as { jQuery?: { _data?(owner: object, key: string): Handlers | undefined } };
  const opaque = new Set(["head", "script", "style", "template", "input", "select", "textarea"]);
  const delegated = new Map<Element, number>();
  const vueTooltips = new Map<Element, string>();
  const found: Listener[] = [];
  const path: number[] = [];

  /** Credits delegated handlers to their targets. Returns the kinds that the owner hears only for them. */
  function delegate(owner: Element | Document, handlers: Handlers | undefined): [own: number, lent: number] {
    let own = 0;
    let lent = 0;
    for (const type in handlers) {
      const bit = bits[type] ?? 0;
      for (const { selector } of bit ? (handlers[type] ?? []) : []) {
        if (selector) lent |= bit;
        else own |= bit;
        // A bare tag name on the document is a page-wide hook, such as click tracking.
        if (!selector || (bit > 2 && bit !== 64) || (owner === document && /^[a-z*]+$/.test(selector)))
          continue;
        try {
          for (const target of owner.querySelectorAll(selector.replace(/^\s*>/, ":scope >"))) {
            delegated.set(target, (delegated.get(target) ?? 0) | bit);
          }
        } catch {
          // A selector in jQuery's own dialect.
        }
      }
    }
    return [own, lent & ~own];
  }

  /** One odd component must not cost the rest of the page its listeners. */
  function safely<T, R>(read: (from: T) => R, from: T): R | undefined {
    try {
      return read(from);
    } catch {
      return undefined;
    }
  }

  function fiberOf(element: Element): Fiber | undefined {
    const key = Object.keys(element).find((each) => each.startsWith("__reactFiber"));
    return key ? (element as unknown as Record<string, Fiber>)[key] : undefined;
  }

  /** The props of the React components that draw this element and nothing else, innermost first. */
  function ownersOf(element: Element): Props[] {
    const owners: Props[] = [];
    for (let at = fiberOf(element)?.return; at && owners.length < 40; at = at.return) {
      if (typeof at.type !== "string") owners.push(at.memoizedProps ?? {});
      else if (at.stateNode?.childNodes.length !== 1) break;
    }
    return owners;
  }

  /** A prop may hold anything, such as the key that a button copies. Only a short phrase is passed on. */
  function phrase(text: unknown): string {
    return typeof text === "string" && /^(?!.*\p{L}{20})[\p{L}\p{M} '’,.…&/()-]{2,60}$/u.test(text)
      ? text
      : "";
  }

  function onlyText(node: unknown, depth = 0): string {
    const inner = (node as { props?: Props } | null)?.props?.children;
    return inner && depth < 4 ? onlyText(inner, depth + 1) : phrase(node);
  }

  /** Tooltips are drawn only under the pointer, but their text is in the props all along. */
  function tooltipOf(element: Element): string {
    // In a compound component, the trigger comes first and the tooltip's content second.
    const compound = element.hasAttribute("data-state");
    for (const { title, label, tooltip, content, children, onConfirm } of ownersOf(element)) {
      // Its title is the question that it asks.
      if (onConfirm) continue;
      const [, second, third] = compound && Array.isArray(children) ? children : [];
      const drawnApart = second && !third && typeof second.type !== "string" ? onlyText(second) : "";
      const text = onlyText(tooltip ?? title ?? label ?? (children ? content : null)) || drawnApart;
      if (text && !element.parentElement?.textContent.includes(text)) return text;
    }
    return vueTooltips.get(element) ?? "";
  }

  function firstElementOf(node: VNode | null | undefined): Element | undefined {
    if (!node || node.target) return undefined;
    if (typeof node.type === "string") return node.el ?? undefined;
    const children = node.component ? [node.component.subTree] : node.children;
    return Array.isArray(children) ? children.map(firstElementOf).find(Boolean) : undefined;
  }

  /** Vue keeps no link from an element to its component, so the tree is walked from its root. */
  function noteVueTooltips(node: VNode | null | undefined): void {
    if (!node || typeof node !== "object") return;
    const props = node.component?.props;
    const text =
      props && ("placement" in props || "location" in props) && phrase(props.content ?? props.text);
    const trigger = text && (props.activator === "parent" ? node.el?.parentElement : firstElementOf(node));
    if (trigger) vueTooltips.set(trigger, text);
    noteVueTooltips(node.component?.subTree ?? node.suspense?.activeBranch);
    if (Array.isArray(node.children)) for (const child of node.children) noteVueTooltips(child);
  }

  function isEditable(element: Element): boolean {
    // AG Grid's cells look the same either way.
    const key = Object.keys(element).find((each) => each.startsWith("__AG_"));
    const kept = (element as unknown as Record<string, { cellCtrl?: { isCellEditable?(): boolean } }>)[
      key ?? ""
    ];
    return !!kept?.cellCtrl?.isCellEditable?.() || ownersOf(element).some(({ editable }) => editable);
  }

  /** An empty tag input looks like any other lookup. */
  function valuesTakenBy(input: Element): number {
    let at = fiberOf(input)?.return;
    for (let climbed = 0; at && climbed < 40; at = at.return, climbed++) {
      const { multiple, freeSolo, mode } = at.memoizedProps ?? {};
      if (mode === "tags" || (multiple && freeSolo)) return 256 | 512;
      if (mode === "multiple" || multiple === true) return 256;
    }
    return 0;
  }

  function hears(element: HTMLElement): number {
    let heard = reported.get(element) ?? 0;
    if (!heard)
      heard = (element.onclick ? 1 : 0) | (element.ondblclick ? 2 : 0) | (element.onmousedown ? 4 : 0);
    for (const key of Object.keys(element)) {
      const kept = (element as unknown as Record<string, Record<string, unknown> | undefined>)[key];
      if (key.startsWith("_reactListening")) return 0;
      if (key === "_vnode") safely(noteVueTooltips, kept as unknown as VNode);
      if (key.startsWith("jQuery")) {
        const [own, lent] = delegate(
          element,
          (kept?.events ?? page.jQuery?._data?.(element, "events")) as Handlers,
        );
        heard = (heard | own) & ~lent;
      } else if (key.startsWith("__reactProps") || key.startsWith("__reactEventHandlers")) {
        for (const [name, bit] of reactBits) if (kept?.[name]) heard |= bit;
      } else if (key === "__click" || key === "$$click") {
        // Svelte and Solid delegate to the root and keep the handler on the element.
        heard |= 1;
      }
    }
    return heard | (delegated.get(element) ?? 0);
  }

  function visit(parent: ParentNode): void {
    const before = found.length;
    let index = 0;
    for (let child = parent.firstElementChild; child; child = child.nextElementSibling, index++) {
      // Long runs repeat themselves: if the first hundred hear nothing, nor do the rest.
      if (index === 100 && found.length === before && parent.childElementCount > 200) return;
      const tag = child.localName;
      const native = tag === "button" || (tag === "a" && child.hasAttribute("href"));
      const takes = tag === "input" && child.role === "combobox" ? safely(valuesTakenBy, child) : 0;
      if (takes) found.push([[...path, index], tag, takes]);
      if (opaque.has(tag)) continue;
      let heard = native ? 0 : hears(child as HTMLElement);
      const isIcon = (native || heard) && child.childElementCount < 4 && !child.textContent;
      const tooltip = isIcon ? safely(tooltipOf, child) : "";
      if (((heard & 3 && !isIcon) || child.role === "gridcell") && safely(isEditable, child)) heard |= 128;
      if ((heard || tooltip) && found.length < 20_000)
        found.push(tooltip ? [[...path, index], tag, heard, tooltip] : [[...path, index], tag, heard]);
      if (native) continue;
      path.push(index);
      const shadow = child.shadowRoot ?? shadows.get(child);
      if (shadow) {
        path.push(-1);
        visit(shadow);
        path.pop();
      }
      if (path.length < 500) visit(child);
      path.pop();
    }
  }

  try {
    delegate(document, page.jQuery?._data?.(document, "events"));
    visit(document);
  } catch {
    // A page can break any built-in that this uses; what was found so far still stands.
  }
  return JSON.stringify(found);
}
