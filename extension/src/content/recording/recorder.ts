/**
 * Watches what the user does in one frame. It never keeps keystrokes: a field's text is read from the
 * table, which has none for a secret. A page can't add a step, since only trusted events count.
 */

import type { Sighting } from "../../shared/recording";
import { entryFor, type Look, lookAt, targetOf, withWholeValue } from "./controls";

const DRAG_PIXELS = 12;
/** The pointer may be followed by a click that is the same gesture. */
const ECHO_MS = 150;
const TOGGLES = "input:is([type=checkbox],[type=radio])";
const TYPED =
  "textarea,input:not([type=date],[type=time],[type=range],[type=color],[type=month],[type=week])";
const EDITING_KEYS = /^([acvxyzbiu]|Backspace|Delete|Home|End|Arrow\w+|Control|Meta|Shift|Alt|Tab)$/i;

export class Recorder {
  private readonly life = new AbortController();
  private pressed: (Look & { at: number; x: number; y: number }) | null = null;
  private editing: { field: Element; at: number } | null = null;
  private echoUntil = 0;
  /** Enter in a field also fires `beforeinput` and clicks the form's button. */
  private isKeyRecorded = false;

  constructor(readonly name: string) {
    const on = <K extends keyof WindowEventMap>(type: K, hear: (event: WindowEventMap[K]) => void) =>
      addEventListener(type, (event) => event.isTrusted && hear(event), {
        capture: true,
        signal: this.life.signal,
      });
    on("pointerdown", (event) => this.onPress(event));
    on("pointerup", (event) => this.onRelease(event));
    on("drop", (event) => this.onRelease(event));
    on("click", (event) => this.onClick(event));
    on("dblclick", (event) => this.sendFor("double_click", event));
    on("keydown", (event) => this.onKey(event));
    on("keyup", () => {
      this.isKeyRecorded = false;
    });
    // A script's execCommand fires a trusted `input`, but never `beforeinput`.
    on("beforeinput", (event) => !this.isKeyRecorded && this.onEdit(event));
    on("input", (event) => !(event as InputEvent).inputType && this.onEdit(event));
    for (const type of ["focusout", "pagehide", "submit"] as const) on(type, () => this.finishEdit());
  }

  stop(): Sighting | null {
    this.life.abort();
    return this.edit();
  }

  private onPress(event: PointerEvent): void {
    const target = event.button === 0 ? targetOf(event) : null;
    const at = Date.now();
    this.finishEdit();
    this.pressed = target && { ...lookAt(target), at, x: event.clientX, y: event.clientY };
  }

  /** Menus act on the press and vanish, so a click event may never come. */
  private onRelease(event: MouseEvent): void {
    const { pressed } = this;
    const target = targetOf(event);
    this.pressed = null;
    if (!pressed) return;
    const onto = target ? entryFor(target, pressed.reading) : undefined;
    const moved = Math.hypot(event.clientX - pressed.x, event.clientY - pressed.y) > DRAG_PIXELS;
    if (!moved || onto === pressed.entry || pressed.entry?.value != null) {
      this.send("click", pressed, { at: pressed.at });
    } else if (onto && pressed.entry?.operations?.includes("drag")) {
      this.send("drag", pressed, { at: pressed.at, onto: onto.node });
    }
    this.echoUntil = performance.now() + ECHO_MS;
  }

  /** From the keyboard or a screen reader. A box is already ticked by now, which is undone in the table. */
  private onClick(event: MouseEvent): void {
    const target = targetOf(event);
    if (!target || event.detail > 0 || this.isKeyRecorded || event.timeStamp < this.echoUntil) return;
    this.finishEdit();
    const { reading, entry } = lookAt(target);
    const before = entry && target.matches(TOGGLES) ? { ...entry, checked: !entry.checked } : entry;
    const elements = reading.elements.map((one) => (one === entry && before ? before : one));
    this.send("click", { reading: { ...reading, elements }, entry: before });
    this.echoUntil = performance.now() + ECHO_MS;
  }

