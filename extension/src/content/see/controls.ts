/** Finds the controls in a subtree: strong ones by their markup, weak ones by their behaviour, each once. */

import {
  HEARS_CLICK,
  HEARS_DOUBLE_CLICK,
  HEARS_DRAG,
  HEARS_DROP,
  HEARS_HOVER,
  HEARS_PRESS,
  HEARS_RIGHT_CLICK,
} from "../../shared/see";
import { type Box, type Control, controlsIn } from "./box";
import { referenced } from "./flat";
import { tooltipOf } from "./icons";
import { editsInPlace } from "./in-place";
import { hearsOf } from "./listeners";
import { isDisabled, isField, nativeRole, TOGGLE_ROLES, widgetRole } from "./roles";
import { hasWords, textOf, textWithout } from "./text";
import type { Tree } from "./tree";
import {
  backingSelect,
  backingTextarea,
  drawnRole,
  isCodeEditor,
  isCustomSelect,
  isFormCopy,
  isRichEditor,
  isSegmented,
  isUndrawn,
  standIn,
  swappedInput,
  TOGGLE_MARK,
} from "./widgets";

const PRESSES = HEARS_CLICK | HEARS_DOUBLE_CLICK | HEARS_PRESS;
const NEVER_WEAK = new Set(
  "html body form main nav table tbody thead fieldset dialog iframe frame br".split(" "),
);
const CONTAINER_ROLES =
  /^(dialog|alertdialog|tabpanel|tablist|menubar|listbox|tree|grid|toolbar|radiogroup|main)$/;
const SCRIPTED =
  "[onclick],[data-toggle],[data-bs-toggle],[ng-click],[data-action*=click],[jsaction*=click],[hx-get],[hx-post]," +
  "[aria-haspopup]:not([aria-haspopup=false]),[aria-expanded],[aria-sort],[aria-pressed]";
const GRAB_CURSOR = /^(move|grab|all-scroll)$/;
const BACKDROP = / (backdrop|overlay|mask|dimmer|shade|scrim) /;
const DROP_ZONE = /droppable|drop-?zone|ui-sortable( |$)/i;

/** What lies above a box decides what it may be. */
interface Above {
  /** The nearest control by markup, or a label: a click inside belongs to it. */
  strong: Box | null;
  disabled: boolean;
}

export interface Found {
  controls: Control[];
  /** Hidden subtrees, which may hold collapsed controls. */
  folds: Box[];
}

function sameText(outer: Box, inner: Box): boolean {
  const own = textWithout(outer, (box) => box === inner || box.role === "group");
  return !hasWords(own);
}

/** The items of a list whose container has the listener or the pointer cursor. */
function itemsOf(box: Box, inPane = box.scrolls): Box[] {
  const kids = box.shownKids;
  const [first] = kids;
  if (!first) return [];
  if (kids.length === 1 && (inPane || /^(ul|ol|table|tbody)$/.test(first.tag))) return itemsOf(first, inPane);
  if (kids.length < 2 || box.parts.some((part) => typeof part === "string" && part.trim())) return [];
  const firstClass = (kid: Box) => kid.classes.trim().split(" ")[0];
  const listed = first.tag === "li" || first.tag === "tr" || (inPane && kids.length > 3);
  if (!listed && (!firstClass(first) || box.tag === "tr" || box.tag === "li")) return [];
  const alike = kids.every(
    (kid) => kid.tag === first.tag && (listed || firstClass(kid) === firstClass(first)),
  );
  return alike && kids.every((kid) => textOf(kid)) ? kids : [];
}

/** An icon in a row's toolbar. It inherits the row's cursor, and the row listens for it. */
function isTool(box: Box): boolean {
  if (box.cursor !== "pointer" || box.controls || box.kids.length > 1 || !box.parent) return false;
  const inToolbar = box.parent.role === "toolbar" || / (actions|tools|toolbar) /.test(box.parent.marks);
  return inToolbar && !textOf(box) && !!(tooltipOf(box) || box.attribute("aria-label"));
}

/** A part of another control that listens only for the press: a label, a field's icon, a column's edge. */
function isTrimming(box: Box, hears: number): boolean {
  if (box.tag === "label") return (hears & PRESSES) === HEARS_PRESS && box.cursor !== "pointer";
  if (textOf(box)) return false;
  if (/ (separator|resizer?) /.test(box.marks))
    return !!box.closest((above) => above.role === "columnheader", 3);
  return hears === HEARS_PRESS && !!box.parent?.kids.some((kid) => kid.tag === "input");
}

/** One of several wide rows that listen for the pointer's arrival, as those do that only then draw buttons. */
function isHoverRow(box: Box): boolean {
  if (box.kids.length < 2 || box.fold || box.rect.width < 200) return false;
  return !!box.parent?.kids.some((kid) => kid !== box && kid.tag === box.tag && hearsOf(kid) & HEARS_HOVER);
}

