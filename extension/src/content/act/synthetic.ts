/** Scripted stand-ins for real input, with the default actions that the browser would add. */

import type { Stroke } from "../../shared/keys";
import { focusedElement, holds } from "../see/flat";
import { isEnabled, isVisible, type Point } from "../see/visibility";
import { ancestors, within } from "./nodes";

const FOCUSABLE = "a[href], button, input, select, textarea, summary, [tabindex], [contenteditable]";
const TRAVELS = { bubbles: true, cancelable: true, composed: true, view: window };

let hovered: Element | null = null;

export function emit(target: EventTarget, ...types: string[]): void {
  for (const type of types)
    target.dispatchEvent(new Event(type, { bubbles: true, composed: type === "input" }));
}

/** Fires the pointer event and then the mouse event. False if the page cancelled the mouse event. */
export function point(target: Element, phase: string, { x, y }: Point, init: MouseEventInit = {}): boolean {
  const common = { ...TRAVELS, clientX: x, clientY: y, screenX: x, screenY: y, ...init };
  const pressure = init.buttons ? 0.5 : 0;
  const pointer = { ...common, pointerId: 1, pointerType: "mouse", isPrimary: true, pressure };
  const proceed = target.dispatchEvent(new PointerEvent(`pointer${phase}`, pointer));
  return proceed && target.dispatchEvent(new MouseEvent(`mouse${phase}`, common));
}

export function hover(target: Element, at: Point): void {
  const left = hovered;
  hovered = target;
  if (left !== target) {
    const alone = { bubbles: false, cancelable: false };
    if (left?.isConnected) {
      point(left, "out", at, { relatedTarget: target });
      for (const each of [left, ...ancestors(left)])
        if (!holds(each, target)) point(each, "leave", at, alone);
    }
    point(target, "over", at, { relatedTarget: left?.isConnected ? left : null });
    for (const each of [target, ...ancestors(target)].reverse()) {
      if (!holds(each, left)) point(each, "enter", at, alone);
    }
  }
  point(target, "move", at);
}

export function click(target: Element, at: Point, count = 1): void {
  if (point(target, "down", at, { buttons: 1, detail: count })) {
    const focusable = [target, ...ancestors(target)].find((each) => each.matches(FOCUSABLE));
    if (focusable) focus(focusable);
    else blur();
  }
  point(target, "up", at, { detail: count });
  const init = { ...TRAVELS, clientX: at.x, clientY: at.y, detail: count };
  target.dispatchEvent(new PointerEvent("click", { ...init, pointerId: 1, pointerType: "mouse" }));
  if (count === 2) target.dispatchEvent(new MouseEvent("dblclick", init));
}

export function rightClick(target: Element, at: Point): void {
  point(target, "down", at, { button: 2, buttons: 2 });
  target.dispatchEvent(
    new MouseEvent("contextmenu", { ...TRAVELS, clientX: at.x, clientY: at.y, button: 2 }),
  );
  point(target, "up", at, { button: 2 });
}

// A document without the system's focus, as in a background tab, fires no focus events by itself.
function announce(element: Element, types: [string, string], change: () => void): void {
  let heard = false;
  const hear = () => {
    heard = true;
  };
  element.addEventListener(types[0], hear);
  change();
  element.removeEventListener(types[0], hear);
  if (heard) return;
  element.dispatchEvent(new FocusEvent(types[0], { composed: true }));
  element.dispatchEvent(new FocusEvent(types[1], { composed: true, bubbles: true }));
}

export function focus(element: Element): void {
  if (focusedElement() === element && document.hasFocus()) return;
  if (focusedElement() !== element && !document.hasFocus()) blur();
  announce(element, ["focus", "focusin"], () => (element as HTMLElement).focus?.({ preventScroll: true }));
}

export function blur(): void {
  const element = focusedElement();
  if (element instanceof HTMLElement && element !== document.body) {
    announce(element, ["blur", "focusout"], () => element.blur());
  }
}