  private onKey(event: KeyboardEvent): void {
    const target = targetOf(event);
    this.isKeyRecorded = false;
    const held = [event.ctrlKey && "Control", event.metaKey && "Meta", event.altKey && "Alt"].filter(Boolean);
    const isShortcut = event.ctrlKey !== event.metaKey && !event.altKey && !EDITING_KEYS.test(event.key);
    if (!target || event.isComposing || event.repeat) return;
    if (!(isShortcut || ["Enter", "Escape", " "].includes(event.key))) return;
    const isText = target.matches(TYPED) || (target as HTMLElement).isContentEditable;
    // The browser makes a click of these, and a space in a field is text.
    const clicks = target.matches(`a[href],button,summary,${TOGGLES},input:is([type=submit],[type=button])`);
    if (
      !isShortcut &&
      event.key !== "Escape" &&
      clicks &&
      !(event.key === "Enter" && target.matches(TOGGLES))
    ) {
      this.echoUntil = 0;
      return;
    }
    if (event.key === " " && (isText || target.matches("body,select,input"))) return;
    if (event.key === "Enter" && !isShortcut && isText && !target.matches("input")) {
      // In a chat box Enter sends the text; elsewhere it starts a line, and is part of the text.
      if (!event.shiftKey) this.sendIfSwallowed(event, target);
      return;
    }
    this.finishEdit();
    const look = lookAt(target);
    const activates = !isShortcut && event.key !== "Escape" && !isText && look.entry?.value == null;
    const key = [...held, ...(isShortcut && event.shiftKey ? ["Shift"] : []), event.key].join("+");
    if (activates && look.entry && !clicks) this.send("click", look);
    else if (event.key !== " ") this.send("key", look, { key });
    this.isKeyRecorded = event.key === "Enter";
  }

  private sendIfSwallowed(event: KeyboardEvent, field: Element): void {
    const [look, at, edit] = [lookAt(field), Date.now(), this.editing];
    const reading = withWholeValue(look);
    setTimeout(() => {
      if (!event.defaultPrevented || (field.isConnected && lookAt(field).entry?.value?.trim())) return;
      if (edit) this.send("edit", { ...look, reading }, { at: edit.at });
      this.editing = null;
      this.send("key", look, { at, key: "Enter" });
    }, ECHO_MS);
  }

  private onEdit(event: Event): void {
    const field = targetOf(event);
    if (!field || field.matches(`${TOGGLES},input[type=file]`)) return;
    if (this.editing?.field !== field) {
      this.finishEdit();
      this.editing = { field, at: Date.now() };
    }
    // A choice may load another page at once.
    if (field.matches("select")) this.finishEdit();
  }

  private edit(): Sighting | null {
    const { editing } = this;
    this.editing = null;
    const look = editing?.field.isConnected ? lookAt(editing.field) : null;
    return (
      editing && look && this.sighting("edit", { ...look, reading: withWholeValue(look) }, { at: editing.at })
    );
  }

  private finishEdit(): void {
    const sighting = this.edit();
    if (sighting) this.post(sighting);
  }

  private sendFor(kind: Sighting["kind"], event: Event): void {
    const target = targetOf(event);
    if (target) this.send(kind, lookAt(target));
  }

  private send(kind: Sighting["kind"], look: Look, more: Partial<Sighting> = {}): void {
    this.post(this.sighting(kind, look, more));
  }

  private sighting(kind: Sighting["kind"], { reading, entry }: Look, more: Partial<Sighting>): Sighting {
    return { recording: this.name, kind, at: Date.now(), reading, node: entry?.node ?? "", ...more };
  }

  /** A worker that does not know this recording, because it was restarted, ends it here too. */
  private post(sighting: Sighting): void {
    chrome.runtime.sendMessage(sighting).then(
      (isWanted) => isWanted || this.life.abort(),
      () => this.life.abort(),
    );
  }
}
