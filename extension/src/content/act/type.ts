/** Puts a value into a field of any kind, commits it, and reads it back. */

import type { Action, Element as Entry } from "../../shared/protocol.gen";
import { focusedElement } from "../see/flat";
import { isSecret } from "../see/secrets";
import { isVisible } from "../see/visibility";
import { SEGMENT } from "../see/widgets";
import { bringIntoReach } from "./aim";
import { confirmChoice, isCalendar, pickDay } from "./calendar";
import { insertAtCaret } from "./caret";
import { plannedFormat, refuseToGuess } from "./date-plan";
import {
  type Day,
  nativeValue,
  parseDay,
  showsDay,
  showsTime,
  spellDate,
  spellTime,
  timeSuffix,
} from "./dates";
import {
  codeEditorOf,
  contentOf,
  editorOf,
  hasFocus,
  isTextControl,
  type Pace,
  takeFocus,
  write,
} from "./field";
import { Failed, type Hand } from "./hand";
import { fold, sameValue } from "./matching";
import { ancestors, textOf } from "./nodes";
import { Popups } from "./popups";
import { typeSegments } from "./segments";
import { select } from "./select";
import { isStepper, stepTo } from "./stepper";
import { addTag, isSearchBox, isTagInput, takeSuggestion } from "./suggestions";
import { blur, emit, focus, setValue } from "./synthetic";

/** Chrome edits these in segments or a picker of its own, so their value is set whole. */
const SET_WHOLE = /^(date|time|datetime-local|month|week|color|range)$/;

/** The text box that a date shown as plain text turns into. */
const SWAPPED_IN = "input:is([type=text], :not([type])):not([readonly])";

/** Without `leaves`, the field keeps the focus and is not committed. */
export async function type(
  hand: Hand,
  element: Element,
  entry: Entry,
  action: Action,
  { leaves = true } = {},
): Promise<string | undefined> {
  const value = action.value ?? "";
  const editor = editorOf(element);
  if (entry.secret || isSecret(editor ?? element))
    throw new Failed("Tabhand never types into a secret field.");
  const day = action.value_kind === "date" ? parseDay(value) : null;
  if (action.value_kind === "date" && !day) throw new Failed(`“${value}” is not a date.`);
  const locked = isTextControl(editor) && editor.readOnly;

  let remark: string | undefined;
  if (element.role === "group" && element.querySelector(SEGMENT)) await typeSegments(hand, element, value);
  else if (editor instanceof HTMLInputElement && SET_WHOLE.test(editor.type) && !locked)
    await setWhole(hand, editor, value);
  else if (day && (editor ? locked : !element.querySelector(SWAPPED_IN))) await pickDate(hand, element, day);
  else if (isStepper(element) && (!editor || locked)) await stepTo(hand, element, value);
  else if (
    entry.input_type === "select" ||
    element instanceof HTMLSelectElement ||
    (entry.role === "combobox" && (!editor || locked))
  ) {
    remark = await select(hand, element, entry, action);
  } else if (locked && !codeEditorOf(element) && (await staysLocked(hand, element)))
    throw new Failed("The field is read-only.");
  else if (action.at_caret) await insertAtCaret(hand, element, value);
  else return new Typing(hand, element, entry, action, day).run(leaves);
  if (action.enter) await hand.press("Enter");
  return remark;
}

/** Some fields are read-only until they are focused, to keep autofill away. */
async function staysLocked(hand: Hand, element: Element): Promise<boolean> {
  const field = await takeFocus(hand, element);
  return isTextControl(field) && field.readOnly;
}

async function setWhole(hand: Hand, field: HTMLInputElement, asked: string): Promise<void> {
  const value = nativeValue(field, asked);
  // A copy shows what Chrome would make of the value, before the page hears of it.
  const trial = field.cloneNode() as HTMLInputElement;
  trial.value = value;
  hand.report(field.value);
  if (value && (!trial.value || (/range|color/.test(field.type) && !sameValue(trial.value, value)))) {
    throw new Failed(
      `The field cannot hold “${asked}”${field.max ? `: it goes from ${field.min || 0} to ${field.max}` : ""}.`,
    );
  }
  bringIntoReach(field);
  await hand.pause(0);
  hand.begin();
  focus(field);
  setValue(field, trial.value);
  hand.report(field.value);
  emit(field, "change");
  await hand.settle();
  hand.report(field.value);
  if (field.value !== trial.value) throw new Failed(`The field holds “${hand.value}” instead.`);
}