/** Frameworks watch the `value` setter in the page's world. Ours is another, so they see a user's edit. */
export function setValue(field: HTMLInputElement | HTMLTextAreaElement, value: string): void {
  field.value = value;
  field.dispatchEvent(
    new InputEvent("input", { ...TRAVELS, inputType: "insertReplacementText", data: value }),
  );
}

export function selectAll(field: Element): void {
  if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) field.select();
  else getSelection()?.selectAllChildren(field);
}

/** Editors that keep their own model take the text from `beforeinput`, which execCommand does not fire. */
export function edit(inputType: string, data: string | null): void {
  const field = focusedElement();
  if (!field?.dispatchEvent(new InputEvent("beforeinput", { ...TRAVELS, inputType, data }))) return;
  const commands: Record<string, string> = {
    deleteContentBackward: "delete",
    deleteContentForward: "forwardDelete",
  };
  document.execCommand(commands[inputType] ?? inputType, false, data ?? "");
}

export function press(stroke: Stroke): void {
  const keyEvent = (type: string, keyCode: number, charCode = 0) =>
    (focusedElement() ?? document.body).dispatchEvent(
      new KeyboardEvent(type, { ...TRAVELS, ...stroke, keyCode, charCode, which: keyCode }),
    );
  const character = stroke.text.codePointAt(0);
  const allowed =
    keyEvent("keydown", stroke.keyCode) && (!character || keyEvent("keypress", character, character));
  if (allowed) defaultAction(focusedElement() ?? document.body, stroke);
  keyEvent("keyup", stroke.keyCode);
}

function defaultAction(target: Element, { key, text, ctrlKey, metaKey, shiftKey }: Stroke): void {
  const pressable = target.matches("button, summary, [type=button], [type=submit], [type=reset]");
  const toggle = target.matches("[type=checkbox], [type=radio]");
  if ((ctrlKey || metaKey) && key === "a") selectAll(target);
  else if (key === "Tab") focusNext(target, shiftKey ? -1 : 1);
  else if (key === "Escape") dismissTopLayer();
  else if (key === "Backspace") edit("deleteContentBackward", null);
  else if (key === "Delete") edit("deleteContentForward", null);
  else if (text === " " && (pressable || toggle)) (target as HTMLElement).click();
  else if (text === "\r" && (pressable || target.matches("a[href]"))) (target as HTMLElement).click();
  else if (text === "\r" && target instanceof HTMLInputElement) submitFrom(target);
  else if (text === "\r")
    edit(target instanceof HTMLTextAreaElement ? "insertLineBreak" : "insertParagraph", null);
  else if (text) edit("insertText", text);
}

/** HTML's implicit submission: the default button if there is one, else a form with a single text field. */
function submitFrom(field: HTMLInputElement): void {
  emit(field, "change");
  const { form } = field;
  if (!form) return;
  const controls = within<HTMLInputElement>(document.body, "input, button").filter(
    (each) => each.form === form,
  );
  const button = controls.find(({ type }) => type === "submit" || type === "image");
  const fields = controls.filter(
    ({ type }) => !/hidden|checkbox|radio|button|reset|file|range|color/.test(type),
  );
  if (button) button.click();
  else if (fields.length === 1) HTMLFormElement.prototype.requestSubmit.call(form);
}

function focusNext(from: Element, step: number): void {
  const stops = within(document.body, FOCUSABLE).filter(
    (each) => each === from || (each.tabIndex >= 0 && isVisible(each) && isEnabled(each)),
  );
  const next = stops[stops.indexOf(from as HTMLElement) + step];
  if (next) focus(next);
  else blur();
}

function dismissTopLayer(): void {
  const popover = [...document.querySelectorAll<HTMLElement>(":popover-open:not([popover=manual])")].at(-1);
  const dialog = [...document.querySelectorAll<HTMLDialogElement>("dialog:modal")].at(-1);
  if (popover) popover.hidePopover();
  else if (dialog?.dispatchEvent(new Event("cancel", { cancelable: true }))) dialog.close();
}
