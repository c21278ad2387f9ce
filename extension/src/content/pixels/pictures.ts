/** Finds the canvases and images that may hold controls, and leaves out those that only illustrate. */

import type { Box as Area } from "../../shared/card";
import { overlap, type Picture, plainBox } from "../../shared/pixels";
import { HEARS_CLICK, HEARS_DOUBLE_CLICK, HEARS_PRESS } from "../../shared/see";
import type { Box } from "../see/box";
import { knownShadowRoots } from "../see/latest";
import { hearsOf } from "../see/listeners";
import { soundsLikeCheck } from "../see/obstacle";
import { nodeId } from "../see/registry";
import type { Survey } from "../see/survey";
import { textOf } from "../see/text";
import { elementAt, isEnabled, type Point, probePoints } from "../see/visibility";

/** Anything smaller is an icon, with no room for a word. */
const MIN_WIDTH = 40;
const MIN_HEIGHT = 14;
const MIN_FIGURE = 100;
const WRAPPERS = 3;
const SAME_PLACE = 4;

export const viewport = (): Area => ({ left: 0, top: 0, width: innerWidth, height: innerHeight });

export function inView(selector: string): Element[] {
  const all = [document, ...knownShadowRoots()].flatMap((root) => [...root.querySelectorAll(selector)]);
  return all.filter((element) => {
    const shown = overlap(element.getBoundingClientRect(), viewport());
    const roomy = shown && shown.width >= MIN_WIDTH && shown.height >= MIN_HEIGHT;
    return roomy && element.checkVisibility({ visibilityProperty: true, opacityProperty: true });
  });
}

/** What takes a click on that point of the picture: itself, its image map, or a blank sheet laid over it. */
export function receiverAt(picture: Element, point: Point): Element | null {
  const hit = elementAt(point);
  if (hit === picture || (hit instanceof HTMLAreaElement && picture.hasAttribute("usemap"))) return hit;
  if (picture.localName !== "canvas" || !(hit instanceof HTMLElement)) return null;
  if (hit.matches("html, body, a, button, label, input, select, textarea, iframe")) return null;
  const [sheet, canvas] = [hit.getBoundingClientRect(), picture.getBoundingClientRect()];
  const sides = ["left", "top", "right", "bottom"] as const;
  const fits = sides.every((side) => Math.abs(sheet[side] - canvas[side]) <= SAME_PLACE);
  return fits && !hit.innerText.trim() ? hit : null;
}

const listens = (box: Box): boolean =>
  (hearsOf(box) & (HEARS_CLICK | HEARS_DOUBLE_CLICK | HEARS_PRESS)) !== 0 || box.cursor === "pointer";

const captionOf = (box: Box): string => ["alt", "aria-label", "title"].map((a) => box.attribute(a)).join("");

export function isPartOfCheck(box: Box): boolean {
  const source = box.attribute("src").replace(/^data:.*/s, "");
  const marked = box.closest((above) => above.depth > 1 && soundsLikeCheck(above.marks), WRAPPERS);
  return marked !== null || soundsLikeCheck(`${source} ${captionOf(box)}`);
}

/** A logo leads home, and a product's photo leads where its title does. */
function isExplainedByAddress(link: Box, { controls }: Survey): boolean {
  if (!(link.element instanceof HTMLAnchorElement) || /^(#|javascript:|$)/i.test(link.attribute("href"))) {
    return false;
  }
  const { href, pathname, search } = link.element;
  const titled = ({ box }: { box: Box }) => (box.element as HTMLAnchorElement).href === href && textOf(box);
  return (pathname === "/" && !search) || controls.some(titled);
}

/** Null where the DOM already says all that a click on the picture can do. */
function standingOf(box: Box, survey: Survey): "bare" | "captioned" | null {
  if (box.element.matches("[usemap], [ismap]")) return "bare";
  const owner = box.closest(({ control }) => control && control.kind !== "scroller", WRAPPERS);
  const isPlain = owner !== null && owner.control?.kind !== "weak";
  if (box.tag === "canvas") return isPlain && owner !== box && textOf(owner) ? null : "bare";
  if (!owner && !hearsOf(box)) return null;
  if (owner && owner !== box && (owner.element.textContent?.trim() || captionOf(owner))) return null;
  if (isPlain) return captionOf(box) || isExplainedByAddress(owner, survey) ? null : "bare";
  return captionOf(box) ? "captioned" : "bare";
}

export function pictureOf(element: Element, survey: Survey): Picture | null {
  const { tree, layers } = survey;
  const box = tree.boxes.get(element);
  if (!box || layers.isBehindModal(box) || isPartOfCheck(box) || !isEnabled(element)) return null;
  const standing = standingOf(box, survey);
  if (!standing) return null;
  const [receiver] = probePoints(element).flatMap((point) => receiverAt(element, point) ?? []);
  if (!receiver) return null;
  const heard = box.tag !== "canvas" || !!(tree.boxes.get(receiver) ?? box).closest(listens);
  return { node: nodeId(element), box: plainBox(box.rect), bare: standing === "bare", heard };
}

export function figureOf(element: Element, { tree, layers }: Survey): Picture | null {
  const box = tree.boxes.get(element);
  if (!box || layers.isBehindModal(box) || isPartOfCheck(box)) return null;
  const isLarge = Math.min(box.rect.width, box.rect.height) >= MIN_FIGURE;
  return isLarge ? { node: nodeId(element), box: plainBox(box.rect), bare: true, heard: true } : null;
}
