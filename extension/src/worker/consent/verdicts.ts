/** Reads how controls are wired, and writes the risk rule's verdict on each into the table. */

import type { Wiring } from "../../shared/card";
import type { Element } from "../../shared/protocol.gen";
import { callFrame } from "../frames";
import type { Snapshot } from "../see/merge";
import { verdictsOn } from "./risk";

export async function readWiring(
  tabId: number,
  { targets }: Snapshot,
  elements: Element[],
  forStep = false,
): Promise<Map<number, Wiring>> {
  const wiring = new Map<number, Wiring>();
  const targetOf = ({ index }: Element) => targets.get(index);
  for (const [documentId, inFrame] of Map.groupBy(elements, (element) => targetOf(element)?.documentId)) {
    const nodes = inFrame.map((element) => targetOf(element)?.node ?? "");
    const found = await callFrame({ tabId, documentId }, "wiring", nodes, forStep);
    inFrame.forEach(({ index }, at) => {
      if (found[at]) wiring.set(index, found[at]);
    });
  }
  return wiring;
}

/** A verdict only guides the host. Each step is weighed afresh when it is asked for. */
export async function addVerdicts(tabId: number, snapshot: Snapshot): Promise<void> {
  const clickable = snapshot.page.elements?.filter(({ operations }) => operations?.includes("click")) ?? [];
  // A subframe may have gone since it was read.
  const wiring = await readWiring(tabId, snapshot, clickable).catch(() => new Map<number, Wiring>());
  for (const [element, risk] of verdictsOn(snapshot.page, wiring)) element.risk = risk;
}
