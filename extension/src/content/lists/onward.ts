/** The control that a goal means by the next page, also where the page shows no list to walk. */

import type { Box } from "../see/box";
import { addressOf, type Control, controlAt, isCurrent, isMarkedAsPager, works } from "./controls";
import { pageLinks } from "./numbers";

/** `pressable` are the controls outside a list's rows, and `shown` every drawn box. */
export function onwardAmong(pressable: Box[], shown: Box[]): Box | undefined {
  const controls = pressable.flatMap((box) => controlAt(box) ?? []);
  const leadsOn = ({ box }: Control) =>
    works(box) && !(box.tag === "a" && addressOf(box)?.href === location.href);
  const going = (test: (control: Control) => unknown) =>
    controls.find((control) => test(control) && leadsOn(control))?.box;
  const named = going(({ way, isSign }) => way === "next" && !isSign);
  // A bare "More" opens a menu.
  const more = named ?? going(({ way, name }) => way === "more" && !/^more$/i.test(name));
  if (more) return more;
  const { links, page } = pageLinks(controls, shown);
  const following = links.find(({ number, box }) => page && number === page + 1 && !isCurrent(box));
  if (following) return following.box;
  // An arrow that is only an icon may be a carousel's, or open a branch.
  const arrow = going(({ way, name, box }) => way === "next" && (name || isMarkedAsPager(box)));
  return arrow ?? (links.length ? undefined : going(({ name }) => name === "»"));
}
