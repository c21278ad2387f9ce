/** What an icon means, from its tooltip, its classes, its SVG, its file name or its glyph. */

import { type Box, spacedWords } from "./box";
import { referenced } from "./flat";
import { scriptedTooltip } from "./listeners";
import { scrub } from "./secrets";
import { hasWords, isLigature, oneLine, textOf } from "./text";

const SET_CLASS =
  /^(?:fa[srlb]?|bi|mdi|ti|ri|la|pi|ph|bx[sl]?|ion|zmdi|glyphicon|octicon|dashicons|codicon|lucide|feather|anticon)[-_]+([\w-]+)$/i;
const ICON_CLASS = /^(?:(?:[\w-]+[-_])?icons?|ico)[-_]+([\w-]+)$|^([a-z]{2,}(?:-[a-z]+)?)[-_]icon$/i;
/** In `ab-icon`, so short a word is the app's own prefix, unless it is one of these. */
const PREFIXED_ICON =
  /^(?!(add|bin|bug|cog|eye|fav|key|log|map|ok|pdf|pen|pin|rss|run|sun|tag|up|zip)[-_])[a-z]{2,3}[-_]icon$/i;
const NOISE =
  /^(\d+\w*|fw|xs|sm|md|lg|xl|x\d|o|alt|solid|regular|light|thin|duotone|outlined?|fill(ed)?|line|small|large|big|tiny|mini|white|black|gr[ae]y|dark|only|svg|png|img|image|icons?|ico|ic|ui|js|btn|button|wrap|wrapper|tox|container|inline|spin|square|circle|rounded|state|default|corner|all|n|e|s|w|mui|ant|anticon|chakra|el|sl|mat|root|before|after|pull|group|shade|inverse|menuitem|size)$/;
const TOOLTIPS =
  "title data-tooltip data-tooltip-content data-original-title data-bs-original-title data-bs-title data-tippy-content data-tip data-title mattooltip ptooltip nztooltiptitle ngbtooltip".split(
    " ",
  );
const COMPASS: Record<string, string> = { n: "up", e: "right", s: "down", w: "left" };
const SHAPES: Record<string, string> = {
  rect: "rectangle",
  circle: "circle",
  ellipse: "ellipse",
  polygon: "polygon",
};
const MEANINGS: [RegExp, string][] = [
  [/\b(trash|trashcan|bin|garbage)\b|🗑/u, "delete"],
  [/\b(cogs?|gears?|wrench)\b|⚙/u, "settings"],
  [/\b(pencil|pen)\b|[✎✏🖉]/u, "edit"],
  [/^(x|times|xmark|cross|closethick|[×✕✖✗✘⨯❌])$/u, "close"],
  [/\b(magnifier|magnify|magnifying|loupe)\b|[🔍🔎]/u, "search"],
  [/\b(bars|hamburger|burger)\b|[☰≡]/u, "menu"],
  [/\b(ellipsis|kebab|dots|meatballs|more (vert|horiz))\b|[⋮⋯…]|^\.\.\.$/u, "more"],
  [/^(plus|plusthick|[+＋➕])$/u, "add"],
  [/^(minusthick|[-−–➖])$/u, "minus"],
  [/\b(chevron|angle|arrow|caret|triangle) (double )?right\b|^[›»→>▶❯]+$/u, "next"],
  [/\b(chevron|angle|arrow|caret|triangle) (double )?left\b|^[‹«←<◀❮]+$/u, "previous"],
  [/^[▲△↑⬆]$/u, "up"],
  [/^[▼▽▾↓]$/u, "down"],
  [/[★☆⭐]/u, "star"],
  [/\bheart\b|[♥♡❤]/u, "like"],
  [/\b(thumbs? up)\b|👍/u, "like"],
  [/\bbell\b|🔔/u, "notifications"],
  [/\benvelope\b|✉/u, "mail"],
  [/\b(floppy|diskette|content save)\b|💾/u, "save"],
  [/\bpaperclip\b|📎/u, "attach"],
  [/\bpaper ?plane\b/, "send"],
  [/\b(sync|arrow clockwise|arrow repeat|rotate)\b|[↻⟳]/u, "refresh"],
  [/\bfunnel\b/, "filter"],
  [/\bhouse\b|🏠/u, "home"],
  [/^eye$/, "show"],
  [/^eye (slash|off|closed)$/, "hide"],
  [/^[✓✔✅]$/u, "check"],
  [/^check$/, "confirm"],
  [/^\?$|\bquestion\b/, "help"],
  [/🛒/u, "cart"],
];

/** "btn-trashAlt_2" as "trash". */
export function plainWords(text: string): string {
  const unprefixed = scrub(text).replace(/(^| )\w+-ui-/g, " ");
  const words = spacedWords(unprefixed.replace(/-\d-([nesw])\b/g, (_, point) => ` ${COMPASS[point]}`)).split(
    " ",
  );
  const sayable = (word: string) =>
    word && word.length < 20 && !NOISE.test(word) && !/\d.*[a-z].*\d/.test(word);
  return [...new Set(words.filter(sayable))].join(" ");
}

