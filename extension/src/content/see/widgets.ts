/** Widgets that a library draws from many elements, and that a person sees as one control. */

import type { Box } from "./box";
import { labelsOf } from "./flat";
import { hearsOf } from "./listeners";
import { hasWords, textOf } from "./text";
import type { Tree } from "./tree";

const CODE_EDITOR = /(^| )(CodeMirror|cm-editor|monaco-editor|ace_editor)( |$)/;
const SELECT_CLASS =
  /(^| )(select2-container|chosen-container|choices|ts-wrapper|selectize-control|bootstrap-select|multiselect|v-select|q-select|ng-select|ant-select|el-select|ss-main|nice-select|ui-selectmenu-button)( |$)/;
const SELECT_MARK = / (select(?!ed|able|or)\w*|multiselect|dropdown|choices|chosen|combobox|picker) /;
const SELECT_VALUE =
  '[class*="ingleValue"],[class*="ingle-value"],[class*="ultiValue"],[class*="ulti-value"],[class*="placeholder"]';
const NOT_A_TOGGLE = / (dropdown|menu|nav|navbar|sidebar|collapse|expand|tree|password) /;
export const TOGGLE_MARK = / (checkbox|radio|switch|toggle|check|checkmark|slider|icheckbox|iradio) /;

export const isCodeEditor = (box: Box): boolean => CODE_EDITOR.test(box.classes);

export const SEGMENT = "[role=spinbutton]:not(input)";

/** A date or a time whose parts each take their own digits. */
export function isSegmented(box: Box): boolean {
  if (box.role !== "group" || box.end - box.order > 60) return false;
  const { length } = box.element.querySelectorAll(SEGMENT);
  return length > 1 && length < 8 && !box.find((inner) => inner.role === "group");
}

export function isRichEditor({ element, tag, parent }: Box): boolean {
  if (tag === "body" && document.designMode === "on") return true;
  if (!element.hasAttribute("contenteditable") || !(element as HTMLElement).isContentEditable) return false;
  return !(parent?.element as HTMLElement | undefined)?.isContentEditable;
}

/** A native control that is there for the form's sake while something else is drawn in its place. */
export function isUndrawn(box: Box): boolean {
  if (box.hidden || box.transparent) return true;
  const typed = box.tag === "input" && !box.floats && !/checkbox|radio|file/.test(box.attribute("type"));
  return !box.fold && !typed && (box.rect.width <= 1 || box.rect.height <= 1);
}

/** The hidden native select that a custom one stands for. */
export function backingSelect(box: Box, tree: Tree): Element | null {
  const inner = box.element.querySelectorAll("select");
  const near =
    inner.length === 1 ? [inner[0]] : [box.element.previousElementSibling, box.element.nextElementSibling];
  for (const candidate of near) {
    if (candidate?.localName !== "select") continue;
    // Options with no text are there for a form or for autofill, and say nothing of what is shown.
    if (candidate.firstElementChild && !candidate.textContent?.trim()) continue;
    const drawn = tree.boxes.get(candidate);
    if (!drawn || isUndrawn(drawn) || candidate.getAttribute("aria-hidden") === "true") return candidate;
  }
  return null;
}

/** A line of text with a list to drop over the page, and no role on either. A list of links is a menu. */
function isBareSelect(box: Box): boolean {
  const { parent } = box;
  if (!parent || parent.kids.length > 4 || box.end - box.order > 4 || box.role || box.tag === "a")
    return false;
  if (box.cursor !== "pointer" && !hearsOf(box)) return false;
  const list = parent.kids[parent.kids.indexOf(box) + 1];
  if (!list || !(list.hidden || list.floats) || !/^(div|ul)$/.test(list.tag)) return false;
  if (!/^.{1,60}$/.test(textOf(box)) || box.element.querySelector("a,button,input")) return false;
  const { position, overflowY } = getComputedStyle(list.element);
  const named = / (select|selectbox|combobox) /.test(box.marks + parent.marks);
  const drops = position === "absolute" && /auto|scroll/.test(overflowY) && list.role !== "menu";
  return (named || drops) && !list.element.querySelector("a,button,p,label,input,[role^=menuitem]");
}

/** A form's label belongs to a field, so a button that has one and is styled as a select is that field. */
function isLabelledTrigger(box: Box): boolean {
  if (!SELECT_MARK.test(box.marks) && !(box.parent?.kids[0] === box && SELECT_MARK.test(box.parent.marks)))
    return false;
  const wrapping = box.element.closest("label");
  const isOnlyField = wrapping && !(wrapping.control && wrapping.control !== box.element);
  return !!isOnlyField || labelsOf(box.element).length > 0;
}

