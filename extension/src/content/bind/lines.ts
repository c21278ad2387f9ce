/** The whole text of a record, line by line, without what moves by itself or under the pointer. */

import { timeless } from "../../shared/binding";
import type { Box } from "../see/box";
import { landmarkOf } from "../see/context";
import { isToast } from "../see/notices";
import { isDialog, isField } from "../see/roles";
import type { Survey } from "../see/survey";
import { hasWords, isInline, isLigature, isPopup, oneLine } from "../see/text";

export interface TextLine {
  element: Element;
  /** As it is shown, and not yet scrubbed. */
  text: string;
  /** What is compared. */
  key: string;
  /** It has words outside any link or field. */
  isProse: boolean;
}

const LIVE_ROLES = /^(timer|log|feed|marquee|progressbar|tooltip)$/;
const LIVE_MARK = / (clock|timer|countdown|ticker|counter|tooltip|toast|snackbar|flash) /;
const FIELD_POPUP = /picker|pickr|popper|calendar|suggest|autocomplete/;
const AROUND_THE_CONTENT = /^(navigation|header|footer|aside)$/;
const AUDIENCE = /\d+ (\p{L}+ )?(are )?(online|unread|viewers|viewing|views|watching|notifications)\b/giu;
const CLOCK = /\b(\d?\d):(\d\d)\b/g;
/** A card waits two minutes at most, and a clock is redrawn once a minute. */
const CLOCK_SLACK_MINUTES = 3;
/** More than any toast says. A longer live region is a pane that announces its record. */
const NOTICE_LENGTH = 200;

function isNow(hour: string, minute: string): boolean {
  const now = new Date();
  const apart = Math.abs((Number(hour) - now.getHours()) * 60 + Number(minute) - now.getMinutes()) % 720;
  return Math.min(apart, 720 - apart) <= CLOCK_SLACK_MINUTES;
}

export function steady(text: string): string {
  return timeless(text)
    .replace(CLOCK, (clock, hour, minute) => (isNow(hour, minute) ? "" : clock))
    .replace(AUDIENCE, "")
    .replace(/\(\d{1,3}\)/g, "");
}

function isLive(box: Box): boolean {
  const announces = box.role === "status" || box.role === "alert";
  const marked = announces || (!!(box.classes || box.id) && LIVE_MARK.test(box.marks));
  return (
    LIVE_ROLES.test(box.role) || isToast(box) || (marked && box.element.textContent.length < NOTICE_LENGTH)
  );
}

/** A field's calendar or suggestions come and go with the focus, which the card takes and gives back. */
export const isFieldPopup = (box: Box): boolean => box.floats && FIELD_POPUP.test(box.marks);

function isApart(box: Box, survey: Survey): boolean {
  if (box.hidden || box.transparent || isLigature(box) || isPopup(box) || isDialog(box)) return true;
  if (isFieldPopup(box)) return true;
  const landmark = landmarkOf(box);
  return (
    /^(button|menuitem)$/.test(box.control?.role ?? "") ||
    (landmark.box === box && AROUND_THE_CONTENT.test(landmark.kind)) ||
    survey.showsOnHover(box.element) ||
    isLive(box)
  );
}

/** `control` is the step's own, whose surroundings are read whatever they look like. */
export function linesOf(root: Box, control: Box, survey: Survey, skip?: (box: Box) => boolean): TextLine[] {
  const lines: TextLine[] = [];
  let [text, key] = ["", ""];
  let isProse = false;
  const end = ({ element }: Box) => {
    if (hasWords(text)) lines.push({ element, text: oneLine(text), key: steady(key), isProse });
    isProse = false;
    [text, key] = ["", ""];
  };
  const visit = (box: Box, block: Box): void => {
    for (const part of box.parts) {
      if (typeof part === "string") {
        [text, key] = [text + part, key + part];
        isProse ||=
          hasWords(part) &&
          !box.closest(
            (above) => above.control?.role === "link" || (above.control && isField(above.control)),
            4,
          );
      } else if (part === control && part.control?.role === "button") continue;
      else if (!part.holds(control) && (isApart(part, survey) || skip?.(part))) continue;
      else if (part.element.hasAttribute("datetime")) {
        // Its wording ages, in any language.
        text += part.element.textContent;
        key += isRecent(part.attribute("datetime")) ? "" : part.attribute("datetime");
      } else if (isInline(part)) visit(part, block);
      else {
        end(block);
        if (part.tag === "iframe") key = part.attribute("src");
        if (key) lines.push({ element: part.element, text: "", key, isProse: false });
        key = "";
        visit(part, part);
        end(part);
      }
    }
  };
  visit(root, root);
  end(root);
  return lines;
}

/** Whether it is a timestamp of about now, as ISO or as seconds or milliseconds since 1970. */
export function isRecent(stamp: string): boolean {
  const counted = /^\d{10}(\d{3})?$/.test(stamp) ? Number(stamp.padEnd(13, "0")) : Number.NaN;
  const time = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d/.test(stamp) ? Date.parse(stamp) : counted;
  return Math.abs(time - Date.now()) < CLOCK_SLACK_MINUTES * 60_000;
}
