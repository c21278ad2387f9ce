/** Remembers the control that brought up a dialog or a menu, since that says which record it is about. */

import type { Box } from "../see/box";
import { landmarkOf } from "../see/context";
import { latestSurvey } from "../see/latest";
import type { Survey } from "../see/survey";
import { isPopup } from "../see/text";
import { type Place, placeOf } from "./records";

interface Origin {
  control: Element;
  /** For when the page has since redrawn or removed the control. */
  place: Place;
}

let origin: Origin | null = null;

export function floatsOver(box: Box, { layers }: Survey): boolean {
  const inMenu = landmarkOf(box).kind === "menu" && box.closest((above) => above.floats, 6);
  return !!(layers.dialogOf(box) || box.closest(isPopup) || inMenu);
}

export function forgetOrigin(): void {
  origin = null;
  removeEventListener("pointerdown", forgetOrigin, true);
}

/** Call it before the gesture's input. `gesture` aborts when that is over. */
export function noteOrigin(control: Element, gesture: AbortSignal): void {
  removeEventListener("pointerdown", forgetOrigin, true);
  const survey = latestSurvey(null, control);
  const box = survey.tree.boxes.get(control);
  if (box && !(origin && floatsOver(box, survey))) origin = { control, place: placeOf(box, survey) };
  // What the user opens by hand is about something else.
  gesture.addEventListener("abort", () => addEventListener("pointerdown", forgetOrigin, true));
}

/** The record behind the dialog or menu that holds this box, as it now stands. */
export function placeBehind(box: Box, survey: Survey): Place | null {
  if (!origin || !floatsOver(box, survey)) return null;
  const { control, place } = origin;
  const shown = (element?: Element) => {
    const found = element && survey.tree.boxes.get(element);
    return found && !found.parent?.fold ? found : undefined;
  };
  const scope = shown(place.boxes[0]?.element);
  const from = shown(control) ?? (place.kind === "row" ? scope : scope?.shownKids.at(-1));
  const behind = from ? placeOf(from, survey) : place;
  return behind.kind === "dialog" ? null : behind;
}
