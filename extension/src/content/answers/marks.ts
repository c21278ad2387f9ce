/** Highlights an answer as the browser's own search would, without changing the page's elements. */

import type { Quote } from "../../shared/protocol.gen";
import { Highlights } from "../card/highlight";
import { elementOf } from "../see/registry";

const NAME = "tabhand-answer";
const MAX_MARKS = 2000;

let clear = (): void => {};

/** The text may run over several nodes, with other white space than it was quoted with. */
function rangeOf(element: Element, text: string): Range {
  const range = new Range();
  const wanted = text.replace(/\s+/g, "");
  const bare = (node: Node) => node.textContent?.replace(/\s+/g, "");
  const whole = wanted ? [...element.querySelectorAll("*")].find((inner) => bare(inner) === wanted) : null;
  range.selectNodeContents(whole ?? element);
  if (whole || !wanted) return range;
  const places: [Text, number][] = [];
  let letters = "";
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode() as Text | null; node; node = walker.nextNode() as Text | null) {
    for (const { 0: letter, index } of node.data.matchAll(/\S/g)) {
      letters += letter;
      places.push([node, index]);
    }
  }
  const start = letters.indexOf(wanted);
  const [from, to] = [places[start], places[start + wanted.length - 1]];
  if (from && to) {
    range.setStart(...from);
    range.setEnd(to[0], to[1] + 1);
  }
  return range;
}

function reveal(range: Range): void {
  const { startContainer: start } = range;
  const element = start instanceof Element ? start : start.parentElement;
  for (let shut = element?.closest("details"); shut; shut = shut.parentElement?.closest("details")) {
    if (!element?.checkVisibility()) shut.open = true;
  }
  element?.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
}

export function markAnswer(quotes: Quote[], stay: boolean): void {
  clear();
  const found = quotes.slice(0, MAX_MARKS).flatMap(({ node, text = "" }) => {
    const element = elementOf(node);
    return element ? [{ element, text }] : [];
  });
  if (!found.length) return;
  // What a field holds is no text of the page, so the field gets a ring.
  const isField = ({ element }: { element: Element }) =>
    element.matches("input,select,textarea") || !element.textContent?.trim();
  const fields = found.filter(isField).map(({ element }) => ({ target: element, number: null }));
  const ranges = found.filter((each) => !isField(each)).map(({ element, text }) => rangeOf(element, text));
  const rings = fields.length ? new Highlights(fields, !ranges.length && !stay) : null;

  const sheet = new CSSStyleSheet();
  sheet.replaceSync(`::highlight(${NAME}) { background-color: #fde047; color: #1c1917; }`);
  const roots = new Set(found.map(({ element }) => element.getRootNode() as Document | ShadowRoot));
  for (const root of roots) root.adoptedStyleSheets = [...root.adoptedStyleSheets, sheet];
  CSS.highlights.set(NAME, new Highlight(...ranges));
  if (ranges[0] && !stay) reveal(ranges[0]);

  const listening = new AbortController();
  clear = () => {
    listening.abort();
    rings?.remove();
    CSS.highlights.delete(NAME);
    for (const root of roots)
      root.adoptedStyleSheets = root.adoptedStyleSheets.filter((each) => each !== sheet);
    clear = () => {};
  };
  const options = { capture: true, signal: listening.signal };
  addEventListener("pointerdown", () => clear(), options);
  addEventListener("keydown", ({ key }) => key === "Escape" && clear(), options);
}
