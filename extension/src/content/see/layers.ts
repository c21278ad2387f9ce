/** What lies over what: the modal dialog, if any, and the controls that something covers. */

import type { Element as Entry } from "../../shared/protocol.gen";
import { type Box, type Control, perBox, remembered } from "./box";
import { ariaName } from "./names";
import { isDialog, isField, isHeading } from "./roles";
import { textOf } from "./text";
import type { Tree } from "./tree";
import { elementAt, hitPoint, type Point, probePoints } from "./visibility";

const DIALOG_MARK = / (modal|dialog|lightbox|popconfirm) /;
const BACKDROP_MARK = / (backdrop|overlay|mask|dimmer|shade|scrim|modal) /;
const TOUR_MARK = / (tour|reactour|driver popover|joyride|shepherd|introjs|walkthrough) /;
const TOAST_MARK = / (toast|toastify|snackbar|notification|message) /;
const SAMPLED = 12;
/** Read once per survey: each read of `innerWidth` makes the browser check its layout. */
const viewport = { width: 0, height: 0 };

const within = ({ x, y }: Point, { left, right, top, bottom }: DOMRect): boolean =>
  x >= left && x <= right && y >= top && y <= bottom;
const centreOf = ({ left, top, width, height }: DOMRect): Point => ({
  x: left + width / 2,
  y: top + height / 2,
});
const shareOfViewport = ({ left, right, top, bottom }: DOMRect): number =>
  (Math.max(0, Math.min(right, viewport.width) - Math.max(left, 0)) *
    Math.max(0, Math.min(bottom, viewport.height) - Math.max(top, 0))) /
  (viewport.width * viewport.height || 1);

/** Saves measuring each control of a large part that is wholly off screen. */
const mayBeOnScreen: (box: Box) => boolean = perBox((box) => {
  if (!box.parent || box.floats) return true;
  if (!mayBeOnScreen(box.parent)) return false;
  const { top, bottom } =
    box.controls > 2 && box.depth > 2 && box.parent.kids.length > 3 ? box.rect : { top: 0, bottom: 0 };
  return top === bottom || (top < viewport.height && bottom > 0);
});

/** In the viewport, and not scrolled out of a pane. */
export function isOnScreen(box: Box): boolean {
  if (box.fold || !mayBeOnScreen(box) || !shareOfViewport(box.rect)) return false;
  const centre = centreOf(box.rect);
  return (
    !box.parent?.closest((above) => above.scrolls && !within(centre, above.rect)) ||
    !!box.closest((above) => above.position === "fixed")
  );
}

/** A toast goes by itself, and is no reason to leave what lies under it alone. */
function isInToast(hit: Box): boolean {
  const announces = (box: Box) =>
    /^(status|alert)$/.test(box.role) ||
    TOAST_MARK.test(box.marks) ||
    /polite/.test(box.attribute("aria-live"));
  const stack = hit.closest((above) => above.position === "fixed");
  if (!stack || hit.closest(isDialog) || stack.fields || shareOfViewport(stack.rect) > 0.15) return false;
  return !!hit.closest((above) => above.depth >= stack.depth - 1 && announces(above));
}

export class Layers {
  /** The box that takes all input while it is open. */
  readonly modal: Box | null = null;
  private readonly floating: Box[];
  /** With a backdrop, all that is drawn above it: the dialog and any menu that it opened. */
  private front: Box[] = [];

  constructor(
    private readonly tree: Tree,
    shown: Box[],
    controls: Control[],
  ) {
    Object.assign(viewport, { width: innerWidth, height: innerHeight });
    this.floating = shown.filter(
      (box) => (box.floats || box.position === "sticky") && shareOfViewport(box.rect) > 0,
    );
    const dialogs = shown.filter(isDialog);
    const native = dialogs.filter((box) => box.element.matches(":modal"));
    // Only the topmost of several can be hit.
    this.modal =
      native.find((box) => hitPoint(box.element)) ?? native.at(-1) ?? this.overBackdrop(controls, dialogs);
    if (!this.modal && document.body && getComputedStyle(document.body).pointerEvents === "none") {
      // With the pointer switched off for the whole page, the front is all that still takes it.
      const takesPointer = (box: Box) =>
        (box.floats || isDialog(box)) && box.controls && hitPoint(box.element);
      this.front = shown.filter(takesPointer);
      this.modal = this.front.find(isDialog) ?? this.front[0] ?? null;
    }
    if (this.modal && !this.front.length) this.front = [this.modal];
    if (!this.modal) {
      this.modal =
        dialogs.findLast(
          (box) =>
            box.attribute("aria-modal") === "true" &&
            hitPoint(box.element) &&
            shareOfViewport(box.rect) > 0.02,
        ) ?? this.withDrawnBackdrop(controls);
      if (this.modal)
        this.front = [this.modal, ...this.floating.filter((box) => box.order > (this.modal?.end ?? 0))];
    }
  }

