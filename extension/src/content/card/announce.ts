/** Words that only a screen reader notices. */

import { create, openLayer } from "./layer";

const CSS =
  "div { position: fixed; top: 0; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%); }";
const STAY_MS = 10_000;

let shown: HTMLElement | null = null;

export function announce(text: string): void {
  const page = document as { ariaNotify?(text: string): void };
  if (page.ariaNotify) page.ariaNotify(text);
  else showAlert(text);
}

/** For a browser that has no `ariaNotify`. */
function showAlert(text: string): void {
  shown?.remove();
  const { host, root } = openLayer(CSS);
  // Outside a modal it would be inert, and so unheard.
  document.querySelector("dialog:modal")?.append(host);
  root.append(Object.assign(create("div"), { role: "alert", lang: "en", textContent: text }));
  shown = host;
  setTimeout(() => host.remove(), STAY_MS);
}
