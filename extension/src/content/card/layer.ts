/** A place in the page's top layer that the page can neither read nor restyle. */

import { markOwn } from "./own";

export interface Layer {
  host: HTMLElement;
  root: ShadowRoot;
}

// An important :host rule beats the page's important rules, which could otherwise hide or shrink the host.
const RESET = `
  :host { all: initial !important; display: contents !important; direction: ltr !important; }
  :host::before, :host::after { content: none !important; }
  ::backdrop { background: transparent; }
`;

/** Creates HTML also in a document that is XML or SVG. */
export function create<Tag extends keyof HTMLElementTagNameMap>(tag: Tag): HTMLElementTagNameMap[Tag] {
  return document.createElementNS("http://www.w3.org/1999/xhtml", tag) as HTMLElementTagNameMap[Tag];
}

export function openLayer(css: string): Layer {
  // Not a custom element: a page that defined its name could reach the closed root through its internals.
  const host = create("div");
  const root = host.attachShadow({ mode: "closed" });
  // A constructed sheet is not subject to the page's content security policy.
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(RESET + css);
  root.adoptedStyleSheets = [sheet];
  markOwn(host);
  document.documentElement.append(host);
  return { host, root };
}

/** The page's CSS zoom, which reaches the top layer too. */
export function pageZoom(): number {
  return Number.parseFloat(getComputedStyle(document.documentElement).zoom) || 1;
}