async function pickDate(hand: Hand, element: Element, day: Day): Promise<void> {
  const popups = new Popups(hand, element);
  const calendar = () => [...popups.standing(), ...popups.fresh()].find(isCalendar);
  hand.begin();
  const buttons = ancestors(element, 2).flatMap((each) => [
    ...each.querySelectorAll("button[type=button], [role=button], img"),
  ]);
  const icon = buttons.find(
    (each) => /calendar|date|picker/i.test(each.outerHTML.slice(0, 400)) && isVisible(each),
  );
  for (const opener of [element, icon]) {
    if (!opener || calendar()) continue;
    await hand.click(opener);
    await hand.soon(calendar);
  }
  await hand.settle();
  if (!calendar()) throw new Failed("The field is read-only, and it opened no calendar.");
  await pickFrom(hand, popups, calendar, editorOf(element) ?? (element as HTMLElement), day);
}

async function pickFrom(
  hand: Hand,
  popups: Popups,
  calendar: () => Element | undefined,
  field: HTMLElement,
  day: Day,
) {
  try {
    await pickDay(hand, calendar, day);
  } finally {
    const open = calendar();
    // The picker of a range moves on to its second field, and drops the first date if it is closed now.
    const next = focusedElement();
    const movedOn = isTextControl(next) && next !== field && !open?.contains(next) && !contentOf(next);
    if (open && popups.isFloating(open) && !movedOn) await popups.close(open);
    hand.report(contentOf(field));
  }
  if (field.isConnected && !showsDay(contentOf(field), day))
    throw new Failed(`The field holds “${hand.value}” instead.`);
}

class Typing {
  private readonly popups: Popups;
  /** An editor that the page opened and focused by itself may cancel when it loses the focus. */
  private readonly inline: boolean;

  constructor(
    private readonly hand: Hand,
    private readonly element: Element,
    private readonly entry: Entry,
    private readonly action: Action,
    private readonly day: Day | null,
  ) {
    this.popups = new Popups(hand, element);
    this.inline = hasFocus(element) && !element.closest("form");
  }

  async run(leaves: boolean): Promise<string | undefined> {
    const { hand, action, day, popups } = this;
    let field = await takeFocus(hand, this.element);
    let text = action.value ?? "";
    if (day) {
      const format = plannedFormat(field, this.entry);
      // A calendar knows the format, where we could only guess it.
      const calendar = () => [...popups.standing(), ...popups.fresh()].find(isCalendar);
      if (!format.sure && (await popups.once(calendar))) {
        hand.begin();
        await hand.settle();
        await pickFrom(hand, popups, calendar, field, day);
        if (action.enter) await this.enter(field);
        return undefined;
      }
      refuseToGuess(field, day, format);
      text = spellDate(day, format) + timeSuffix(text, field);
    } else if (action.value_kind === "time") text = spellTime(text, field);
    if (field instanceof HTMLInputElement) text = text.replace(/\s*[\r\n]+\s*/g, " ");
    const expected = (action.append ? contentOf(field) : "") + text;

    await this.fill(field, text, expected);
    // A page that redraws the field at each edit has kept only the first.
    const redrawn = field.isConnected ? null : successorOf(field);
    if (redrawn && !this.holds(redrawn, expected)) {
      field = await takeFocus(hand, redrawn, { byClick: false });
      await write(hand, field, expected, "whole");
      await hand.settle();
    }
    const plain =
      !day &&
      action.value_kind !== "time" &&
      action.suggestion !== false &&
      !codeEditorOf(field) &&
      text !== "";
    const suggested =
      plain && field.isConnected
        ? await takeSuggestion(hand, popups, field, text, action.enter ?? false)
        : "none";
    const tagged = suggested === "none" && plain && isTagInput(field) && (await addTag(hand, field));
    if (suggested === "taken" || tagged) {
      hand.report(contentOf(field) || text);
      if (action.enter && !tagged && field.isConnected) await this.enter(field);
      return undefined;
    }
    if (action.enter) {
      this.check(field, text, expected);
      await this.enter(field);
      return undefined;
    }
    if (suggested === "several") {
      this.check(field, text, expected);
      return "Suggestions are showing, and no single one matches.";
    }
    if (leaves) await this.commit(field);
    this.check(field, text, expected);
    return undefined;
  }

