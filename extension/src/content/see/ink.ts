/** An icon's drawing as a small grid of ink, which is the same whatever its size, colour or markup. */

/** The side of the picture that a grid is made from, in pixels. */
export const SIDE = 96;
const CELLS = 12;
const LEVELS = 3;
/** A grid this close to a known one is that icon. `fixtures/icons` prints what the limit lets through. */
const NEAR = 0.03;

export type Grid = Uint8Array;

/** `rgba` is the picture's pixels. The drawing is centred and scaled to fill the grid. */
export function gridOf(rgba: ArrayLike<number>): Grid | null {
  const alpha = (x: number, y: number) =>
    x < 0 || y < 0 || x >= SIDE || y >= SIDE ? 0 : (rgba[(y * SIDE + x) * 4 + 3] ?? 0);
  let [left, top, right, bottom] = [SIDE, SIDE, 0, 0];
  for (let y = 0; y < SIDE; y++) {
    for (let x = 0; x < SIDE; x++) {
      if (alpha(x, y) < 100) continue;
      left = Math.min(left, x);
      top = Math.min(top, y);
      right = Math.max(right, x + 1);
      bottom = y + 1;
    }
  }
  const size = Math.max(right - left, bottom - top);
  if (size < SIDE / 6) return null;
  const [x0, y0, step] = [(left + right - size) / 2, (top + bottom - size) / 2, size / CELLS / 4];
  return new Uint8Array(CELLS * CELLS).map((_, cell) => {
    let ink = 0;
    for (let sample = 0; sample < 16; sample++) {
      const [across, down] = [
        (cell % CELLS) * 4 + (sample % 4),
        Math.floor(cell / CELLS) * 4 + (sample >> 2),
      ];
      ink += alpha(Math.floor(x0 + (across + 0.5) * step), Math.floor(y0 + (down + 0.5) * step));
    }
    return Math.round((ink / 16 / 255) * LEVELS);
  });
}

/** Three cells to a character. */
export function packed(grid: Grid): string {
  const code = (at: number) => 40 + (grid[at] ?? 0) + 4 * (grid[at + 1] ?? 0) + 16 * (grid[at + 2] ?? 0);
  return String.fromCharCode(...Array.from({ length: grid.length / 3 }, (_, nth) => code(nth * 3)));
}

export function unpacked(text: string): Grid {
  const cell = (at: number) => ((text.charCodeAt(Math.floor(at / 3)) - 40) >> (2 * (at % 3))) & 3;
  return new Uint8Array(CELLS * CELLS).map((_, at) => cell(at));
}

/** How much two grids differ, as a share of their detail. */
function distance(one: Grid, other: Grid): number {
  let [apart, ink] = [0, 0];
  for (let at = 0; at < one.length; at++) {
    const a = one[at] as number;
    const b = other[at] as number;
    // Icons in a circle differ only by a few strokes in the middle.
    if (Math.abs(a - b) > 1) return Number.POSITIVE_INFINITY;
    apart += (a - b) ** 2;
    // In a solid shape it is the holes that tell, so its ink counts no more than its edges do.
    ink += Math.max(Math.abs(a - (one[at + 1] ?? 0)), Math.abs(a - (one[at + CELLS] ?? 0))) ** 2;
    ink += Math.max(Math.abs(b - (other[at + 1] ?? 0)), Math.abs(b - (other[at + CELLS] ?? 0))) ** 2;
  }
  return apart / (ink || 1);
}

/** The name of the nearest known grid; empty if none is near. */
export function nearest(grid: Grid, known: [name: string, grid: Grid][], limit = NEAR): string {
  let [found, least] = ["", limit];
  for (const [name, other] of known) {
    const apart = distance(grid, other);
    if (apart < least) [found, least] = [name, apart];
  }
  return found;
}