function fileWords(url: string): string {
  if (/^(data|blob):/.test(url)) return "";
  const [path = "", fragment] = scrub(url).split("#");
  return plainWords(fragment || (path.split("?")[0]?.split("/").pop() ?? "").replace(/\.\w+$/, ""));
}

function ownIcon(box: Box): string {
  const { tag, classes } = box;
  if (isLigature(box)) return plainWords(textOf(box));
  const names = classes ? classes.split(/\s+/).filter((name) => !PREFIXED_ICON.test(name)) : [];
  const by = (pattern: RegExp) => {
    const said = names.flatMap((name) => pattern.exec(name)?.slice(1) ?? []).join(" ");
    return said.trim() && plainWords(said);
  };
  // Beside an icon set's class, the others only give its size or its state.
  const fromName = by(SET_CLASS) || by(ICON_CLASS);
  if (fromName) return fromName;
  if (tag === "i" && names.includes("icon")) return plainWords(classes);
  if (tag === "use") return fileWords(box.attribute("href") || box.attribute("xlink:href"));
  if (tag === "img" || tag === "input") return fileWords(box.attribute("src"));
  if (tag !== "svg" && tag !== "i" && !tag.includes("icon")) return "";
  return plainWords(
    ["data-icon", "data-lucide", "data-testid", "icon", "name"].map((key) => box.attribute(key)).join(" "),
  );
}

/** The words that the markup uses for the first icon in a box. */
export function iconWords(box: Box): string {
  let words = ownIcon(box);
  if (!words && box.end - box.order < 30) {
    box.findOwn((inner) => {
      words = ownIcon(inner);
      return words;
    });
  }
  return words;
}

/** An icon or a word that only the style sheet draws. */
export function styledContent(box: Box): { text: string; icon: string } {
  for (const one of [box, ...box.shownKids.slice(0, 2)]) {
    for (const pseudo of [null, "::before", "::after"]) {
      const { content, backgroundImage, maskImage } = getComputedStyle(one.element, pseudo);
      const text = oneLine(/^"(.*)"$/.exec(content)?.[1] ?? "").replace(/\p{Co}/gu, "");
      if (text) return hasWords(text) && text.length > 1 ? { text, icon: "" } : { text: "", icon: text };
      const url = /url\("([^"]+)"/.exec(`${content} ${backgroundImage} ${maskImage}`)?.[1];
      const icon = url && !/sprite|icons/i.test(url.split("/").pop() ?? "") ? fileWords(url) : "";
      if (icon) return { text: "", icon };
    }
  }
  return { text: "", icon: "" };
}

/** A bare shape or a swatch is known by its colour, where the markup names one. */
export function shapeWords(box: Box): string {
  const { style } = box.element as HTMLElement;
  const colour =
    box.attribute("fill") || box.attribute("data-color") || style?.backgroundColor || style?.fill || "";
  const corners = box.tag === "polygon" ? (box.element as SVGPolygonElement).points?.length : 0;
  const shape = corners === 3 ? "triangle" : (SHAPES[box.tag] ?? "");
  return `${/^(?!none|current|transparent)[a-z]+$/i.test(colour) ? colour : ""} ${shape}`.trim();
}

/** What a person means by an icon or a glyph; empty if it has no usual meaning. */
export function meaningOf(icon: string): string {
  const bare = icon.replace(/\ufe0f/g, "");
  return bare ? (MEANINGS.find(([pattern]) => pattern.test(bare))?.[1] ?? "") : "";
}

export function tooltipOf(box: Box): string {
  for (const name of box.element.hasAttributes() ? TOOLTIPS : []) {
    const text = box.element.getAttribute(name);
    if (text) return oneLine(text);
  }
  const described = box.attribute("aria-describedby") ? referenced(box.element, "aria-describedby") : [];
  const bubble = described.find((each) => each.matches("[role=tooltip]:not(:has(button))"));
  const isItsOwn = bubble && document.querySelectorAll(`[id="${CSS.escape(bubble.id)}"]`).length < 2;
  if (isItsOwn && bubble.textContent) return oneLine(bubble.textContent);
  return box.element instanceof SVGElement
    ? oneLine(box.element.querySelector(":scope>title")?.textContent ?? "") || scriptedTooltip(box)
    : scriptedTooltip(box);
}

/** The alt text, label or tooltip of the first picture in a box that has one. */
export function pictureText(box: Box): string {
  const own = (one: Box) => oneLine(one.attribute("alt") || one.attribute("aria-label")) || tooltipOf(one);
  const picture = box.end - box.order < 30 ? box.findOwn(own) : null;
  return oneLine(box.attribute("alt")) || (picture ? own(picture) : "");
}
