/** What must be painted out of a screenshot: all that the table would redact, had it come as text. */

import type { Box } from "../../shared/card";
import { overlap, plainBox } from "../../shared/pixels";
import { flatParent, shadowRootOf } from "../see/flat";
import { isSecret, scrub } from "../see/secrets";
import { viewport } from "./pictures";

const FIELDS = `input:not([type=image]), textarea, select, [role=textbox], [role=searchbox], [role=combobox],
  [role=spinbutton]`;
const FRAMES = "iframe, frame, fencedframe, object, embed";

function* nodesOf(root: Node): Generator<Node> {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const node = walker.currentNode;
    yield node;
    const shadow = node instanceof Element ? shadowRootOf(node) : null;
    if (shadow) yield* nodesOf(shadow);
  }
}

/** A transparent field counts too: a canvas app draws what it holds in the same place. */
function isPrivate(element: Element): boolean {
  const editable = element instanceof HTMLElement && element.isContentEditable;
  return editable || element.matches(FIELDS) || isSecret(element);
}

function drawnLines(text: Text, range: Range): DOMRect[] {
  if (!text.data.trim()) return [];
  range.selectNodeContents(text);
  const lines = [...range.getClientRects()];
  const parent = lines.length ? flatParent(text) : null;
  return parent && getComputedStyle(parent).visibility === "visible" ? lines : [];
}

/** A chart's own label, unless the table would redact it. */
function labelsChart({ data, parentElement }: Text): boolean {
  const whole = parentElement instanceof SVGElement && parentElement.closest("text")?.textContent;
  return !!whole && scrub(whole) === whole && scrub(data) === data;
}

/** The boxes in view of every field, frame and line of text. Each frame's comes with its element. */
export function masks(keepsLabels: boolean): { box: Box; frame?: Element }[] {
  const found: { box: Box; frame?: Element }[] = [];
  const [view, range] = [viewport(), new Range()];
  const add = (box: Box, frame?: Element) => overlap(box, view) && found.push({ box: plainBox(box), frame });
  for (const node of nodesOf(document)) {
    if (keepsLabels && node instanceof Text && labelsChart(node)) continue;
    if (node instanceof Text) for (const line of drawnLines(node, range)) add(line);
    else if (!(node instanceof Element)) continue;
    else if (node.matches(FRAMES)) add(node.getBoundingClientRect(), node);
    else if (isPrivate(node)) add(node.getBoundingClientRect());
  }
  return found;
}
