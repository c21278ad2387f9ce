/** Gives each DOM element an id that lasts as long as its document, without writing to the page. */

const ids = new WeakMap<Element, string>();
const elements = new Map<string, WeakRef<Element>>();
const collected = new FinalizationRegistry<string>((id) => elements.delete(id));
// Keeps ids apart across the frames and documents of one run.
const prefix = Math.random().toString(36).slice(2, 6);
let issued = 0;

export function nodeId(element: Element): string {
  let id = ids.get(element);
  if (!id) {
    id = `${prefix}-${++issued}`;
    ids.set(element, id);
    elements.set(id, new WeakRef(element));
    collected.register(element, id);
  }
  return id;
}

/** Null once the element has left the document. */
export function elementOf(id: string): Element | null {
  const element = elements.get(id)?.deref();
  return element?.isConnected ? element : null;
}
