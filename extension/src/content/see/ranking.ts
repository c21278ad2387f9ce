/** Chooses the controls that get a place when a page has more than the table holds. */

import { MAX_ELEMENTS } from "../../shared/see";
import type { Box, Control } from "./box";
import { labelsOf } from "./flat";
import { isOnScreen } from "./layers";
import { matchScores } from "./matching";
import { isField } from "./roles";
import { recordOf } from "./rows";
import type { Survey } from "./survey";
import { textOf } from "./text";

const MATCHES_FIRST = MAX_ELEMENTS / 3;

function searchText(control: Control): string {
  const { box, surface } = control;
  const labels = isField(control) ? labelsOf(box.element).map((label) => label.textContent) : [];
  const own =
    textOf(surface).slice(0, 200) ||
    `${box.attribute("aria-label")} ${box.attribute("title")} ${box.attribute("placeholder")} ${box.attribute("name")}`;
  return `${own} ${labels.join(" ")} ${recordOf(box)?.boxes.map(textOf).join(" ").slice(0, 400) ?? ""}`;
}

/** Without the goal's words: what is in front, on screen, and not one of hundreds alike. */
function standing(control: Control, survey: Survey): number {
  const { surface } = control;
  if (survey.layers.isBehindModal(surface)) return 0;
  if (control.opener) return 1;
  if (survey.layers.modal || isOnScreen(surface)) return 5;
  const record = recordOf(surface);
  if (!record) return control.role === "link" && !isPager(surface) ? 2 : 4;
  return record.position <= 10 || record.position > record.group.count - 3 ? 3 : 2;
}

const isPager = (box: Box): boolean => !!box.closest((above) => /pagina|pager/i.test(above.classes), 3);

/** The controls to keep, in reading order, each with its rank. An opener ranks with the best that it opens. */
export function rank(survey: Survey, words: string[]): Map<Control, number> {
  const { controls } = survey;
  if (controls.length <= MAX_ELEMENTS && !survey.frames.length && window === top)
    return new Map(controls.map((one) => [one, 0]));
  const ranks = new Map(controls.map((one) => [one, standing(one, survey)]));
  const scores = matchScores(words.length ? controls.map(searchText) : [], words);
  const matches = scores.flatMap((score, at) =>
    score > 0.05 ? [{ score, control: controls[at] as Control }] : [],
  );
  for (const { score, control } of matches.sort((a, b) => b.score - a.score).slice(0, MATCHES_FIRST)) {
    if (ranks.get(control)) ranks.set(control, 6 + Math.round(score));
  }
  for (const control of controls) {
    for (let { opener } = control; opener; opener = opener.opener) {
      ranks.set(
        opener,
        Math.max(
          ranks.get(opener) ?? 0,
          (ranks.get(control) ?? 0) + (control.opener === opener ? 0.01 : 0.02),
        ),
      );
    }
  }
  const best = new Set(
    [...ranks]
      .sort((a, b) => b[1] - a[1])
      .slice(0, MAX_ELEMENTS)
      .map(([control]) => control),
  );
  const reachable = (control: Control): boolean =>
    best.has(control) && (!control.opener || reachable(control.opener));
  return new Map([...ranks].filter(([control]) => reachable(control)));
}