export class ControlFinder {
  private found: Found = { controls: [], folds: [] };
  /** What listens for a right click or a hover, innermost first. */
  private watchful: Box[] = [];

  constructor(private readonly tree: Tree) {}

  /** Looks at a box and all that shows with it, whether or not the box itself is drawn. */
  search(box: Box): Found {
    this.found = { controls: [], folds: [] };
    this.watchful = [];
    this.visit(box, { strong: null, disabled: false });
    for (const each of this.watchful) this.passive(each);
    for (const control of this.found.controls)
      if (control.kind !== "weak" && isField(control)) this.absorbParts(control);
    return { ...this.found, controls: this.found.controls.filter((one) => one.box.control === one) };
  }

  /** Makes a control of a plain element, such as the title of a hover menu. */
  adopt(box: Box): Control {
    return box.control ?? this.add(box, "clickable", "weak");
  }

  /** Comes last and counts for no ancestor, so that it changes nothing about the other controls. */
  private passive(box: Box): void {
    const hears = hearsOf(box) & (HEARS_RIGHT_CLICK | HEARS_HOVER);
    const text = textOf(box);
    if (!text || text.length > 300 || (NEVER_WEAK.has(box.tag) && box.tag !== "tr")) return;
    const named = (one: Control) => one.kind !== "scroller" && textOf(one.box) === text;
    const owner =
      box.closest((above) => above.control && above.control.kind !== "scroller", 3)?.control ??
      (box.controls ? controlsIn(box).find(named) : undefined);
    if (owner) owner.hears |= hears & HEARS_RIGHT_CLICK;
    if (owner || box.control || box.controls > 12 || CONTAINER_ROLES.test(box.role)) return;
    if (!(hears & HEARS_RIGHT_CLICK) && !isHoverRow(box)) return;
    if (box.rect.width * box.rect.height > (innerWidth * innerHeight) / 3) return;
    box.control = { box, surface: box, role: "clickable", kind: "weak", hears, passive: true };
    this.found.controls.push(box.control);
  }

  /** A field's label, and what is drawn for a hidden one, often take clicks, but are no second control. */
  private absorbParts({ box, surface, role }: Control): void {
    const labels = referenced(box.element, "aria-labelledby").map((label) => this.tree.boxes.get(label));
    const parts = labels.flatMap((label) => (label?.control && !label.holds(box) ? [label.control] : []));
    if (surface !== box) {
      const { parent } = role === "slider" ? surface : box;
      const whole =
        parent?.kids.filter((kid) => kid.tag === "input").length === 1 &&
        parent.kids.length <= 4 &&
        TOGGLE_MARK.test(parent.marks);
      parts.push(
        ...controlsIn(surface),
        ...(whole ? controlsIn(parent).filter((one) => !textOf(one.box)) : []),
      );
    }
    for (const part of parts) if (part.kind === "weak" && part.box.control) this.remove(part);
  }

  private add(box: Box, role: string, kind: Control["kind"], surface = box): Control {
    const control: Control = { box, surface, role, kind, hears: hearsOf(box) };
    box.control = control;
    this.found.controls.push(control);
    this.count(box, 1, isField(control) ? 1 : 0);
    return control;
  }

  private remove(control: Control): void {
    control.box.control = null;
    this.count(control.box, -1, isField(control) ? -1 : 0);
  }

  private count(box: Box, controls: number, fields: number): void {
    for (let at: Box | null = box; at; at = at.hidden && at.tag !== "input" ? null : at.parent) {
      at.controls += controls;
      at.fields += fields;
    }
  }

  private visit(box: Box, above: Above): void {
    const marked = !!box.classes || !!box.role || box.element.hasAttributes();
    const native = nativeRole(box);
    const aria = marked ? widgetRole(box) : "";
    if (box.tag === "input" || box.tag === "select" || box.tag === "textarea") {
      if (native && !above.disabled) this.field(box, aria || native);
      return;
    }
    if ((marked || box.tag === "body") && this.widget(box, above)) return;
    const role = aria || native;
    const disabled = above.disabled || (!!role && isDisabled(box));
    const claims = !!role || (box.tag === "label" && !!(box.element as HTMLLabelElement).control);
    const below = claims ? { strong: box, disabled: disabled && box.role !== "treeitem" } : above;
    for (const kid of box.kids) {
      if (!kid.hidden || kid.tag === "input") this.visit(kid, below);
      else this.found.folds.push(kid);
    }
    if (disabled) return;
    if (role) this.strong(box, role, native ? "native" : "aria");
    else if (!claims) this.weak(box, above, marked);
    if (box.scrolls && !box.fold && !box.control) this.scroller(box);
    if (hearsOf(box) & (HEARS_RIGHT_CLICK | HEARS_HOVER)) this.watchful.push(box);
  }

