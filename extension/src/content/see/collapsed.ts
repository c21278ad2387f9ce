/** Finds what shows each hidden part of the page, and the controls that it then shows. */

import { HEARS_HOVER } from "../../shared/see";
import { type Box, type Control, controlsIn } from "./box";
import type { ControlFinder } from "./controls";
import { referenced } from "./flat";
import { hearsOf } from "./listeners";
import { isDialog, isField, isHeading } from "./roles";
import { hasWords, textOf } from "./text";
import type { Tree } from "./tree";

const NOT_COLLAPSED = / (modal|dialog|lightbox|template|tooltip|datepicker|calendarbox|clockbox|sr only) /;
const MENU = / (menu|submenu|subnav|dropdown|flyout|popup|popover|children|sub) /;
const PANEL = / (collapse|collapsible|collapsed|accordion|panel|content|body|details|foldable|expandable) /;
const TOGGLE =
  / (toggle|toggler|dropdown|accordion|collapse|collapsed|collapsible|expand|expander|foldable|trigger|more) /;
const ROW_ACTIONS = / (actions?|controls|hover|tools|buttons) /;
const POINTS_AT = "aria-controls aria-owns data-target data-bs-target popovertarget commandfor href".split(
  " ",
);
const SAYS_IT_OPENS =
  "[aria-expanded=false],[aria-haspopup]:not([aria-haspopup=false]),[data-toggle],[data-bs-toggle]";
const MAX_SYMBOLS = 40;
const MAX_UNFOLDED = 400;
const MAX_COLLAPSED = 3000;

const isMenu = (box: Box): boolean =>
  box.role === "menu" || MENU.test(box.marks) || (box.tag === "ul" && box.parent?.tag === "li");

const saysItOpens = ({ box, twin }: Control): boolean =>
  [box, twin].some((one) => one && (one.element.matches(SAYS_IT_OPENS) || TOGGLE.test(one.marks)));

