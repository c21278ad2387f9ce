/** What a page says of its list's size: "11 to 20 of 47", "Page 2 of 5", "47 results". */

import type { Pager } from "../../shared/protocol.gen";

const NUMBER = "(\\d{1,3}(?:[ ,.'’]\\d{3})+(?!\\d)|\\d+)";
const OF = "(?:out of|of|von|de|sur|di|van|av|af|z|из|/)";
const NOUN = "(?:\\p{L}+[ ,] ?){0,2}?";
const pattern = (source: string): RegExp => new RegExp(source.replaceAll("#", NUMBER), "iu");

// "of 100+" and "of about 100" give no total.
const RANGE = pattern(
  `(?<![\\d/.-])# ?(?:[-–—~]|\\.\\.|to|through|bis|à|al?|tot|till|по) ?# ?${NOUN}${OF} ?(?:un total de |insgesamt )?#(?![\\d+/]| ?\\+)`,
);
const RANGE_CJK = pattern("# ?[-–~到至〜] ?# ?[条项件][^\\d]{0,6}[共全] ?#");
const SHOWN = pattern(`(?<![\\d.,])# ${NOUN}${OF} #(?![\\d+%]| ?\\+)`);
const SHOWING = /show|display|view|load|results?|items|entries|rows|zeig|mostr|affich/i;
// A number with a unit, as in a footer's "Page: 12ms", names no page.
const PAGE = pattern(
  `(?:page|seite|p[aá]gina|strona|sida|страница|第):? ?#(?![\\da-z]) ?页?(?: ?${OF} ?共? ?#)?`,
);
const BARE_PAGE = pattern(`^# ?${OF} ?#$`);
const TOTAL = pattern(
  "^\\(?(?:total:? )?# (?:results?|items|entries|records|rows|matches|ergebnisse|einträge|resultados|résultats)(?: found| in total| total)?\\)?\\.?$|^(?:total rows|rows): #$|^共 ?# ?[条项]$",
);

export type Counts = Pick<Pager, "first" | "last" | "total" | "page" | "pages">;

const figures = (match: RegExpExecArray | null): number[] =>
  match?.slice(1).flatMap((digits) => (digits ? [Number(digits.replace(/\D/g, ""))] : [])) ?? [];

/** `rows` are drawn, or null if more are on the page than are drawn. A count that they belie is of something else. */
export function countsIn(text: string, rows: number | null, inPager: boolean): Counts {
  const counts: Counts = {};
  const [first = 0, last = 0, total = 0] = figures(RANGE.exec(text) ?? RANGE_CJK.exec(text));
  const span = last - first + 1;
  // A record may take several rows, and subtotals take some too.
  if (first && span > 0 && last <= total && (rows === null || (span <= 2 * rows && rows <= 4 * span + 2))) {
    Object.assign(counts, { first, last, total });
  }
  const [page = 0, pages = 0] = figures(PAGE.exec(text) ?? (inPager ? BARE_PAGE.exec(text) : null));
  const isPerPage = /(per|pro|par|por|\/) ?(page|seite|p[aá]gina)/i.test(text) && !pages;
  if (page && !isPerPage && (pages ? page <= pages : inPager)) Object.assign(counts, { page, pages });
  if (first || page) return counts;
  const [shown = 0, all = 0] = SHOWING.test(text) && !/select/i.test(text) ? figures(SHOWN.exec(text)) : [];
  if (shown && shown === rows && all >= shown) return { total: all };
  const [alone] = figures(TOTAL.exec(text));
  // A cart counts its items by quantity.
  return alone && (inPager || !/items/i.test(text)) ? { total: alone } : counts;
}