  private field(box: Box, role: string): void {
    const { type } = box.element as HTMLInputElement;
    const styled = type === "checkbox" || type === "radio" || type === "file" || type === "range";
    const surface = !isUndrawn(box) ? box : styled ? standIn(box, this.tree) : null;
    // A transparent select or text box laid over a drawn one still takes the click.
    const overlaid = !surface && !box.hidden && box.rect.width > 8 && box.rect.height > 8;
    if ((!surface && !overlaid) || isFormCopy(box)) return;
    if (!isDisabled(box)) this.add(box, role, "native", surface ?? box);
    else if (box.tag === "textarea") this.scroller(box);
  }

  private widget(box: Box, above: Above): boolean {
    if (isSegmented(box)) {
      if (!above.disabled && !isDisabled(box)) this.add(box, "textbox", "segments");
      return true;
    }
    const kind = isCodeEditor(box)
      ? "code"
      : isRichEditor(box)
        ? "rich"
        : isCustomSelect(box, this.tree) && "select";
    const swapped = !kind && !above.disabled && box.classes ? swappedInput(box) : null;
    if (swapped && !isDisabled(box)) this.add(box, "textbox", "aria").backing = swapped;
    if (!kind) return !!swapped;
    const backing = kind === "select" ? backingSelect(box, this.tree) : backingTextarea(box);
    if (above.disabled || isDisabled(box) || backing?.matches(":disabled") || !this.hasArea(box)) return true;
    const control = this.add(box, kind === "select" ? "combobox" : "textbox", kind);
    if (backing) control.backing = backing;
    return true;
  }

  private hasArea(box: Box): boolean {
    if (box.fold || (box.rect.width > 1 && box.rect.height > 1)) return true;
    return (
      box.kids.some((kid) => !kid.hidden && this.hasArea(kid)) ||
      (box.display === "contents" && !!textOf(box))
    );
  }

  /** A wrapper and its only child are one control: the child takes the click, the wrapper lends its role. */
  private strong(box: Box, role: string, kind: Control["kind"]): void {
    const group =
      box.role === "treeitem" ? box.kids.find((kid) => kid.role === "group" || kid.tag === "ul") : null;
    const inner = box.controls ? controlsIn(box).filter((one) => !group?.holds(one.box)) : [];
    const same = inner.filter((one) => sameText(box, one.surface) && (inner.length === 1 || textOf(one.box)));
    const [only] = same;
    if (
      only &&
      same.length === 1 &&
      only.kind !== "scroller" &&
      !(isField(only) && !TOGGLE_ROLES.has(role) && box.tag === "a")
    ) {
      if (kind === "native" && only.kind !== "native") {
        this.remove(only);
      } else {
        only.twin = box;
        if (!isField(only) || TOGGLE_ROLES.has(role)) only.role = kind === "aria" ? role : only.role;
        return;
      }
    }
    if (inner.length === 1 && inner[0] && TOGGLE_ROLES.has(role) && isField(inner[0])) this.remove(inner[0]);
    if (!textOf(box) && !this.hasArea(box)) return;
    // The middle of an open tree node is one of its children.
    const label = group && box.shownKids.find((kid) => kid !== group && !kid.control && textOf(kid));
    if (label) this.add(label, role, kind).twin = box;
    else this.add(box, role, kind);
  }

  private weak(box: Box, above: Above, marked: boolean): void {
    let hears = hearsOf(box);
    const ownCursor = box.cursor !== box.parent?.cursor;
    if (!above.strong && editsInPlace(box, hears) && this.hasArea(box)) {
      this.add(box, "clickable", "weak").inPlace = true;
      return;
    }
    if ((!hears && !ownCursor && !marked) || (hears && isTrimming(box, hears))) return;
    if (NEVER_WEAK.has(box.tag) && !(hears & HEARS_CLICK && box.tag.startsWith("t"))) return;
    if (marked && box.element.matches(SCRIPTED)) hears |= HEARS_CLICK;
    if ((ownCursor && GRAB_CURSOR.test(box.cursor)) || (marked && box.attribute("draggable") === "true")) {
      hears |= HEARS_DRAG;
    }
    if (/ui-draggable( |$)|ui-sortable-handle/.test(box.classes)) hears |= HEARS_DRAG;
    const pointer = ownCursor && box.cursor === "pointer" && box.tag !== "label";
    const focusable = marked && !box.controls && !box.scrolls && box.attribute("tabindex") === "0";
    const sortable = box.tag === "th" && / (sort|sorting|sortable) /.test(box.marks);
    const hoverMenu =
      hears & HEARS_HOVER && !box.controls && / (dropdown|menu) (trigger|toggle) /.test(box.marks);
    if (
      hears & (PRESSES | HEARS_DRAG) ||
      pointer ||
      focusable ||
      sortable ||
      hoverMenu ||
      (marked && isTool(box))
    ) {
      if (!above.strong || this.standsApart(box, above.strong, hears)) this.offer(box, hears, pointer);
    }
    const drops = hears & HEARS_DROP || DROP_ZONE.test(box.classes);
    if (
      drops &&
      !box.control &&
      !box.fields &&
      !box.element.querySelector("iframe") &&
      !box.fold &&
      this.hasArea(box)
    )
      this.add(box, "region", "drop");
  }

