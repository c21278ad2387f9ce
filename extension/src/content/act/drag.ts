/** Drags one element onto another, for pages that follow the pointer and for HTML's own drag and drop. */

import { elementAt, type Point } from "../see/visibility";
import { aimAt, centreOf } from "./aim";
import type { Hand } from "./hand";
import { within } from "./nodes";
import * as synthetic from "./synthetic";

const STEPS = 6;
/** Libraries wait for the pointer to travel a little before they call it a drag. */
const THRESHOLD = 12;

export async function drag(hand: Hand, element: Element, goal: Element): Promise<void> {
  const [handle = element] = within(element, "[class*=handle i], [class*=grip i]", 1).filter(
    (each) => !/resiz/i.test(each.getAttribute("class") ?? ""),
  );
  const sorting = element.parentElement === goal.parentElement && element.localName === goal.localName;
  // With both on screen, nothing has to scroll while the button is down.
  goal.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
  await dragTo(hand, handle, (from) => {
    if (!aimAt(goal)) goal.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
    const { x, y } = sorting ? centreOf(goal) : (aimAt(goal) ?? centreOf(goal));
    if (!sorting) return { x, y };
    // A list makes room only once the pointer is past the middle of its item.
    const { width, height } = goal.getBoundingClientRect();
    const own = centreOf(element);
    const past = (gap: number, size: number) =>
      Math.abs(gap) > size / 2 ? Math.sign(gap) * Math.min(size / 5, 12) : 0;
    const across = past(x - own.x, width);
    return { x: across ? x + across : from.x, y: y + past(y - own.y, height) };
  });
  await hand.settle();
}

/** `end` is asked once, with the button down, for the point at which to let go. */
export async function dragTo(hand: Hand, handle: Element, end: (from: Point) => Point): Promise<void> {
  const start = await hand.pointAt(handle);
  hand.begin();
  const { x, y, hit } = start;
  let real = start.real && (await hand.send({ kind: "down", x, y, count: 1 }, "pointerdown"));
  if (!real) {
    await hand.pause(0);
    const allowed = synthetic.point(hit, "down", start, { buttons: 1 });
    // A library may make the item draggable only once it is pressed.
    const source = hit.closest("[draggable=true]");
    if (allowed && source) return dragNatively(hand, source, start, end(start));
  }
  const to = end(start);
  const length = Math.hypot(to.x - x, to.y - y) || 1;
  const shares = [
    Math.min(THRESHOLD / length, 0.1),
    ...Array.from({ length: STEPS }, (_, nth) => (nth + 1) / STEPS),
    1,
  ];
  const under = (at: Point) => elementAt(at) ?? document.body;
  for (const share of shares) {
    const at = { x: x + (to.x - x) * share, y: y + (to.y - y) * share };
    real &&= await hand.need({ kind: "move", ...at, held: true });
    await hand.pause();
    if (!real) synthetic.point(under(at), "move", at, { buttons: 1 });
  }
  await hand.pause(60);
  if (!real || !(await hand.send({ kind: "up", ...to, count: 1 }, "pointerup")))
    synthetic.point(under(to), "up", to);
}

async function dragNatively(hand: Hand, source: Element, from: Point, to: Point): Promise<void> {
  const dataTransfer = new DataTransfer();
  const fire = (target: Element, type: string, { x, y }: Point) =>
    target.dispatchEvent(
      new DragEvent(type, {
        dataTransfer,
        clientX: x,
        clientY: y,
        bubbles: true,
        cancelable: true,
        composed: true,
      }),
    );
  if (!fire(source, "dragstart", from)) return;
  await hand.pause();
  const zone = elementAt(to) ?? document.body;
  fire(source, "drag", to);
  fire(zone, "dragenter", to);
  const accepted = !fire(zone, "dragover", to);
  await hand.pause(60);
  fire(zone, accepted ? "drop" : "dragleave", to);
  fire(source, "dragend", to);
}
