import type { Listener } from "../../shared/see";

type Handlers = Record<string, { selector?: string }[]>;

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
    onDrop: 32,
  });
  const page = window as unknown as { jQuery?: { _data?(owner: object, key: string): Handlers | undefined } };
  const opaque = new Set(["head", "script", "style", "template", "button", "input", "select", "textarea"]);
  const delegated = new Map<Element, number>();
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
        if (!selector || bit > 2 || (owner === document && /^[a-z*]+$/.test(selector))) continue;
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

  function hears(element: HTMLElement): number {
    let heard = reported.get(element) ?? 0;
    if (!heard)
      heard = (element.onclick ? 1 : 0) | (element.ondblclick ? 2 : 0) | (element.onmousedown ? 4 : 0);
    for (const key of Object.keys(element)) {
      const kept = (element as unknown as Record<string, Record<string, unknown> | undefined>)[key];
      if (key.startsWith("_reactListening")) return 0;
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
      if (opaque.has(tag) || (tag === "a" && child.hasAttribute("href"))) continue;
      path.push(index);
      const heard = hears(child as HTMLElement);
      if (heard && found.length < 20_000) found.push([[...path], tag, heard]);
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
