/** Clicks a point of a picture. The worker has just checked the pixels there. */

import { PAINTED, pointOf } from "../../shared/pixels";
import type { Action } from "../../shared/protocol.gen";
import { type Hand, Stale } from "../act/hand";
import * as synthetic from "../act/synthetic";
import { elementOf } from "../see/registry";
import { receiverAt } from "./pictures";

const ARRIVAL_MS = 100;

export const isPainted = (node: string): boolean => node.startsWith(PAINTED);

export async function clickPainted(hand: Hand, target: string, { operation }: Action): Promise<undefined> {
  const { node, ...point } = pointOf(target);
  const receiver = (): Element => {
    const picture = elementOf(node);
    const hit = picture && receiverAt(picture, point);
    if (!hit) throw new Stale("The picture is gone, or something now covers it.");
    return hit;
  };
  receiver();
  // Only the browser knows what lies over this frame, and hover is its answer.
  const real =
    (await hand.need({ kind: "move", ...point })) &&
    (await hand.until(() => receiver().matches(":not(:root):hover"), ARRIVAL_MS));
  if (!real) synthetic.hover(receiver(), point);
  const hit = receiver();
  hand.begin();
  for (const count of operation === "double_click" ? [1, 2] : [1]) {
    const sent = real && (await hand.send({ kind: "click", ...point, count }, "click"));
    if (!real) await hand.pause(0);
    if (!sent) synthetic.click(hit, point, count);
  }
  await hand.settle();
}