  private overBackdrop(controls: Control[], dialogs: Box[]): Box | null {
    // A tour's backdrop is a shape with a hole in it, which may be in the middle.
    const isShape = (box: Box) =>
      [0.05, 0.95].some((share) => {
        const hit = elementAt({ x: viewport.width * share, y: viewport.height * share });
        return hit instanceof SVGGeometryElement && box.element.contains(hit) && !box.controls;
      });
    const hits = (box: Box) =>
      document
        .elementsFromPoint(viewport.width / 2, viewport.height / 2)
        .includes((box.element.getRootNode() as ShadowRoot).host ?? box.element) || isShape(box);
    const covers = this.floating.filter((box) => shareOfViewport(box.rect) > 0.9 && hits(box));
    for (const cover of covers.toReversed()) {
      const outside = controls.filter(
        ({ surface }) => !cover.holds(surface) && !surface.holds(cover) && !surface.fold,
      );
      const sample = outside.filter(({ surface }) => isOnScreen(surface)).slice(0, SAMPLED);
      const buried = sample.some(({ surface }) => {
        const hit = this.boxAt(centreOf(surface.rect));
        return hit && !hitPoint(surface.element) && (cover.holds(hit) || BACKDROP_MARK.test(cover.marks));
      });
      if (!buried && (sample.length || !BACKDROP_MARK.test(cover.marks) || cover.position !== "fixed"))
        continue;
      // A dialog need not float itself, and a toast may lie above it.
      const above = [...new Set([...this.floating, ...dialogs])].filter(
        (box) => !box.holds(cover) && !cover.holds(box) && box.controls && hitPoint(box.element),
      );
      const onTop = hitPoint(cover.element) && cover.controls ? [cover] : [];
      const front = [...onTop, ...above];
      const dialog =
        front.find((box) => isDialog(box) || box.find(isDialog)) ??
        front.find((box) => DIALOG_MARK.test(box.marks)) ??
        front[0];
      if (!dialog) continue;
      this.front = front;
      return isDialog(dialog)
        ? dialog
        : (dialog.kids
            .toReversed()
            .map((kid) => (kid.hidden ? null : isDialog(kid) ? kid : kid.find(isDialog)))
            .find(Boolean) ?? dialog);
    }
    return null;
  }

  /** A dialog's backdrop may be a pseudo-element of its own, which has no box and yet takes the pointer. */
  private withDrawnBackdrop(controls: Control[]): Box | null {
    const takesPointerBeside = (dialog: Box) => {
      const beside = controls
        .filter(({ surface }) => !dialog.holds(surface) && isOnScreen(surface))
        .map(({ surface }) => centreOf(surface.rect))
        .filter((point) => !within(point, dialog.rect));
      const sample = [beside[0], beside.at(-1)];
      return sample.every((point) => point && elementAt(point) === dialog.element);
    };
    const dialogs = this.floating.filter(
      (box) => box.controls && (isDialog(box) || DIALOG_MARK.test(box.marks)),
    );
    return dialogs.findLast(takesPointerBeside) ?? null;
  }

  private boxAt(point: Point): Box | undefined {
    for (let hit = elementAt(point); hit; hit = hit.parentElement) {
      const box = this.tree.boxes.get(hit);
      if (box) return box;
    }
    return undefined;
  }

  isBehindModal(box: Box): boolean {
    return !!this.modal && !this.front.some((layer) => layer.holds(box));
  }

  /** A bar that stays put covers a control only until the page is scrolled. */
  private scrollsClear(box: Box, cover: Box): boolean {
    const stays = (one: Box) =>
      one.closest((above) => above.position === "fixed" || above.position === "sticky");
    const bar = stays(cover);
    if (!bar || shareOfViewport(bar.rect) > 0.6 || stays(box)?.holds(bar) === false) return false;
    const pane =
      box.parent?.closest((above) => above.control?.kind === "scroller")?.element ??
      document.scrollingElement;
    const below = pane ? pane.scrollHeight - pane.clientHeight - pane.scrollTop : 0;
    const { y } = centreOf(box.rect);
    return (
      (bar.rect.top > 20 && y - bar.rect.top < below) ||
      (bar.rect.bottom < viewport.height - 20 && bar.rect.bottom - y < (pane?.scrollTop ?? 0))
    );
  }

  private isCovered(control: Control): boolean {
    const { surface } = control;
    if (
      control.kind === "scroller" ||
      control.kind === "drop" ||
      !this.floating.length ||
      !isOnScreen(surface)
    )
      return false;
    // Hit tests are slow, and what covers something is nearly always positioned.
    const centre = centreOf(surface.rect);
    const over = this.floating.filter(
      (box) => within(centre, box.rect) && !box.holds(surface) && !surface.holds(box),
    );
    if (!over.length || hitPoint(surface.element)) return false;
    const [point] = probePoints(surface.element);
    const hit = point && this.boxAt(point);
    const cover = hit && over.find((box) => box.holds(hit));
    if (!cover || cover.holds(control.box) || (hit && isInToast(hit))) return false;
    // A floating label or a drawn tick belongs to its field.
    const own = isField(control) && !cover.controls && cover.rect.height <= surface.rect.height * 2 + 8;
    return !own && !this.scrollsClear(surface, cover);
  }

  stateOf(control: Control): NonNullable<Entry["state"]> {
    const { surface } = control;
    if (this.isBehindModal(surface)) return "behind_modal";
    if (surface.element.closest("[inert]")) return this.modal ? "behind_modal" : "covered";
    if (control.opener) return this.stateOf(control.opener) === "covered" ? "covered" : "collapsed";
    return this.isCovered(control) ? "covered" : "ready";
  }

  /** The dialog that a box is in, with or without the role. */
  readonly dialogOf: (box: Box) => Box | null = remembered((box) => {
    if (isDialog(box) || box === this.modal) return box;
    const outer = box.parent && this.dialogOf(box.parent);
    return (
      outer ??
      (box.floats && box.depth > 1 && (DIALOG_MARK.test(box.marks) || TOUR_MARK.test(box.marks)) ? box : null)
    );
  });

  isInTour(box: Box): boolean {
    return !!box.closest((above) => above.floats && TOUR_MARK.test(above.marks), 8);
  }

  readonly titleOf = remembered((dialog): string => {
    const title = dialog.find(
      (box) => (isHeading(box) || / (title|header) /.test(box.marks)) && !box.controls && textOf(box),
    );
    return ariaName(dialog, this.tree) || (title ? textOf(title) : "");
  });
}
