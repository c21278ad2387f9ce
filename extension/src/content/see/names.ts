/** What a person would call a control. Text that they can see beats any name that only the markup gives. */

import { type Box, type Control, controlsIn } from "./box";
import { removedBy, tagBoxOf } from "./chips";
import { drawnIcon } from "./drawings";
import { labelsOf, referenced } from "./flat";
import { iconWords, meaningOf, pictureText, plainWords, shapeWords, styledContent, tooltipOf } from "./icons";
import { leadOf, textAfter, textBefore } from "./nearby";
import { starOf } from "./ratings";
import { isField, isFileInput, isHeading, TOGGLE_ROLES } from "./roles";
import { scrub } from "./secrets";
import { nameByColumn } from "./tables";
import {
  hasWords,
  isInline,
  isLigature,
  isPopup,
  oneLine,
  piecesOf,
  textOf,
  textOfElement,
  textWithout,
} from "./text";
import type { Tree } from "./tree";
import { isOwnLabel, menuTitle } from "./values";
import { isDrawnAsSwitch } from "./widgets";

export interface Naming {
  name: string;
  hints: string[];
}

const GENERATED_ID =
  /\d{3}|#|[:«]_?r[\w«»]*[:»]|^(:|«|_r_|ember|react|radix|mui|ext-|ui-id|headlessui|mat-|rc[-_]|el-id|_aria)/;
