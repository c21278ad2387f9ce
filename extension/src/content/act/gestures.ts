/** From an action to the gesture that carries it out. */

import type { Gesture } from "../../shared/act";
import type { Action, Element as Entry } from "../../shared/protocol.gen";
import { takeLastCheck } from "../bind/api";
import { noteOrigin } from "../bind/origin";
import { isOwnNode } from "../card/own";
import { clickPainted, isPainted } from "../pixels/click";
import { focusedElement, holds } from "../see/flat";
import { entryOf, surfaceOf } from "../see/identity";
import { expectPopups, noteOpening } from "../see/opened";
import { elementOf } from "../see/registry";
import { isOn } from "../see/values";
import { awaitUncovered } from "./covering";
import { drag } from "./drag";
import { editorOf, takeFocus } from "./field";
import { Failed, type Hand, Stale } from "./hand";
import { editInPlace } from "./in-place";
import { confirm, isShown, noteOpener, reach } from "./reach";
import { scroll } from "./scroll";
import { select } from "./select";
import { focus } from "./synthetic";
import { type } from "./type";
import { upload } from "./upload";

/** Typing commits by leaving the field, yet a key pressed next is meant for it. */
let lastTyped: Element | null = null;

/** Resolves with a remark for the user, if there is one. Rejects with Stale or Failed. */
export async function carryOut(hand: Hand, gesture: Gesture): Promise<string | undefined> {
  const { action, target, destination } = gesture;
  const typed = lastTyped;
  lastTyped = null;
  const changeSinceApproved = takeLastCheck(target?.node ?? "");
  if (target && isPainted(target.node)) return clickPainted(hand, target.node, action);
  expectPopups(true);
  const element = target && (await reach(hand, gesture, target));
  const checkIdentity = hand.lastCheck;
  hand.lastCheck = () => {
    checkIdentity();
    const change = changeSinceApproved();
    if (change) throw new Stale(change);
  };
  if (action.operation === "scroll") return scroll(hand, element, action.value ?? "down");
  if (action.operation === "press") return press(hand, element, typed, action.value ?? "");
  if (!element) throw new Failed(`The ${action.operation} action names no element.`);

  if (/^(type|select)$/.test(action.operation) || target.entry.checked != null)
    await awaitUncovered(hand, element);
  if (action.operation !== "type") noteOrigin(element, hand.signal);
  noteOpening(element, hand.signal);

  let remark: string | undefined;
  switch (action.operation) {
    case "click":
    case "double_click":
      remark = await click(hand, element, target.entry, action);
      break;
    case "right_click":
      await hand.rightClick(surfaceOf(element));
      await hand.settle();
      break;
    case "hover":
      hand.begin();
      await hand.hover(surfaceOf(element));
      await hand.settle();
      break;
    case "type":
      lastTyped = element;
      remark = await (target.entry.input_type === "in_place" ? editInPlace : type)(
        hand,
        element,
        target.entry,
        action,
      );
      break;
    case "select":
      remark = await select(hand, element, target.entry, action);
      break;
    case "drag": {
      const goal = destination && elementOf(destination.node);
      if (!destination) throw new Failed("A drag needs a place to end.");
      if (!goal) throw new Stale("The place to drop it left the page.");
      confirm(goal, destination);
      await drag(hand, element, goal);
      break;
    }
    case "upload":
      remark = await upload(hand, element);
      break;
    default:
      throw new Failed(`An element cannot be asked to ${action.operation}.`);
  }
  const opens = ["click", "right_click", "hover", "type"].includes(action.operation);
  noteOpener(hand, opens && target.entry.input_type !== "in_place" ? element : null, action.operation);
  return remark;
}

function stateOf(element: Element): boolean | null {
  if (element instanceof HTMLInputElement && /checkbox|radio/.test(element.type)) return isOn(element);
  const entry = element.isConnected ? entryOf(element) : null;
  const inListBox = entry?.role === "option" && element.closest("[aria-multiselectable=true]");
  return entry?.checked ?? (inListBox ? element.ariaSelected === "true" : null);
}

async function click(
  hand: Hand,
  element: Element,
  entry: Entry,
  { operation, checked }: Action,
): Promise<string | undefined> {
  const before = stateOf(element);
  if (checked != null && before === checked) return "It was already so.";
  const radio = element.matches("[type=radio], [role=radio]");
  if (radio && checked === false) throw new Failed("A radio button is cleared by choosing another.");
  const { ariaExpanded } = element;
  let downloads = false;
  const onNavigate = (event: Event) => {
    downloads ||= typeof (event as Event & { downloadRequest?: string | null }).downloadRequest === "string";
    if (downloads) hand.changes.note();
  };
  (window as { navigation?: EventTarget }).navigation?.addEventListener("navigate", onNavigate, {
    signal: hand.signal,
  });
  await hand.click(surfaceOf(element), {
    count: operation === "double_click" ? 2 : 1,
    opensOnHover: entry.expanded === false && entry.operations?.includes("hover"),
  });
  // A menu may have opened as the pointer arrived, before the click.
  if (element.ariaExpanded !== ariaExpanded) hand.changes.note();
  await hand.settle();
  // A toggle that was redrawn or hidden cannot be read back, and `changed` has to speak for it.
  const after = element.isConnected && isShown(element) ? stateOf(element) : null;
  const wanted = checked ?? (element instanceof HTMLInputElement && !radio ? !before : null);
  if (operation === "click" && before !== null && after !== null && wanted !== null && after !== wanted) {
    throw new Failed(`It stayed ${after ? "on" : "off"}.`);
  }
  return downloads ? "A download began." : undefined;
}

async function press(
  hand: Hand,
  element: Element | null,
  typed: Element | null,
  chord: string,
): Promise<undefined> {
  const active = document.activeElement;
  if (active instanceof HTMLElement && isOwnNode(active)) active.blur();
  const idle = !focusedElement() || focusedElement() === document.body;
  const receiver = element ?? (idle && typed?.isConnected ? typed : null);
  if (receiver) {
    const editor = editorOf(receiver);
    if (editor) await takeFocus(hand, receiver, { byClick: false });
    else focus(receiver);
    // An element that cannot take the focus must not let the key fall on whatever has it.
    const holder = focusedElement();
    if (holder && !holds(receiver, holder) && !holds(holder, receiver) && holder !== editor) {
      throw new Failed("It does not take the keyboard.");
    }
  }
  await hand.press(chord);
}
