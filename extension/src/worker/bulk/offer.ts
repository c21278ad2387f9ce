import type { ActResult, Element } from "../../shared/protocol.gen";
import { originOf } from "../../shared/sites";
import { Binding } from "../consent/binding";
import type { Cover } from "../consent/cover";
import { CHANGED } from "../consent/endings";
import { approveList, type ListCard } from "../consent/lists";
import { spotOf } from "../consent/prompt";
import type { Run } from "../run/run";

const MAX_HIGHLIGHTS = 100;

/** Shows the card with its elements highlighted. Once approved, the cover holds on the origins it showed. */
export async function offerCover(
  run: Run,
  card: ListCard,
  elements: Element[],
  coverOn: (origins: string[]) => Cover,
): Promise<ActResult> {
  const { reading } = run;
  run.cover = null;
  if (!reading || !(await run.isCurrent(reading))) return CHANGED;
  const inFrames = elements.flatMap(
    ({ index }) => originOf(reading.snapshot.targets.get(index)?.origin ?? "") ?? [],
  );
  const origins = [...new Set([reading.origin, ...inFrames])];
  const spots = elements.slice(0, MAX_HIGHLIGHTS).flatMap((element) => spotOf(reading, element, null));
  const binding = await Binding.of(
    run,
    reading,
    elements.map(({ index }) => ({ operation: "click", index })),
  );
  if (!binding) return CHANGED;
  const asked = performance.now();
  const unapproved =
    (await approveList(run, { ...card, spots, frames: origins.slice(1) })) ?? (await binding.check(false));
  if (!unapproved) {
    run.cover = coverOn(origins);
    binding.listOn(run.cover);
    // The job may have to come back to its list.
    run.addresses.add(reading.snapshot.page.url);
  }
  return { verdict: "acted", ...unapproved, waited_ms: Math.round(performance.now() - asked) };
}