const RANDOM_ID = /\d[a-zA-Z]+\d|[A-Z]{2}[a-z]{1,2}[A-Z]|[a-z]\d+[A-Z]/;
/** A placeholder that shows a format or an example does not say what the field is for. */
const EXAMPLE = /yyyy|^e\.g\.|\w@\w|^https?:|^[\d+(]/i;
/** What an editor or a grid calls a field of its own, whatever the page uses it for. */
const STOCK_LABEL = /^editor content|\b(row|header) selection\b/i;
const FILLER = /^(id|input|field|form|txt|text|link|item|ctl\d*|container|select2?|edit(?= ))$/;
const UTILITY_CLASS =
  /[:[\d]|^(tw|d|m[trblxyse]?|p[trblxyse]?|text|bg|flex|items|justify|border|align|float|col|cursor|font|gap|w|h|is|has|css|sc)(-|$)|tooltip|Base-root|-size[A-Z]/;
/** Beside its `sc-` class, styled-components gives each element a run of random letters. */
const STYLED = /\bsc-/;
const HASHED_CLASS = /^(?=.*[A-Z])[a-zA-Z]{5,7}$/;

export const tidyLabel = (text: string): string =>
  text.replace(/^[\s*]+|[\s:：*]+$/g, "").replace(/\s*\(required\)$| \p{Sc}$/iu, "");

function labelledBy(element: Element, tree: Tree, own?: Box): string {
  const labels = referenced(element, "aria-labelledby").filter((label) => !own?.element.contains(label));
  return oneLine(labels.map((label) => textOfElement(label, tree.boxes.get(label))).join(" "));
}

export function ariaName(box: Box, tree: Tree): string {
  return labelledBy(box.element, tree) || oneLine(box.attribute("aria-label"));
}

function identifierWords(element: Element): string {
  const keys = ["name", "id", "data-action", "data-testid"].map((key) => element.getAttribute(key) ?? "");
  const given = keys.filter((key) => key && !GENERATED_ID.test(key) && !RANDOM_ID.test(key));
  const words = given.length ? plainWords(given.join(" ")).split(" ") : [];
  return words.filter((word) => word.length > 1 && !FILLER.test(word)).join(" ");
}

const classWords = (box: Box): string =>
  plainWords(
    scrub(box.classes)
      .split(/\s+/)
      .filter((name) => !UTILITY_CLASS.test(name) && !(STYLED.test(box.classes) && HASHED_CLASS.test(name)))
      .map((name) => name.replace(/^react-aria-/, ""))
      .slice(0, 4)
      .map((name) => name.replace(/^(?!up|go|no|ok)[a-z]{2}-/, ""))
      .join(" "),
  );

function isTooSmallToRead(box: Box): boolean {
  if (!textOf(box)) return false;
  const { fontSize, color } = getComputedStyle(box.element);
  return (Number.parseFloat(fontSize) < 3 || color === "rgba(0, 0, 0, 0)") && !box.kids.length;
}

/** The keys that a menu item shows after its name. */
const isShortcut = (box: Box): boolean =>
  box.place > 0 &&
  (box.tag === "kbd" || / (shortcut|accelerator|keybinding|hotkey|(menu|popover) key) /.test(box.marks));

function shownText(control: Control): string {
  const { box } = control;
  if (box.element instanceof HTMLInputElement) {
    const { type, value } = box.element;
    // A checkbox that serves as a menu's button shows its label, not its value.
    if (type === "checkbox") return oneLine(labelsOf(box.element)[0]?.textContent ?? "");
    return type === "image" ? "" : oneLine(value) || ({ submit: "Submit", reset: "Reset" }[type] ?? "");
  }
  if (!box.kids.length) return textOf(box);
  const nested = (inner: Box) =>
    inner.role === "group" || isShortcut(inner) || (inner.control && inner.control.role === "button");
  const text = textWithout(box, (inner) => nested(inner) || isTooSmallToRead(inner));
  if (text.length <= 100) return text || textWithout(box, isTooSmallToRead);
  // A whole card as one link: its title is its name, and its row has the rest.
  const title = box.find((inner) => isHeading(inner) && textOf(inner));
  return title ? textOf(title) : text;
}

/** Text that is kept for screen readers, as against text that is switched off. */
function unseenText(box: Box): string {
  if (box.display === "none" || isLigature(box) || isPopup(box)) return "";
  if (box.unread) return textOfElement(box.element, undefined);
  return box.parts.map((part) => (typeof part === "string" ? part : unseenText(part))).join(" ");
}

const sharesWord = (a: string, b: string): boolean =>
  a
    .toLowerCase()
    .split(/[^\p{L}\p{N}]+/u)
    .some((word) => word.length > 2 && b.toLowerCase().includes(word));

const isTreeItem = (box: Box): boolean => box.role === "treeitem";
const isBar = (box: Box): boolean => box.tag === "header" || box.tag === "nav";

/** The arrow before a tree node's text. */
function treeToggle({ box }: Control, icon: string): string {
  const node = /caret|chevron|triangle|arrow|plus|minus/.test(icon) && box.parent?.closest(isTreeItem, 3);
  const title = node ? node.find((inner) => !inner.kids.length && textOf(inner)) : null;
  if (!node || !title || title.order < box.order || !node.attribute("aria-expanded")) return "";
  return node.attribute("aria-expanded") === "true" ? "collapse" : "expand";
}

function nameOfPressable(control: Control, tree: Tree): Naming {
  const { box, twin } = control;
  let text = shownText(control);
  const aria = ariaName(box, tree) || (twin ? ariaName(twin, tree) : "");
  const tooltip = tooltipOf(box) || (twin ? tooltipOf(twin) : "");
  // A count on a bell or a cart is not what the button is called.
  const counted =
    /^\d+\+?$/.test(text) &&
    box.findOwn((inner) => / (badge|count|counter) /.test(inner.marks)) &&
    iconWords(box);
  const worded = hasWords(text) && !/^[xX]$/.test(text) && !counted;
  const pictured = !worded && box.find((inner) => inner.tag === "svg" || inner.tag === "img");
  const styled = worded || pictured ? null : styledContent(box);
  if (styled?.text) text = styled.text;
  const marked = iconWords(box) || styled?.icon || "";
  const icon = marked || (worded || aria || tooltip ? "" : drawnIcon(box));
  const identifier = identifierWords(box.element);
  const picture = box.kids.length || !worded ? pictureText(box) : "";
  if (worded || styled?.text) {
    const stem = text.replace(/\s*(…|\.\.\.)$/, "");
    const full =
      stem !== text &&
      [tooltip, aria, picture].find((one) => one.length > stem.length && one.startsWith(stem));
    // A hidden name that says something else altogether is not passed on, unless the text is only a state.
    const agrees =
      text.length <= 3 ||
      !/\p{L}/u.test(text) ||
      sharesWord(text, aria) ||
      box.element.hasAttribute("aria-haspopup");
    const isAvatar =
      text.length <= 3 && !!box.closest(isBar, 6) && box.findOwn((inner) => inner.marks.includes(" avatar "));
    const decorative = /chevron|caret|triangle|angle|dropdown/.test(icon);
    return {
      name: full || text,
      hints: [
        agrees ? aria : "",
        tooltip,
        picture,
        decorative ? "" : icon,
        identifier,
        isAvatar ? "account" : "",
      ],
    };
  }
  const glyph = meaningOf(text.toLowerCase());
  const meaning = glyph || meaningOf(icon);
  const unseen = oneLine(unseenText(box));
  const toggles = treeToggle(control, icon || glyph);
  // Some sets label each icon with its own file name, which says less than a tooltip or its meaning.
  const spoken = (label: string) =>
    (meaning || tooltip) && /^[a-z-]+$/.test(label) && plainWords(label) === icon ? "" : label;
  const given = [
    toggles,
    spoken(aria),
    hasWords(unseen) && unseen !== text && unseen.replace(/_/g, " ") !== icon ? unseen : "",
    tooltip,
    spoken(picture),
  ];
  const around = box.parent && box.parent.controls === 1 ? tooltipOf(box.parent) : "";
  const classes = classWords(box);
  const switchedOff = control.opens || box.end - box.order > 4 ? "" : textOfElement(box.element, undefined);
  const caption =
    switchedOff.length <= 30 && hasWords(switchedOff) && !icon && switchedOff !== text ? switchedOff : "";
  const name =
    [
      ...given,
      around,
      caption,
      meaning,
      hasWords(icon) ? icon : "",
      text,
      shapeWords(box),
      identifier,
      meaningOf(classes),
      classes.includes("dropdown toggle") || /^(true|menu)$/.test(box.attribute("aria-haspopup"))
        ? "more"
        : "",
      classes,
    ].find(Boolean) ?? "";
  return { name, hints: [...given, meaning, icon, text, identifier, name ? "" : addressWords(box)] };
}

function addressWords(box: Box): string {
  return box.tag === "a"
    ? plainWords(box.attribute("href").split(/[?#]/)[0]?.split("/").findLast(Boolean) ?? "")
    : "";
}

/** In "A ☐ B ☐" the text comes first; in "☐ A ☐ B" it follows. */
function toggleText(box: Box): string {
  const last =
    box.parent && box.parent.fields > 1 && box.parent.fields < 40
      ? controlsIn(box.parent).findLast(isField)
      : null;
  const leads = last && last.box.parent === box.parent && !textAfter(last.box).text;
  const before = textBefore(box);
  const after = leads ? "" : textAfter(box).text;
  return (
    (before.sure && !last && box.attribute("type") !== "radio" && !after ? before.text : after) || before.text
  );
}

/** A choice drawn as a card has a line for its name, and more that explain it. */
function titleAndAbout(card: Box): { title: string; about: string } | null {
  const lines = piecesOf(card);
  const [title = "", ...rest] = lines;
  const first = lines.length > 1 && card.find((inner) => !isInline(inner) && textOf(inner) === title);
  const below = first && first.rect.height < card.rect.height * 0.6;
  return below && /\p{L}{2}/u.test(title) ? { title, about: rest.join(" ") } : null;
}

function nameOfField(control: Control, tree: Tree): Naming {
  const { box, surface, twin, backing, kind } = control;
  const inner =
    kind === "select" || kind === "code"
      ? box.element.querySelector("input:not([type=hidden]),textarea,[role=combobox],[role=textbox]")
      : null;
  const sources = [box.element, backing, inner, twin?.element].filter((source) => !!source);
  const first = (read: (source: Element) => string | null | undefined) =>
    sources.map((source) => oneLine(read(source) ?? "")).find(hasWords) ?? "";
  const labelText = (label: Element) => {
    const drawn = tree.boxes.get(label);
    const shown = textOfElement(label, drawn);
    return hasWords(shown) || !drawn ? shown : tooltipOf(drawn) || pictureText(drawn) || unseenText(drawn);
  };
  const within = kind === "select" ? box.find((part) => isOwnLabel(part) && textOf(part)) : null;
  // A select that is a label itself holds its value, and no name.
  const apart = (source: Element) => labelsOf(source).filter((one) => one !== box.element);
  const label = within ? textOf(within) : first((source) => apart(source).map(labelText).find(hasWords));
  const declared = first((source) => labelledBy(source, tree, box) || source.getAttribute("aria-label"));
  const aria = STOCK_LABEL.test(declared) && (kind === "code" || nameByColumn(box, true)) ? "" : declared;
  const tooltip = tooltipOf(box) || (surface === box ? "" : tooltipOf(surface) || pictureText(surface));
  const identifier = identifierWords(
    backing ?? (kind === "select" ? (box.element.querySelector("input[name]") ?? box.element) : box.element),
  );
  const toggle = TOGGLE_ROLES.has(control.role);
  const drawnWhole = (toggle && kind !== "native") || surface !== box || (toggle && box.tag !== "input");
  const card = drawnWhole && control.role === "radio" ? titleAndAbout(surface) : null;
  const own = card?.title ?? (drawnWhole ? textOf(surface) : "");
  // The words on a switch are its states, in whatever language.
  const led = control.role === "switch" && own && !label && !aria ? textBefore(surface) : null;
  const tagBox = toggle || label ? null : tagBoxOf(box);
  const lead = led ?? (tagBox && [textBefore(tagBox), leadOf(tagBox)].find(({ sure }) => sure));
  let name =
    label ||
    (lead?.sure ? lead.text : "") ||
    (hasWords(own) && !/^(on|off|yes|no)\b/i.test(own) ? own : "") ||
    aria ||
    own;
  const hints = [
    aria,
    card?.about ?? "",
    tooltip,
    identifier,
    control.role === "checkbox" && isDrawnAsSwitch(surface) ? "switch" : "",
    control.role === "slider" && / (rate|rating) /.test(box.marks) ? "stars" : "",
  ];
  name ||= nameByColumn(box, toggle, control.role === "switch" || (toggle && isDrawnAsSwitch(surface)));
  if (!name && kind === "select") name = menuTitle(control);
  if (!name && toggle) name = toggleText(surface) || tooltip;
  if (!name && !toggle) {
    const beside = textBefore(twin ?? surface);
    // Some fields keep a copy of their text before them, to take its width.
    const mirrored = !beside.sure && beside.text && beside.text === (box.element as HTMLInputElement).value;
    const before = mirrored && surface.parent ? textBefore(surface.parent) : beside;
    const after = before.sure ? before : textAfter(surface);
    const placeholder = first(
      (source) => source.getAttribute("placeholder") || source.getAttribute("data-placeholder"),
    );
    name =
      (after.sure && !/[:：]\W*$/.test(after === before ? "" : after.text) ? after.text : "") ||
      (EXAMPLE.test(placeholder) ? "" : placeholder) ||
      tooltip ||
      before.text;
    if (!name && control.role === "slider") name = leadOf(box).text;
    if (name !== before.text && before.text.length < 40 && before.sure) hints.push(before.text);
  }
  if (!name && isFileInput(box)) name = "Choose file";
  return { name: tidyLabel(name) || declared || identifier, hints };
}

/** A pane or drop zone is called by its label, its first heading or its id. */
function nameOfArea({ box, kind }: Control, tree: Tree): Naming {
  const heading = box.find(isHeading);
  const own = kind === "drop" && !box.controls ? textOf(box) : "";
  const identifier = identifierWords(box.element);
  const near = heading ? textOf(heading) : own || textBefore(box).text;
  return { name: ariaName(box, tree) || near || identifier || classWords(box), hints: [identifier] };
}

export function namingOf(control: Control, tree: Tree): Naming {
  if (control.kind === "scroller" || control.kind === "drop") return nameOfArea(control, tree);
  const naming = isField(control) ? nameOfField(control, tree) : nameOfPressable(control, tree);
  const place = /\d/.test(naming.name) && /\p{L}{3}/u.test(naming.name) ? 0 : starOf(control)?.place;
  if (place) return { name: `${place} star${place > 1 ? "s" : ""}`, hints: [tooltipOf(control.surface)] };
  const chip = isField(control) ? "" : removedBy(control, naming.name);
  return chip ? { name: `Remove ${chip}`, hints: [] } : naming;
}

/** The hints that add a word to what is already said. */
export function hintOf({ name, hints }: Naming, placeholder: string): string {
  if (hints.every((hint) => !hint || hint === name)) return "";
  let said = `${name} ${placeholder}`.toLowerCase();
  const kept: string[] = [];
  for (const hint of hints) {
    const words = hint ? hint.toLowerCase().split(/[^\p{L}\p{N}]+/u) : [];
    if (
      hint.includes("://") ||
      words.every((word) => said.includes(word) || said.replaceAll(" ", "").includes(word))
    )
      continue;
    kept.push(hint);
    said += ` ${hint.toLowerCase()}`;
  }
  return kept.join("; ");
}
