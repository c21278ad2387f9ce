/** Where in the page a box is: its landmark, form and section. */

import type { Element as Entry } from "../../shared/protocol.gen";
import { type Box, controlsIn, perBox } from "./box";
import { isDialog, isHeading } from "./roles";
import { textOf, textWithout } from "./text";

type Landmark = NonNullable<Entry["landmark"]>;

const BY_ROLE: Record<string, Landmark> = {
  main: "main",
  navigation: "navigation",
  banner: "header",
  contentinfo: "footer",
  complementary: "aside",
  search: "search",
  toolbar: "toolbar",
  menu: "menu",
  menubar: "menu",
};
const BY_TAG: Record<string, Landmark> = {
  main: "main",
  nav: "navigation",
  header: "header",
  footer: "footer",
  aside: "aside",
  search: "search",
};
/** Each is tested on a whole class or id, so that `card-header` and `has-sidebar` don't count. */
const BY_NAME: [RegExp, Landmark][] = [
  [
    /^(?!has|with|no)([a-z]{0,8}[-_]{0,2})(nav|navbar|navigation|breadcrumbs?)$|^(main|top|side|site|primary|admin)[-_]?menu$|^(pagination|pager|paginator)$/i,
    "navigation",
  ],
  [/^(?!has|with|no)([a-z]{0,8}[-_]{0,2})sidebar$|^aside$/i, "aside"],
  [/^([a-z]{0,8}[-_]{0,2})toolbar$/i, "toolbar"],
  [/^(dropdown|context|sub)[-_]?menu$/i, "menu"],
  [/^((site|page|app|main|global)[-_]{0,2})?footer$/i, "footer"],
  [/^((site|app|main|global|top)[-_]{0,2})?(header|masthead|banner|topbar)$/i, "header"],
  [/^(main|main[-_]?content|content[-_]?main|page[-_]?content|content)$/i, "main"],
];
const CARD_TITLE =
  / (card|panel|section|box|column|list) (header|heading|title|head title) (?!subheader|subtitle|action|avatar)/;
const SECTION_TAGS = /^(section|article|fieldset|li|td|details|table)$/;
const SECTION_MARK = / (card|panel|widget|module|pane|accordion) (?!head|title|summary|button)/;

interface Placed {
  kind: Landmark;
  box: Box | null;
}

function ownLandmark(box: Box, outer: Landmark): Landmark {
  if (box.control && box.control.kind !== "scroller") return "";
  const declared = BY_ROLE[box.role] ?? BY_TAG[box.tag];
  // A menu that stands in the site's frame, and floats over nothing, is its navigation.
  const stands = box.role.startsWith("menu") && /^(aside|header|navigation)$/.test(outer);
  if (stands && declared && !box.closest((above) => above.position === "absolute", 3)) return "navigation";
  if (declared) {
    // Inside content, a header or footer belongs to its article or card.
    const local = !box.role && (declared === "header" || declared === "footer");
    return local &&
      (outer || box.closest((above) => /^(article|section|li)$/.test(above.tag) || isDialog(above)))
      ? ""
      : declared;
  }
  if (box.depth < 2 || (!box.classes && !box.id) || box.tag === "li") return "";
  for (const name of [box.id, ...box.classes.split(" ", 6)]) {
    const kind = name && BY_NAME.find(([pattern]) => pattern.test(name))?.[1];
    if (!kind) continue;
    const pageLevel = kind === "header" || kind === "footer" || kind === "main";
    // As a class these words are used at every level, so they count only near the top.
    if (!pageLevel || (!outer && (name === box.id || box.depth < 5))) return kind;
  }
  return !outer && isRail(box) ? "navigation" : "";
}

/** Utility classes name nothing, so a column of ways down the window's left edge is known by its place. */
function isRail(box: Box): boolean {
  if (box.controls < 4 || box.controls > 60 || box.fields > 1 || window !== top) return false;
  const { left, width, height } = box.rect;
  if (left > 16 || width > Math.min(330, innerWidth / 3) || height < 0.85 * innerHeight) return false;
  return controlsIn(box).filter((control) => /^(link|button|clickable)$/.test(control.role)).length > 3;
}

