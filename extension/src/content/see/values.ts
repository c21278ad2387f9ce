/** What a control holds and how it is set. Strings here are raw. */

import type { Box, Control } from "./box";
import { tagBoxOf, tagsIn } from "./chips";
import { referenced } from "./flat";
import { iconWords } from "./icons";
import { hasStateClass, TOGGLE_ROLES } from "./roles";
import { segmentedValue } from "./segments";
import { hasWords, oneLine, textOf, textWithout } from "./text";

export interface RawOption {
  label: string;
  selected: boolean;
}

const ACTIVE_CLASS = /^(?!not?[-_])([\w-]*[-_])?(active|selected|current)$|^current[-_]/i;
const CHECKED_CLASS = /^(?!not?[-_])([\w-]*[-_])?checked$/i;
const ON_CLASS = /^(?!not?[-_])([\w-]*[-_])?(on|active|enabled|selected)$/i;
const TICKED_ICON = /^(checkbox marked|check box|radiobox marked)$/;
const OPEN_CLASS = /^(is-|[\w-]*dropdown-)?(open|opened|show|expanded)$/;
const NOT_THE_VALUE = /remove|clear|delete|arrow|indicator|a11y|close/i;
const PLACEHOLDER_CLASS = /placeholder|^(\w+-)?default$/i;
const CHIPS = / (tag|chip|badge|selection item|multi value) /;
const OPTION_LIST = / (menu|dropdown|drop|results|options|list dropdown|content wrapper) /;

/** An ARIA state of the control or of the wrapper merged into it. */
export function ariaState({ box, twin }: Control, name: string): boolean | null {
  const state = box.attribute(name) || twin?.attribute(name);
  return state ? state !== "false" && state !== "mixed" : null;
}

/** A switch whose click is cancelled and handled by script keeps only its ARIA state true. */
export const isOn = (input: HTMLInputElement): boolean =>
  input.role === "switch" && input.ariaChecked ? input.ariaChecked === "true" : input.checked;

export function checkedOf(control: Control): boolean | null {
  const { element } = control.box;
  if (element instanceof HTMLInputElement && /^(checkbox|radio)$/.test(element.type)) {
    return control.role === "button" ? null : isOn(element);
  }
  const declared = ariaState(control, "aria-checked") ?? ariaState(control, "aria-pressed");
  // Some trees say so of every node, also where none has a box to tick.
  if (declared === false && control.role === "treeitem" && !control.box.fields) return null;
  if (declared !== null) return declared;
  const drawn =
    TOGGLE_ROLES.has(control.role) ||
    (control.kind === "weak" && / (checkbox|switch) /.test(control.box.marks));
  if (!drawn) return null;
  const { box } = control;
  const own =
    box.element.hasAttribute("checked") || hasStateClass(box, CHECKED_CLASS) || hasStateClass(box, ON_CLASS);
  return (
    own || !!box.findOwn((inner) => hasStateClass(inner, CHECKED_CLASS)) || TICKED_ICON.test(iconWords(box))
  );
}

export function selectedOf(control: Control): boolean | null {
  const declared = ariaState(control, "aria-selected") ?? ariaState(control, "aria-current");
  if (declared) return true;
  const { box, role } = control;
  const wrapper =
    box.parent && (box.parent.tag === "li" || box.parent.kids.length === 1) && box.parent.kids[0] === box
      ? box.parent
      : null;
  if (role === "tab" && box.element.matches("[active],[selected]")) return true;
  const styled = declared === null && [box, wrapper].some((one) => one && hasStateClass(one, ACTIVE_CLASS));
  return styled || (role === "tab" || role === "option" ? false : null);
}