  /** The cross on a tab or chip, or the arrow of a tree node is a control of its own. */
  private standsApart(box: Box, strong: Box, hears: number): boolean {
    if (strong.role === "treeitem" && /toggle|expand|arrow|caret|twist/.test(box.marks)) return false;
    const chip = strong.role === "button" && / (delete|remove|close) /.test(box.marks);
    return (
      !!(hears & HEARS_CLICK) &&
      (chip || /^(tab|treeitem|option)$/.test(strong.role)) &&
      !hasWords(textOf(box))
    );
  }

  private offer(box: Box, hears: number, pointer: boolean): void {
    if (isDisabled(box) || !this.hasArea(box) || BACKDROP.test(box.marks)) return;
    // It only draws the press, for the control that it lies over.
    if (box.marks.includes(" ripple ") && !box.kids.length && !textOf(box)) return;
    const items = hears & HEARS_CLICK || pointer ? itemsOf(box) : [];
    if (items.length && (!box.controls || box.cursor === "pointer") && !box.element.matches(SCRIPTED)) {
      for (const item of items)
        if (!item.control) this.offer(item, hears & PRESSES, box.cursor === "pointer");
      return;
    }
    if (NEVER_WEAK.has(box.tag) || CONTAINER_ROLES.test(box.role)) return;
    const text = textOf(box);
    const { width, height } = box.rect;
    const large = width * height > (innerWidth * innerHeight) / 3 && box.tag !== "canvas";
    if (large || text.length > (box.cursor === "pointer" ? 700 : 300)) return;
    if (box.controls && !this.outweighs(box, hears)) return;
    const sortable = box.tag === "th" || box.role === "columnheader";
    const opens = box.element.matches("[aria-haspopup],[aria-expanded],[aria-pressed]");
    for (const caret of opens ? controlsIn(box) : [])
      if (caret.kind === "weak" && !textOf(caret.box)) this.remove(caret);
    this.add(
      box,
      sortable ? "columnheader" : opens ? "button" : drawnRole(box) || "clickable",
      "weak",
    ).hears |= hears;
  }

  /** Whether a weak target that holds controls is one itself, as a message row with a star in it is. */
  private outweighs(box: Box, hears: number): boolean {
    if (box.controls > 12) return false;
    const inner = controlsIn(box);
    const [only] = inner;
    if (
      only &&
      inner.length === 1 &&
      (sameText(box, only.surface) || (isField(only) && box.tag !== "tr" && box.tag !== "li"))
    ) {
      if (only.role !== "button") only.hears |= hears & (HEARS_DRAG | HEARS_DOUBLE_CLICK);
      if (only.kind === "weak" || box.element.matches("[aria-expanded],[aria-sort]")) only.twin ??= box;
      return false;
    }
    const says = hasWords(textWithout(box, (kid) => kid.control));
    if (hears & HEARS_DRAG && hasWords(textOf(box)) && !box.fields) return true;
    if (hears & HEARS_DOUBLE_CLICK && says && !box.fields) return true;
    if (inner.some((one) => isField(one) && !TOGGLE_ROLES.has(one.role))) return false;
    if (!says) return false;
    if (box.cursor === "pointer" || box.element.matches(SCRIPTED)) return true;
    const alike = (other: Box) =>
      other !== box &&
      other.tag === box.tag &&
      (other.controls > (other.control ? 1 : 0) || (!!box.classes && other.classes === box.classes)) &&
      hearsOf(other) & HEARS_CLICK;
    return (
      !!(hears & HEARS_CLICK) && (box.tag === "tr" || box.tag === "li" || !!box.parent?.kids.some(alike))
    );
  }

  private scroller(box: Box): void {
    const { scrollHeight, clientHeight } = box.element;
    if (clientHeight < 30 || scrollHeight <= clientHeight + 8) return;
    // It counts as no control for its ancestors: a pane is not something they wrap.
    box.control = { box, surface: box, role: "scroller", kind: "scroller", hears: 0 };
    this.found.controls.push(box.control);
  }
}