export const landmarkOf: (box: Box) => Placed = perBox((box) => {
  const outer: Placed = box.parent && !isDialog(box) ? landmarkOf(box.parent) : { kind: "", box: null };
  const kind = ownLandmark(box, outer.kind);
  return kind ? { kind, box } : outer;
});

/** For fields with no form: the smallest box that holds them together with a button. */
const formlessGroup: (box: Box) => Box | null = perBox((box) => {
  if (isDialog(box)) return box.fields ? box : null;
  if (box.controls > 60 || box.tag === "html" || box.tag === "tbody") return null;
  if (box.fields && box.controls > box.fields) {
    const pressed = controlsIn(box).filter(
      (one) =>
        one.role === "button" && !one.opens && textOf(one.box).length + one.box.attribute("value").length > 1,
    );
    if (pressed.length) return box.parent?.closest(isDialog) ?? box;
  }
  return box.parent && formlessGroup(box.parent);
});

/** The form element, or the box that acts as one. */
export function formOf(box: Box): Element | null {
  const { form } = box.element as HTMLInputElement;
  if (form instanceof HTMLFormElement) return form;
  const around = box.closest((above) => above.tag === "form" || above.role === "form");
  if (around) return around.element;
  if (box.tag === "a" && !box.closest(isDialog) && box.role !== "button") return null;
  const group = formlessGroup(box);
  return group && !group.element.querySelector("form input") ? group.element : null;
}

export function isTitle(box: Box): boolean {
  if (isHeading(box) || box.tag === "caption" || box.tag === "summary") return true;
  if (box.tag === "th" || box.tag === "td") return false;
  return (
    !!box.classes &&
    box.controls < 4 &&
    CARD_TITLE.test(box.marks) &&
    textOf(box).length < 60 &&
    !box.find(isHeading) &&
    !!textWithout(box, (inner) => inner.tag === "button" && !inner.attribute("aria-expanded")) &&
    !box.closest((above) => above.tag === "th" || above.role === "columnheader", 5)
  );
}

/** How far a heading's authority reaches. */
function scopeOf(heading: Box): Box | null {
  const bounds = (box: Box) =>
    box.hidden ||
    isDialog(box) ||
    SECTION_TAGS.test(box.tag) ||
    SECTION_MARK.test(box.marks) ||
    landmarkOf(box).box === box;
  const isBanner = (box: Box) => heading.tag === "h1" && landmarkOf(box).kind !== "main" && !isDialog(box);
  return heading.parent?.closest((box) => bounds(box) && box.end > heading.end && !isBanner(box)) ?? null;
}

/** Returns a look-up from a box to the heading it sits under. `titles` are in reading order. */
export function sectionFinder(titles: Box[]): (box: Box) => Box | null {
  const scopes = new Map<Box, Box | null>();
  return (box) => {
    let low = 0;
    for (let high = titles.length; low < high; ) {
      const middle = (low + high) >> 1;
      if ((titles[middle] as Box).order < box.order) low = middle + 1;
      else high = middle;
    }
    const place = landmarkOf(box);
    const apart =
      /^(navigation|header|footer|aside)$/.test(place.kind) &&
      place.box?.closest((above) => landmarkOf(above).kind === "main") === null;
    const within =
      box.closest(isDialog) ??
      (apart ? place.box?.closest((above) => !above.parent || !landmarkOf(above.parent).kind) : null);
    for (let at = low - 1; at >= 0 && low - at < 200; at--) {
      const title = titles[at] as Box;
      if (within && title.order < within.order) return null;
      if (!scopes.has(title)) scopes.set(title, scopeOf(title));
      // A heading that is only a link names its target; in a menu it heads nothing.
      const onlyLink =
        place.kind === "navigation" && !title.control && !textWithout(title, (inner) => inner.control);
      if (!onlyLink && title.end < box.order && (scopes.get(title)?.end ?? box.order) >= box.order)
        return title;
    }
    return null;
  };
}