export function expandedOf(control: Control): boolean | null {
  const { box, twin } = control;
  const summary = box.tag === "summary" ? box : twin?.tag === "summary" ? twin : null;
  if (summary) return !!summary.parent?.element.hasAttribute("open");
  const declared = ariaState(control, "aria-expanded");
  if (declared !== null && !(declared && control.opens && control.role !== "tab")) return declared;
  if (control.role === "tab") return null;
  if (control.opens) return false;
  const popover = (box.element as HTMLButtonElement).popoverTargetElement;
  if (popover && box.attribute("popovertargetaction") !== "hide") return popover.matches(":popover-open");
  const opens =
    ariaState(control, "aria-haspopup") ||
    box.marks.includes(" dropdown trigger ") ||
    /dropdown|collapse/.test(box.attribute("data-toggle") + box.attribute("data-bs-toggle"));
  if (!opens && control.kind !== "select") return null;
  return [box, box.parent].some((one) => one && hasStateClass(one, OPEN_CLASS));
}

export function nativeSelectOf({ box, backing }: Control): HTMLSelectElement | null {
  const select = backing ?? box.element;
  return select instanceof HTMLSelectElement ? select : null;
}

function drawnOptions({ box, kind }: Control): Element[] {
  const owners = [box.element, ...box.element.querySelectorAll("[aria-controls],[aria-owns]")];
  const lists = owners.flatMap((owner) => [
    ...referenced(owner, "aria-controls"),
    ...referenced(owner, "aria-owns"),
  ]);
  if (kind === "select") lists.push(box.element);
  const dropped =
    kind === "select" && !lists[1] && !box.element.querySelector("input") && box.element.nextElementSibling;
  if (dropped && /option|list|menu|items/i.test(dropped.className) && !dropped.querySelector("input"))
    lists.push(dropped);
  for (const selector of [
    "[role=option]",
    '.menu .item,[class*="-option"],.option,[role=menuitem]',
    "li:not([class*=choice],[class*=search])",
  ]) {
    const options = lists.flatMap((list) => [...list.querySelectorAll(selector)]);
    if (options.length) return [...new Set(options)];
  }
  return [];
}

export function optionsOf(control: Control): RawOption[] {
  const select = nativeSelectOf(control);
  const list = (control.box.element as HTMLInputElement).list ?? select;
  const native = [...(list?.options ?? [])]
    .filter((option) => option.selected || !(option.hidden || option.matches(":disabled")))
    .map((option) => ({
      label: oneLine(option.label || (select ? "" : option.value)),
      selected: !!select && option.selected,
    }));
  const drawn =
    control.kind === "native" && list
      ? []
      : drawnOptions(control)
          .filter((option) => !option.matches("[aria-disabled=true],.disabled"))
          .map((option) => {
            const label = oneLine(option.textContent ?? "");
            // The keyboard's highlight is marked like a choice, but only a choice is shown.
            const marked = option.matches("[aria-selected=true],.active,.is-selected");
            const shown = marked && (control.kind !== "select" || drawnValue(control.box).includes(label));
            return { label, selected: shown || option.matches(".checked,[aria-checked=true]") };
          });
  // Some libraries keep only the chosen options in the native select.
  const more = native.every((option) => option.selected || !option.label)
    ? drawn
        .filter((one) => !native.some(({ label }) => label === one.label))
        .map((one) => ({ ...one, selected: one.selected && !select }))
    : [];
  return [...native, ...more].filter((option) => option.label);
}

/** One element may show the prompt and then the choice, and be transparent for the first. */
const isPlaceholder = (box: Box): boolean =>
  box.element.getAttribute("data-placeholder") === "" ||
  (hasStateClass(box, PLACEHOLDER_CLASS) &&
    (!/ selected /.test(box.marks) || / transparent /.test(box.marks)));

export const isMultiSelect = (box: Box): boolean =>
  /multi(ple)? /.test(box.marks) ||
  !!box.element.querySelector("[class*=ultiValue],[class*=ulti-value],[class*=-tag][class*=closable]");

/** Material's fields have their label inside them. A list's options may be labels too, of tick boxes. */
export const isOwnLabel = (inner: Box): boolean =>
  / label (floating|resting) | field label /.test(inner.marks) ||
  (inner.tag === "label" && inner.floats && !inner.element.querySelector("input"));

