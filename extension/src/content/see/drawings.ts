/** Names an SVG icon that has no words anywhere in its markup, by what it looks like. */

import type { Box } from "./box";
import { DRAWINGS } from "./drawings.gen";
import { type Grid, gridOf, nearest, SIDE, unpacked } from "./ink";

const MAX_SHAPES = 12;
const MAX_MARKUP = 6000;
const MAX_REMEMBERED = 2000;

const names = new Map<string, string>();
let known: [string, Grid][] | undefined;
let canvas: OffscreenCanvasRenderingContext2D | null = null;

function outlineOf(shape: Element): Path2D {
  const [x, y, width, height, cx, cy, r, rx, ry, x1, y1, x2, y2] =
    "x y width height cx cy r rx ry x1 y1 x2 y2"
      .split(" ")
      .map((name) => Math.max(0, Number(shape.getAttribute(name)) || 0));
  const points = shape.getAttribute("points");
  const data: Record<string, string | null> = {
    path: shape.getAttribute("d"),
    line: `M${x1} ${y1}L${x2} ${y2}`,
    polyline: `M${points}`,
    polygon: `M${points}Z`,
  };
  const outline = new Path2D(data[shape.localName] ?? "");
  if (shape.localName === "rect") outline.roundRect(x ?? 0, y ?? 0, width ?? 0, height ?? 0, rx);
  if (cx || cy) outline.ellipse(cx ?? 0, cy ?? 0, r || rx || 0, r || ry || 0, 0, 0, 2 * Math.PI);
  return outline;
}

function draw(svg: SVGSVGElement): Grid | null {
  const { x, y, width, height } = svg.viewBox.baseVal;
  const shapes = [...svg.querySelectorAll("path,line,polyline,polygon,rect,circle,ellipse")].filter(
    (shape) => !shape.closest("defs,clipPath,mask"),
  );
  canvas ??= new OffscreenCanvas(SIDE, SIDE).getContext("2d", { willReadFrequently: true });
  if (!canvas || !width || shapes.length > MAX_SHAPES) return null;
  canvas.reset();
  canvas.scale(SIDE / Math.max(width, height), SIDE / Math.max(width, height));
  canvas.translate(-x, -y);
  for (const shape of shapes) {
    const { fill, fillRule, stroke, strokeWidth, strokeLinecap, strokeLinejoin } = getComputedStyle(shape);
    const outline = outlineOf(shape);
    if (fill !== "none") canvas.fill(outline, fillRule as CanvasFillRule);
    if (stroke === "none") continue;
    canvas.lineWidth = Number.parseFloat(strokeWidth);
    canvas.lineCap = strokeLinecap as CanvasLineCap;
    canvas.lineJoin = strokeLinejoin as CanvasLineJoin;
    canvas.stroke(outline);
  }
  return gridOf(canvas.getImageData(0, 0, SIDE, SIDE).data);
}

/** Empty unless the box's picture is one of the usual icons of a widespread set. */
export function drawnIcon(box: Box): string {
  const svg = (box.tag === "svg" ? box : box.findOwn((inner) => inner.tag === "svg"))?.element;
  if (!(svg instanceof SVGSVGElement) || svg.childElementCount > MAX_SHAPES) return "";
  const markup = svg.innerHTML;
  if (markup.length > MAX_MARKUP) return "";
  let name = names.get(markup);
  if (name === undefined) {
    known ??= Object.entries(DRAWINGS).flatMap(([each, grids]) =>
      grids.split(" ").map((grid): [string, Grid] => [each, unpacked(grid)]),
    );
    const grid = draw(svg);
    name = grid ? nearest(grid, known) : "";
    if (names.size > MAX_REMEMBERED) names.clear();
    names.set(markup, name);
  }
  return name;
}
