/** The nodes that Tabhand adds to a page. They carry no marker, since a page could copy one. */

const own = new WeakSet<Node>();

export function markOwn(node: Node): void {
  own.add(node);
}

/** True for the shadow host of a card or highlight. Reading and acting skip it and all inside it. */
export function isOwnNode(node: Node): boolean {
  return own.has(node);
}