function leadsAway({ box }: Control): boolean {
  return box.tag === "a" && !/^(#|javascript:|$)/.test(box.attribute("href"));
}

export class Unfolder {
  private readonly byTarget = new Map<string, Control>();
  private readonly before = new Map<Box, Box | null>();

  constructor(
    private readonly tree: Tree,
    private readonly finder: ControlFinder,
    private readonly showsOnHover: (element: Element) => boolean,
  ) {}

  /** Adds the collapsed and hover-only controls to `controls`, outer folds first. */
  unfoldAll(controls: Control[], folds: Box[]): void {
    const limit = controls.length + MAX_COLLAPSED;
    if (folds.length) for (const control of controls) this.noteTargets(control);
    const shownBy = new Map<Box, Control | undefined>();
    for (const fold of folds) {
      if (shownBy.size >= MAX_UNFOLDED + controls.length || controls.length > limit) break;
      if (fold.tag === "select" || isDialog(fold) || NOT_COLLAPSED.test(fold.marks)) continue;
      const outer = fold.parent?.fold ? shownBy.get(fold.parent.fold) : undefined;
      const way = this.wayIn(fold);
      if (!way) continue;
      this.tree.unfold(fold);
      const inside = this.finder.search(fold);
      // A palette of symbols would fill the table and tell nothing; it is read once it is open.
      if (inside.controls.filter(({ box }) => textOf(box).length === 1).length > MAX_SYMBOLS)
        inside.controls = [];
      let opener = outer;
      if (way !== "hover") {
        if (!way.box.control && !inside.controls.length) continue;
        opener = way.box.control ?? undefined;
        if (!opener) {
          opener = this.finder.adopt(way.box);
          if (outer) opener.opener = outer;
          controls.push(opener);
        }
        opener.opens = way.by;
      }
      shownBy.set(fold, opener);
      for (const control of inside.controls) {
        if (opener) control.opener = opener;
        this.noteTargets(control);
        controls.push(control);
      }
      for (const inner of inside.folds) folds.push(inner);
    }
  }

  private noteTargets(control: Control): void {
    for (const box of control.twin ? [control.twin, control.box] : [control.box]) {
      for (const name of POINTS_AT) {
        const value = box.element.getAttribute(name);
        if (!value || (name === "href" && value[0] !== "#")) continue;
        for (const id of value.replace("#", "").split(" "))
          if (!this.byTarget.has(id)) this.byTarget.set(id, control);
      }
      const tab = box.element.getAttribute("data-tab");
      if (tab) this.byTarget.set(`tab ${tab}`, control);
    }
  }

  private declaredOpener(fold: Box): Control | null | undefined {
    const { parent, element } = fold;
    if (parent?.tag === "details") {
      const summary = parent.kids.find((kid) => kid.tag === "summary");
      return summary && controlsIn(summary)[0];
    }
    const ids = [fold.id, element.firstElementChild?.getAttribute("id"), `tab ${fold.attribute("data-tab")}`];
    for (const id of ids) {
      const opener = id && this.byTarget.get(id);
      if (opener && !isField(opener)) return opener;
    }
    // Menus made from one template often share an id, so the nearest element with it is the one meant.
    const [label] = referenced(element, "aria-labelledby");
    const named = label && (parent?.kids.find((kid) => kid.id === label.id) ?? this.tree.boxes.get(label));
    const opener = named && controlsIn(named)[0];
    return opener && !isField(opener) ? opener : null;
  }

  /** Without scripts, a menu is opened by a checkbox that its label stands for. */
  private checkboxOf(label: Box, fold: Box): Control | null {
    if (label.tag !== "label") return null;
    const before = label.element.previousElementSibling;
    const namesIt = before && referenced(before, "aria-labelledby").includes(label.element);
    const labelled = namesIt ? before : (label.element as HTMLLabelElement).control;
    const box = labelled?.matches("[type=checkbox]") ? this.tree.boxes.get(labelled) : null;
    return (box?.parent === fold.parent && box?.control) || null;
  }

  /** The drawn sibling before a fold, past other folds. */
  private shownBefore(fold: Box): Box | null {
    if (!this.before.has(fold)) {
      let last: Box | null = null;
      for (const kid of fold.parent?.kids ?? []) {
        if (kid.hidden) this.before.set(kid, last);
        else if (kid.controls || textOf(kid)) last = kid;
      }
    }
    return this.before.get(fold) ?? null;
  }

  private neighbourOpener(fold: Box): Control | null {
    const menu = isMenu(fold);
    const around = fold.parent?.closest((above) => above.control && above.control.kind !== "scroller", 1);
    if (around?.control && menu && !isField(around.control)) return around.control;
    if (fold.role === "group" && fold.parent?.role === "treeitem") return controlsIn(fold.parent)[0] ?? null;
    const before = this.shownBefore(fold);
    if (!before || before.controls > 3) return null;
    const checkbox = this.checkboxOf(before, fold);
    if (checkbox && (menu || saysItOpens(checkbox))) return checkbox;
    const near = controlsIn(before).filter((one) => !isField(one) && one.kind !== "scroller");
    const declared = near.findLast(saysItOpens);
    const titles = isHeading(before) || before.tag === "legend";
    if (declared) {
      // One that names its own target, or that is open already, does not open this.
      const elsewhere = declared.box.element.matches(
        "[aria-controls],[data-target],[data-bs-target],[aria-expanded=true]",
      );
      const fits =
        menu || titles || PANEL.test(fold.marks) || before.element.nextElementSibling === fold.element;
      return !elsewhere && fits ? declared : null;
    }
    const [only] = near;
    if (
      !only ||
      near.length > 1 ||
      leadsAway(only) ||
      only.box.element.matches("form button:not([type=button]),input")
    )
      return null;
    if (textOf(before).length > textOf(only.box).length + 60) return null;
    return menu || titles || PANEL.test(fold.marks) || TOGGLE.test(fold.parent?.marks ?? "") ? only : null;
  }

  /** The box to click or hover over; "hover" for a control that shows once the pointer is on its row. */
  private wayIn(fold: Box): { box: Box; by: "click" | "hover" } | "hover" | null {
    const { element, parent } = fold;
    const declared = this.declaredOpener(fold);
    // A plain link to an id may only jump there, so a title just above the fold comes first.
    const jumps =
      declared?.role === "link" && !saysItOpens(declared) && !declared.box.attribute("aria-controls");
    const opener = (jumps && this.neighbourOpener(fold)) || declared;
    if (opener) return { box: opener.box, by: "click" };
    const mayHoldControls =
      element.firstElementChild || /^(a|button)$/.test(fold.tag) || fold.cursor === "pointer";
    if (!parent || !(mayHoldControls || hearsOf(fold) || PANEL.test(fold.marks))) return null;
    const neighbour = this.neighbourOpener(fold);
    if (neighbour && saysItOpens(neighbour) && !/^(a|button|svg|i|span)$/.test(fold.tag))
      return { box: neighbour.box, by: "click" };
    const scripted = parent.closest((above) => hearsOf(above) & HEARS_HOVER, 2);
    const styled = this.showsOnHover(element);
    if ((styled || scripted) && isMenu(fold) && fold.tag !== "button" && fold.tag !== "a") {
      const before = this.shownBefore(fold);
      const title = neighbour?.box ?? (before && (controlsIn(before)[0]?.box ?? before)) ?? parent;
      if (title.control || hasWords(textOf(title)))
        return { box: title, by: styled || !neighbour ? "hover" : "click" };
    }
    if (styled || (scripted && (ROW_ACTIONS.test(fold.marks) || fold.tag === "button"))) return "hover";
    return neighbour && !/^(a|button|svg|i|span)$/.test(fold.tag)
      ? { box: neighbour.box, by: "click" }
      : null;
  }
}