/** Whether this is the outermost element of a custom select. */
export function isCustomSelect(box: Box, tree: Tree): boolean {
  const { element, tag, classes } = box;
  if (tag === "input" || tag === "select" || tag === "textarea") return false;
  if (box.role === "combobox") {
    // In the older pattern the role sits on a wrapper around an ordinary text box.
    const field = box.find((inner) => inner.tag === "input" && !isUndrawn(inner));
    return !field || SELECT_MARK.test(box.marks);
  }
  if (tag === "button" || box.role === "button") {
    if (box.attribute("aria-haspopup") === "listbox" || isLabelledTrigger(box)) return true;
  }
  if (isBareSelect(box)) return true;
  if (!classes) return false;
  // It takes any text, and its list only suggests.
  if (/ select auto ?complete /.test(box.marks)) return false;
  if (SELECT_CLASS.test(classes) && tag !== "ul" && tag !== "fieldset") {
    // The floating list of an open one often repeats the class.
    if (box.floats && box.parent?.tag === "body") return false;
    return (
      !box.find((inner) => inner.tag === "input" && /checkbox|radio/.test(inner.attribute("type"))) &&
      !box.find((inner) => inner.tag === "select" && !isUndrawn(inner))
    );
  }
  if (/[-_]control( |$)/.test(classes) && element.querySelector(SELECT_VALUE)) {
    // A form's line may be called a control too, and hold a select of a library's own.
    const wraps = box.find((inner) => SELECT_CLASS.test(inner.classes));
    if (!wraps && element.querySelector("input[role=combobox],input[aria-autocomplete]")) return true;
  }
  if (!SELECT_MARK.test(box.marks)) return false;
  if (box.marks.includes(" selection ") && box.marks.includes(" dropdown ")) return true;
  if (box.end - box.order > 60 && !box.kids.some((kid) => kid.tag === "select")) return false;
  // A wrapper that also holds a label, or a library's own root, is only the line that the select is on.
  const wider = (inner: Box) =>
    inner.tag === "label" || inner.tag === "a" || SELECT_CLASS.test(inner.classes);
  return !!backingSelect(box, tree) && !box.find(wider);
}

/** The text box behind a date that is shown as plain text until it is clicked. Only one of the two is drawn. */
export function swappedInput(box: Box): Element | null {
  if (box.kids.length < 2 || box.kids.length > 7 || !/ date ?(input|picker|field) /.test(box.marks))
    return null;
  const display = box.kids.find((kid) => kid.element.matches("[tabindex]:not(input,:has(input))"));
  const editor = display && box.kids[box.kids.indexOf(display) + 1];
  if (!editor || display.hidden === editor.hidden) return null;
  const selector = "input:is([type=text],:not([type])):not([readonly])";
  return editor.element.matches(selector) ? editor.element : editor.element.querySelector(selector);
}

/** The textarea that an editor replaced; its label names the editor. */
export function backingTextarea(box: Box): Element | undefined {
  for (let at: Box | null = box; at?.parent && box.depth - at.depth < 5; at = at.parent) {
    const hidden = at.parent.kids.find((kid) => kid.tag === "textarea" && kid.hidden);
    if (hidden) return hidden.element;
    if (at.parent.tag === "form") break;
  }
  return undefined;
}

/** An input that only carries the value of the widget beside it into a form. */
export function isFormCopy(box: Box): boolean {
  const isWidget = (other: Box) => /^(checkbox|radio|switch|combobox)$/.test(other.role);
  if (
    box.display === "none" &&
    box.parent?.closest((above) => isWidget(above) && above.attribute("aria-checked"), 2)
  )
    return true;
  if (box.attribute("aria-hidden") !== "true" || !isUndrawn(box)) return false;
  return !!box.parent?.kids.some((kid) => kid !== box && isWidget(kid));
}

/** The role of a toggle that is only drawn, or of a custom element that keeps its role to itself. */
export function drawnRole(box: Box): string {
  const byTag = /-(radio|checkbox|switch|tab)(-button)?$/.exec(box.tag)?.[1];
  if (byTag || box.controls || hasWords(textOf(box)) || box.fold) return box.controls ? "" : (byTag ?? "");
  const { width, height } = box.rect;
  if (height > 48 || NOT_A_TOGGLE.test(box.marks)) return "";
  if (/ (switch|toggle) /.test(box.marks) && width > height * 1.4 && width < height * 3) return "switch";
  return / (checkbox|check box|tickbox) /.test(box.marks) ? "checkbox" : "";
}

/** What is drawn for a hidden checkbox, radio or file input; null if nothing is. */
export function standIn(box: Box, tree: Tree): Box | null {
  const drawn = (other: Box | null | undefined): other is Box =>
    !!other &&
    other.fold === box.parent?.fold &&
    (!!other.fold || other.rect.height > 1 || !!other.kids.length);
  if (!box.hidden && box.rect.width > 4 && box.rect.height > 4 && !box.fold) {
    if (getComputedStyle(box.element).zIndex !== "-1") return box;
  }
  // The handle that is drawn around it.
  if (box.attribute("type") === "range")
    return / (thumb|handle) /.test(box.parent?.marks ?? "") ? box.parent : null;
  const labels = labelsOf(box.element).map((label) => tree.boxes.get(label));
  const label = labels.find((one) => one && (!one.fold || drawn(one)));
  if (label) return label;
  const { parent } = box;
  const next = parent?.kids[parent.kids.indexOf(box) + 1];
  if (box.attribute("type") === "file") {
    return parent && parent.kids.length <= 4 && / (upload|dropzone|drop|file|attach) /.test(parent.marks)
      ? parent
      : null;
  }
  if (parent && TOGGLE_MARK.test(parent.marks) && parent.kids.length <= 4) return parent;
  return drawn(next) && (next.tag === "label" || TOGGLE_MARK.test(next.marks)) ? next : null;
}

/** By its class, or by its shape: a tick box is square. */
export function isDrawnAsSwitch(surface: Box): boolean {
  const { width, height } = surface.rect;
  return (
    // Material UI builds its tick boxes on a "switch base" too.
    / switch (?!base )/.test(surface.marks) ||
    (!textOf(surface) && width > 1.6 * height && width < 2.6 * height && height < 36)
  );
}