  private holds(field: HTMLElement, expected: string): boolean {
    const held = contentOf(field);
    const { day, action } = this;
    if (day) return showsDay(held, day);
    if (action.value_kind === "time") return showsTime(held, action.value ?? "");
    // A code editor draws only the lines in view.
    if (codeEditorOf(field) && expected.split("\n").length > 8)
      return held.trim() !== "" && fold(expected).includes(fold(held));
    // An emptied mask shows its pattern.
    return expected ? sameValue(held, expected) : !/[\p{L}1-9]/u.test(held);
  }

  /** Tries the quick way first, and slower ones if the field garbled it. */
  private async fill(field: HTMLElement, text: string, expected: string): Promise<void> {
    const { hand, action } = this;
    const short = field instanceof HTMLInputElement && text.length <= 64;
    const masked = short && /__|_[-/.:) ]/.test(field.value + field.placeholder);
    // A rich editor moves its caret a moment after it splits a paragraph, and a key would land before that.
    const single: Pace = field.isContentEditable && text.includes("\n") ? "whole" : "quick";
    const paces: Pace[] = masked ? ["keys", "whole"] : short ? ["quick", "keys", "whole"] : [single];
    for (const [nth, pace] of paces.entries()) {
      await write(hand, field, nth ? expected : text, pace, !nth && action.append);
      hand.report(contentOf(field));
      await hand.settle();
      hand.report(contentOf(field));
      if (!field.isConnected || !hasFocus(field) || this.holds(field, expected) || this.consumed(field, text))
        return;
      // An inline completion is the text plus a selected guess.
      if (
        isTextControl(field) &&
        fold(field.value).startsWith(fold(expected)) &&
        field.selectionStart === expected.length
      ) {
        if (action.suggestion === false) await hand.press("Delete");
        return;
      }
    }
  }

  /** A tag input empties itself at a comma, and shows the text as a chip. */
  private consumed(field: HTMLElement, text: string): boolean {
    const [first = ""] = text.split(",");
    return isTagInput(field) && ancestors(field, 3).some((each) => fold(textOf(each)).includes(fold(first)));
  }

  private async enter(field: HTMLElement): Promise<void> {
    if (!field.isConnected) throw new Failed("The field left the page before Enter could be pressed.");
    focus(field);
    await this.hand.press("Enter");
  }

  /** Does what a person's next move would: the page hears `change`, and mostly `blur`. */
  private async commit(field: HTMLElement): Promise<void> {
    const { hand, popups, action } = this;
    const isPicker = (popup: Element) =>
      popups.isFloating(popup) && /picker/i.test(popup.innerHTML.slice(0, 600));
    if (this.day || action.value_kind === "time") await confirmChoice(hand, popups.fresh().find(isPicker));
    if (!field.isConnected || !hasFocus(field) || codeEditorOf(field)) return;
    await hand.pause(0);
    const listed = action.suggestion === false && popups.fresh().length > 0;
    if (this.inline || isSearchBox(field) || listed) {
      if (isTextControl(field)) emit(field, "change");
    } else {
      let changed = false;
      const hear = () => {
        changed = true;
      };
      field.addEventListener("change", hear);
      blur();
      field.removeEventListener("change", hear);
      // Chrome fires it only for its own edits, in a focused window.
      if (!changed && isTextControl(field)) emit(field, "change");
    }
    await hand.settle();
    const calendar = popups.fresh().find(isCalendar);
    if (calendar && popups.isFloating(calendar)) await popups.close(calendar);
  }

  private check(field: HTMLElement, text: string, expected: string): void {
    // A framework may have redrawn the field, and an inline editor becomes plain text.
    const twin = field.isConnected ? field : successorOf(field);
    if (!twin) {
      if (fold(document.body.innerText).includes(fold(text))) return;
      throw new Failed("The field left the page, and the text is nowhere to be seen.");
    }
    this.hand.report(contentOf(twin));
    if (this.holds(twin, expected)) return;
    throw new Failed(
      this.hand.value ? `The field holds “${this.hand.value}” instead.` : "The field stayed empty.",
    );
  }
}

function successorOf(field: HTMLElement): HTMLElement | null {
  const name = field.getAttribute("name");
  const named = name ? document.getElementsByName(name) : [];
  return (
    (field.id ? document.getElementById(field.id) : null) ?? (named.length === 1 ? (named[0] ?? null) : null)
  );
}
