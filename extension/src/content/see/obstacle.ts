/** Recognises a human check, so that the run hands over and never touches it. */

import type { Box } from "./box";
import { labelsOf } from "./flat";
import { TOGGLE_ROLES } from "./roles";
import { textOf } from "./text";

const CHECK_FRAME =
  /captcha|challenges\.cloudflare|turnstile|arkoselabs|geetest|human verification|security challenge/i;
const CHECK_MARK = /captcha| turnstile | human check /;
const CHECK_WORDS =
  /not a (ro)?bot\b|(you are|you're|i am|i'm|i’m) (a )?human|kein roboter|pas un robot|no soy un robot|não sou um robô|не робот|人机(身份)?验证|ロボットではありません/i;
/** On a settings page the word names a feature, not a check. */
const ABOUT_CHECKS = /\b(enable|disable|require|use|key|secret|settings?|provider|type|site)\b/i;

export const soundsLikeCheck = (text: string): boolean => CHECK_FRAME.test(text) || CHECK_WORDS.test(text);

export interface HumanCheck {
  /** The frames and controls that make it up. */
  parts: Set<Box>;
  unsolved: boolean;
}

function isCheckFrame(box: Box): boolean {
  return box.tag === "iframe" && CHECK_FRAME.test(`${box.attribute("src")} ${box.attribute("title")}`);
}

function isCheckControl(box: Box): boolean {
  const { control, element } = box;
  if (!control || control.role === "link" || control.kind === "scroller") return false;
  const labels = box.tag === "input" ? labelsOf(element).map((label) => label.textContent) : [];
  const said = `${textOf(control.surface).slice(0, 80)} ${labels.join(" ").slice(0, 120)} ${box.attribute("aria-label")} ${box.attribute("placeholder")} ${box.attribute("name").replaceAll("_", " ")}`;
  if (ABOUT_CHECKS.test(said) || (control.role === "clickable" && said.length > 50)) return false;
  if (CHECK_WORDS.test(said) || (control.role === "textbox" && /captcha/i.test(said))) return true;
  return !!box.closest(
    (above) => above.depth > 1 && above.controls <= 12 && above.fields <= 1 && CHECK_MARK.test(above.marks),
    3,
  );
}

function isSolved(box: Box): boolean {
  if (box.tag === "iframe") {
    const answers = document.querySelectorAll<HTMLInputElement>('[name$="-response"]');
    // The invisible kind is a badge in the corner, which asks nothing.
    return box.attribute("src").includes("size=invisible") || [...answers].some((answer) => answer.value);
  }
  const field = box.element as HTMLInputElement;
  if (TOGGLE_ROLES.has(box.control?.role ?? ""))
    return field.checked || box.attribute("aria-checked") === "true";
  return box.control?.role === "textbox" && !!field.value;
}

export function findHumanCheck(frames: Box[], controls: Box[]): HumanCheck {
  const parts = [...frames.filter(isCheckFrame), ...controls.filter(isCheckControl)];
  // With a field or a box to tick, the buttons beside it (a new picture, audio) don't decide.
  const deciding = parts.filter((box) => box.tag === "iframe" || box.fields);
  // Without either, a button in a box named "captcha" may be only a settings tab.
  const asks = (box: Box) =>
    CHECK_WORDS.test(textOf(box)) || /verify|robot|human/i.test(textOf(box.parent ?? box));
  if (!deciding.length && !parts.some(asks)) return { parts: new Set(), unsolved: false };
  return {
    parts: new Set(parts),
    unsolved: (deciding.length ? deciding : parts).some((box) => !isSolved(box)),
  };
}
