/** Sets a slider or spinner that is not a native input: by keys, or else by dragging its handle. */

import { isVisible } from "../see/visibility";
import { centreOf } from "./aim";
import { dragTo } from "./drag";
import { hasFocus, isTextControl } from "./field";
import { Failed, type Hand } from "./hand";
import { amountsIn } from "./matching";
import { ancestors, markings, textNodes, within } from "./nodes";
import { focus } from "./synthetic";

const MAX_PRESSES = 2000;
const SAME = 1e-9;

export function isStepper(element: Element): boolean {
  return [element, ...ancestors(element, 1)].some((each) =>
    /slider|spin|(?<![a-z])range/i.test(markings(each)),
  );
}

/** Every number on show around the handle, nearest first, by the element that holds it. */
function numbersAround(handle: Element): Map<Element, number> {
  const numbers = new Map<Element, number>();
  for (const area of [handle, ...ancestors(handle, 4)]) {
    const texts = textNodes(area, 100).map((text) => [text.parentElement, text.data] as const);
    const fields = [area, ...within(area, "input", 20)]
      .filter(isTextControl)
      .map((field) => [field, field.value] as const);
    for (const [holder, text] of [...fields, ...texts]) {
      const [amount] = amountsIn(text);
      if (holder && amount !== undefined && !numbers.has(holder)) numbers.set(holder, amount);
    }
  }
  return numbers;
}

/** Finds which number is the slider's: the one it declares, else the one that moves when it does. */
class Gauge {
  private readonly first: Map<Element, number>;
  private holder: Element | undefined;

  constructor(private readonly handle: Element) {
    this.first = numbersAround(handle);
  }

  read(): number | null {
    const { ariaValueNow, ariaValueText } = this.handle;
    const declared = amountsIn(ariaValueText ?? "")[0] ?? (ariaValueNow ? Number(ariaValueNow) : null);
    if (declared !== null) return declared;
    const now = numbersAround(this.handle);
    if (!this.holder?.isConnected)
      this.holder = [...now].find(([holder, amount]) => this.first.get(holder) !== amount)?.[0];
    return (this.holder && now.get(this.holder)) ?? null;
  }
}

export async function stepTo(hand: Hand, element: Element, value: string): Promise<void> {
  const [wanted] = amountsIn(value);
  if (wanted === undefined) throw new Failed(`“${value}” is not a number.`);
  const [inner] = within(
    element,
    "[role=slider], [role=spinbutton], [tabindex], [class*=handle], [class*=thumb]",
    1,
  );
  const handle = !element.ariaValueNow && inner && isVisible(inner) ? inner : element;
  const { ariaValueMin: least, ariaValueMax: most, ariaValueText } = handle;
  if (least && most && !ariaValueText && (wanted < Number(least) || wanted > Number(most))) {
    throw new Failed(`It goes from ${least} to ${most}.`);
  }
  const gauge = new Gauge(handle);
  const arrived = () => Math.abs((gauge.read() ?? Number.NaN) - wanted) < SAME;
  if (!arrived()) {
    await hand.pointAt(handle);
    hand.begin();
    focus(handle);
    const keyed = hasFocus(handle) && (await byKeys(hand, handle, gauge, wanted));
    if (!keyed) await byDragging(hand, handle, gauge, wanted);
    await hand.settle();
  }
  const held = gauge.read();
  if (held === null) throw new Failed("It shows no value to go by.");
  hand.report(String(held));
  if (!arrived()) throw new Failed(`The nearest it goes is ${held}.`);
}

/** False if keys do not move it. */
async function byKeys(hand: Hand, handle: Element, gauge: Gauge, wanted: number): Promise<boolean> {
  const moves = async (key: string) => {
    const before = gauge.read();
    await hand.press(key);
    return hand.soon(() => gauge.read() !== before);
  };
  const gap = () => wanted - (gauge.read() ?? Number.NaN);
  let keys: [up: string, down: string] | undefined;
  for (const [up, down] of [
    ["ArrowUp", "ArrowDown"],
    ["ArrowRight", "ArrowLeft"],
  ] as const) {
    const [first, second] = gap() < 0 ? [down, up] : [up, down];
    if (!keys && ((await moves(first)) || (await moves(second)))) keys = [up, down];
  }
  if (!keys) return false;
  let presses = 0;
  // Long strides while it is far, then single steps. Each stops once it has passed the mark.
  for (const [up, down] of [["PageUp", "PageDown"], keys] as const) {
    const rising = gap() > 0;
    if (up === "PageUp" && Math.abs(gap()) <= 10) continue;
    while (Math.abs(gap()) > SAME && gap() > 0 === rising && presses++ < MAX_PRESSES && hasFocus(handle)) {
      if (!(await moves(rising ? up : down))) break;
    }
  }
  return true;
}

/** Halves the stretch of track in which the value must lie. */
async function byDragging(hand: Hand, handle: Element, gauge: Gauge, wanted: number): Promise<void> {
  const size = handle.getBoundingClientRect();
  const track = ancestors(handle, 3)
    .map((each) => each.getBoundingClientRect())
    .find(({ width, height }) => width > size.width * 3 || height > size.height * 3);
  if (!track) return;
  const upright = track.height > track.width;
  let [low, high] = upright ? [track.bottom, track.top] : [track.left, track.right];
  while (Math.abs(high - low) > 0.5 && gauge.read() !== wanted) {
    const middle = (low + high) / 2;
    await dragTo(hand, handle, () => ({ ...centreOf(handle), [upright ? "y" : "x"]: middle }));
    await hand.settle();
    if ((gauge.read() ?? Number.NEGATIVE_INFINITY) < wanted) low = middle;
    else high = middle;
  }
}
