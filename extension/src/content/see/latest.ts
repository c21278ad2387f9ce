/**
 * Keeps the last survey for as long as the page provably looks the same. Mutations and events are not
 * proof enough: a script can set a value, edit a style rule or attach a shadow root in silence.
 */

import { focusedElement } from "./flat";
import { listenersVersion } from "./listeners";
import { collectSecrets } from "./secrets";
import { Survey } from "./survey";
import { changeCount, watch } from "./watch";

const SAMPLED_BOXES = 200;

let kept: { survey: Survey; words: string; changes: number; state: string } | null = null;

function ruleCount(sheet: CSSStyleSheet): number {
  try {
    return sheet.disabled ? -1 : sheet.cssRules.length;
  } catch {
    return 0;
  }
}

function fieldState(field: Element): string {
  if (field instanceof HTMLSelectElement) {
    return field.multiple
      ? String([...field.selectedOptions].map(({ index }) => index))
      : String(field.selectedIndex);
  }
  const { checked, value } = field as HTMLInputElement;
  return checked ? `\n${value}` : value;
}

/** All that can change with neither a mutation nor an event, short of what `Tree.isDrawnAsRead` checks. */
function silentState({ tree }: Survey): string {
  const { scrollWidth, scrollHeight } = document.documentElement;
  const state: unknown[] = [location.href, history.length, innerWidth, innerHeight, scrollX, scrollY];
  state.push(scrollWidth, scrollHeight, document.designMode, listenersVersion());
  for (const root of [document, ...tree.shadowRoots]) {
    for (const sheet of [...root.styleSheets, ...root.adoptedStyleSheets]) state.push(ruleCount(sheet));
  }
  const stride = Math.ceil(tree.boxes.size / SAMPLED_BOXES);
  let seen = 0;
  for (const { element, tag, scrolls, floats, fold } of tree.boxes.values()) {
    if (tag === "input" || tag === "textarea" || tag === "select") state.push(fieldState(element));
    if (scrolls) state.push(element.scrollTop, element.scrollLeft, element.scrollHeight);
    if ((seen++ % stride === 0 || floats) && !fold) {
      const { x, y, width, height } = element.getBoundingClientRect();
      state.push(x, y, width, height);
    }
  }
  return state.join("\0");
}

/** The page as it is now. `wanted` must be in it, even where a long run is thinned. */
export function latestSurvey(words: string[] | null, wanted?: Element): Survey {
  const changes = changeCount();
  if (kept && kept.changes === changes) {
    const { survey } = kept;
    const { tree } = survey;
    const suits = !tree.thinned || (wanted ? tree.boxes.has(wanted) : String(words) === kept.words);
    if (suits && tree.isDrawnAsRead() && silentState(survey) === kept.state) {
      if (tree.thinned) collectSecrets();
      return survey;
    }
  }
  const pinned = [focusedElement(), wanted].filter((element) => !!element);
  const survey = new Survey(words ?? [], pinned);
  kept = { survey, words: String(words), changes, state: silentState(survey) };
  watch(survey.tree.shadowRoots, () => {
    kept = null;
  });
  return survey;
}

export const knownShadowRoots = (): ShadowRoot[] => kept?.survey.tree.shadowRoots ?? [];
