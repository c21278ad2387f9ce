/**
 * Tells a pager's control from its lookalikes. Only a pager is pressed under the walk's card, so "Next" alone
 * is not enough: it may as well be the next step of a checkout, or the next article.
 */

import type { Listed } from "../answers/content";
import { said } from "../answers/saying";
import type { Box } from "../see/box";
import { isHeading } from "../see/roles";
import {
  addressOf,
  type Control,
  fieldsOf,
  formOf,
  isMarkedAsPager,
  namesPage,
  PAGE_FIELD,
  wiringOf,
  works,
} from "./controls";
import { isFilterField } from "./filters";
import { areNear, meetingOf } from "./surroundings";
import { speaksOfEarlier, speaksOfPages } from "./words";

/** No site pages by fewer rows without saying that it does. */
const LEAST_PAGE = 5;
const STEP = /\b(step|schritt|paso|étape) \d+ ?(of|von|de|sur|\/) ?\d/i;
const TO_FILL =
  "textarea, input:not([type=hidden], [type=checkbox], [type=submit], [type=button], [type=image])";

/** `doubt`: it may bring more rows, so the list is not known to be whole, but it is not pressed. */
export type Verdict = "pager" | "doubt" | "other";

export interface Evidence {
  list: Listed;
  boxes: Box[];
  controls: Control[];
  rows: number;
  /** The page gives a range of rows that fits the list, or has numbers for its pages. */
  isCounted: boolean;
  /** It says which page this is, or its pager has already turned one. */
  isPaged: boolean;
}

const lastRowOf = (list: Listed): Box => list.rows.at(-1) ?? list.holder;

const follows = (box: Box, list: Listed): boolean =>
  box.order > lastRowOf(list).end && list.holder.depth - meetingOf(box, list.holder).depth <= 4;

/** A chat has its "Load older" at its head. */
function headsList({ box, name }: Control, { list, boxes }: Evidence): boolean {
  const start = (list.rows[0] ?? list.holder).order;
  const isParted = boxes.some((other) => other.order > box.order && other.order < start && isHeading(other));
  const isNear = box.end <= start && list.holder.depth - meetingOf(box, list.holder).depth <= 4;
  return speaksOfEarlier(name) && isNear && !isParted && !box.attribute("aria-haspopup");
}

/** "Show more" belongs to the list only at its foot. A bare "More" opens a menu anywhere else. */
function extendsList({ box, name }: Control, { list, boxes }: Evidence): boolean {
  const { end } = lastRowOf(list);
  const isParted = boxes.some((other) => other.order > end && other.order < box.order && isHeading(other));
  const isMenu = box.attribute("aria-haspopup") || (/^more$/i.test(name) && box.order - end > 8);
  return follows(box, list) && !isParted && !isMenu;
}

function vetLink({ box, number, way }: Control, address: URL, { isCounted }: Evidence): Verdict {
  const bare = (path: string) => path.replace(/[\d/]+/g, "");
  if (number || isCounted || namesPage(box) || bare(address.pathname) === bare(location.pathname))
    return "pager";
  return way === "more" || isMarkedAsPager(box) ? "doubt" : "other";
}

/** With nothing else to show for it, a button is believed beside its opposite or under a full page. */
function vetBareButton({ box, way, isSign }: Control, { controls, list, rows }: Evidence): Verdict {
  const opposite = controls.find(
    (other) => other.way === (way === "next" ? "previous" : "next") && areNear(other.box, box, 1),
  );
  if (isSign && !(opposite && follows(box, list))) return "other";
  return rows >= LEAST_PAGE || (opposite && !works(opposite.box)) ? "pager" : "doubt";
}

export function vet(control: Control, evidence: Evidence): Verdict {
  const { box, way, name } = control;
  const [wiring, address] = [wiringOf(box), addressOf(box)];
  if ((address && address.origin !== location.origin) || box.attribute("target") === "_blank") return "other";
  if (way === "more" && !extendsList(control, evidence) && !headsList(control, evidence)) return "other";
  if (address && wiring === "link") return vetLink(control, address, evidence);

  const { isCounted, isPaged, boxes } = evidence;
  const asks = fieldsOf(formOf(box), TO_FILL).some(
    (field) => field.checkVisibility() && !isFilterField(field) && !PAGE_FIELD.test(field.name),
  );
  const isStep = asks || boxes.some((other) => other.end - other.order < 10 && STEP.test(said(other)));
  if (isStep && !isCounted && way !== "more") return "other";
  const isSure =
    isCounted || isPaged || way === "more" || isMarkedAsPager(box) || namesPage(box) || speaksOfPages(name);
  if (wiring === "post") return isSure && !asks ? "pager" : "doubt";
  return isSure ? "pager" : vetBareButton(control, evidence);
}
