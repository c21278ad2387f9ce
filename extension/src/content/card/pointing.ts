/** Lets the user point at an element with a click, or with Enter, that the page never gets. */

import type { Pointed } from "../../shared/card";
import { flatParent, focusedElement } from "../see/flat";
import { nodeId } from "../see/registry";
import { elementAt } from "../see/visibility";
import { Highlights } from "./highlight";
import { isOwnNode } from "./own";

const PRESSES = [
  "pointerdown",
  "mousedown",
  "pointerup",
  "mouseup",
  "click",
  "auxclick",
  "dblclick",
] as const;
const LIKELY_CONTROL = "a, button, input, select, textarea, summary, label, [role], [tabindex], [onclick]";
const MAX_DEPTH = 12;
const MAX_WORDS = 12;
const DOUBLE_CLICK_MS = 500;

function around(element: Element): Element[] {
  const chain: Element[] = [];
  for (let at: Element | null = element; at && chain.length < MAX_DEPTH; at = flatParent(at)) {
    chain.push(at);
    if (at instanceof HTMLLabelElement && at.control) chain.push(at.control);
  }
  return chain;
}

function swallow(event: Event): void {
  event.preventDefault();
  event.stopImmediatePropagation();
}

const isForCard = ({ target }: Event): boolean => target instanceof Node && isOwnNode(target);

export class Pointing {
  readonly chosen: Promise<Pointed | null>;
  private resolve: (pointed: Pointed | null) => void = () => {};
  private readonly listening = new AbortController();
  private ring: { element: Element; highlights: Highlights } | null = null;

  constructor() {
    this.chosen = new Promise((resolve) => {
      this.resolve = resolve;
    });
    const options = { capture: true, signal: this.listening.signal };
    for (const type of PRESSES) addEventListener(type, (event) => this.onPress(event), options);
    addEventListener("keydown", (event) => this.onKey(event), options);
    addEventListener("pointermove", (event) => this.onMove(event), options);
  }

  end(): void {
    this.listening.abort();
    this.ring?.highlights.remove();
    this.resolve(null);
    // The second half of a double click comes after the card has gone.
    const options = { capture: true, signal: AbortSignal.timeout(DOUBLE_CLICK_MS) };
    for (const type of PRESSES)
      addEventListener(type, (event) => event.detail > 1 && swallow(event), options);
  }

  private onPress(event: MouseEvent): void {
    if (!event.isTrusted || isForCard(event)) return;
    swallow(event);
    if (event.type !== "click") return;
    this.choose(event.detail ? elementAt({ x: event.clientX, y: event.clientY }) : focusedElement());
  }

  private onKey(event: KeyboardEvent): void {
    if (!event.isTrusted || event.key !== "Enter" || isForCard(event)) return;
    swallow(event);
    this.choose(focusedElement());
  }

  private onMove({ isTrusted, clientX: x, clientY: y }: PointerEvent): void {
    const hit = isTrusted ? elementAt({ x, y }) : null;
    const element = hit && around(hit).find((each) => each.matches(LIKELY_CONTROL));
    if (element === this.ring?.element) return;
    this.ring?.highlights.remove();
    this.ring = element
      ? { element, highlights: new Highlights([{ target: element, number: null }], false) }
      : null;
  }

  private choose(element: Element | null): void {
    if (!element) return;
    const chain = around(element);
    const line = chain.find((each) => each.matches("tr, li, [role=row]")) ?? element;
    const words =
      (line.textContent ?? "")
        .slice(0, 300)
        .toLowerCase()
        .match(/[\p{L}\p{N}]+/gu) ?? [];
    this.resolve({ nodes: chain.map(nodeId), words: words.slice(0, MAX_WORDS) });
  }
}
