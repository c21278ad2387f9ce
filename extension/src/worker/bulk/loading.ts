/** One card for pressing "Load more", or scrolling, until a list ends. */

import type { ActResult, CoverLoading } from "../../shared/protocol.gen";
import { type Cover, movesAbout } from "../consent/cover";
import { elementAt } from "../consent/requests";
import { warns } from "../consent/risk-words";
import { plain } from "../consent/wording";
import type { Run } from "../run/run";
import { offerCover } from "./offer";

const MAX_PRESSES = 200;

/** "Show 20 more (180 left)" stays the same control as its numbers change. */
const uncounted = (name = ""): string => name.replace(/\d[\d.,]*/g, "#");

export function coverLoading(run: Run, { control }: CoverLoading): Promise<ActResult> {
  const name = control == null ? null : String(control);
  const elements = run.reading?.snapshot.page.elements?.filter((each) => each.name === name) ?? [];
  const card = {
    heading: `Keep ${name === null ? "scrolling" : `clicking “${plain(name, 60)}”`} until the list ends`,
    lines: [],
    terms: `At most ${MAX_PRESSES} times.`,
  };
  let left = MAX_PRESSES;
  const spend: Cover["spend"] = (page, [action, ...others]) => {
    const element = elementAt(page, action?.index);
    const presses = action?.operation === "click" && !others.length && element && name !== null;
    return !!presses && !warns(name) && uncounted(element.name) === uncounted(name) && left-- > 0;
  };
  return offerCover(run, card, elements.slice(0, 1), (origins) => ({ origins, spend, leadsOn: movesAbout }));
}