/** What a closed custom select shows, less its placeholder and its icons. */
function drawnValue(box: Box): string {
  if (box.element.getAttribute("data-placeholder") === "") return "";
  const skip = (inner: Box) =>
    (inner.role === "listbox" && inner.floats) ||
    hasStateClass(inner, NOT_THE_VALUE) ||
    isPlaceholder(inner) ||
    isOwnLabel(inner) ||
    inner.tag === "legend" ||
    (inner.floats && OPTION_LIST.test(inner.marks));
  const chipsIn = (outer: Box): string[] =>
    outer.shownKids.flatMap((kid) => {
      const inner = skip(kid) ? [] : chipsIn(kid);
      return inner.length || skip(kid) || !CHIPS.test(kid.marks) ? inner : textWithout(kid, skip) || [];
    });
  const chips = chipsIn(box).filter(hasWords);
  const text = (chips.length > 1 ? chips.join(", ") : textWithout(box, skip)).replace(/ ?[×▾▼]/g, "");
  return hasWords(text)
    ? oneLine(text)
    : (box.element.querySelector<HTMLInputElement>("input[readonly], input[type=text]:not(:focus)")?.value ??
        "");
}

/** A filter menu shows its own name, such as "Author", where a select shows the chosen option. */
export function menuTitle(control: Control): string {
  const shown =
    control.backing || control.box.element.querySelector("input[type=hidden]") ? "" : drawnValue(control.box);
  const options = shown ? optionsOf(control) : [];
  return options.length && !options.some(({ label }) => shown.includes(label)) ? shown : "";
}

export function drawnPlaceholder(box: Box): string {
  const drawn =
    box.element.getAttribute("data-placeholder") === ""
      ? box
      : box.find((inner) => isPlaceholder(inner) && textOf(inner));
  return drawn
    ? textOf(drawn)
    : (box.element.querySelector("input[placeholder]")?.getAttribute("placeholder") ?? "");
}

function editorText({ box, kind }: Control): string {
  const lines =
    kind === "code"
      ? [...box.element.querySelectorAll(".CodeMirror-line,.cm-line,.view-line,.ace_line")]
      : [];
  // Monaco keeps its lines in any order and positions each.
  const top = (line: Element) => Number.parseFloat((line as HTMLElement).style.top) || 0;
  const drawn = lines
    .sort((a, b) => top(a) - top(b))
    .map((line) => (line.querySelector("[class*=placeholder]") ? "" : line.textContent));
  const text =
    kind === "code" ? drawn.join("\n") : (box.element as HTMLElement).innerText.replace(/\n{2,}/g, "\n");
  return text
    .replaceAll("\u00a0", " ")
    .replace(/[\u200b\ufeff]/g, "")
    .trimEnd();
}

function sliderValue(box: Box): string {
  const declared = box.attribute("aria-valuenow") || box.attribute("aria-valuetext") || textOf(box);
  // A slider that declares nothing shows its value beside its track.
  const line = box.parent?.parent;
  const shown = line?.fields === 1 ? textOf(line).match(/-?\d+(?:[.,]\d+)?/g) : null;
  return declared || (shown?.length === 1 ? shown[0] : "");
}

/** Never call this for a secret field. */
export function heldValue(control: Control, options: RawOption[]): string | null {
  const { box, kind, role } = control;
  const { element } = box;
  if (kind === "segments") return segmentedValue(element);
  const tagBox = kind !== "select" && /^(textbox|combobox)$/.test(role) ? tagBoxOf(box) : null;
  if (tagBox)
    return [...tagsIn(tagBox), (element as HTMLInputElement).value ?? textOf(box)]
      .filter(hasWords)
      .join(", ");
  if (kind === "rich" || kind === "code") return editorText(control);
  if (kind === "select" || nativeSelectOf(control)) {
    const chosen = options
      .filter((option) => option.selected)
      .map((option) => option.label)
      .join(", ");
    return nativeSelectOf(control) || menuTitle(control) ? chosen : drawnValue(box);
  }
  if (element instanceof HTMLInputElement && element.type === "file")
    return [...(element.files ?? [])].map((file) => file.name).join(", ");
  if (TOGGLE_ROLES.has(role) || role === "button") return null;
  if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) return element.value;
  if (control.backing instanceof HTMLInputElement) return control.backing.value;
  if (role === "slider" || role === "spinbutton") return sliderValue(box);
  return role === "textbox" || role === "searchbox" ? textOf(box) : null;
}
