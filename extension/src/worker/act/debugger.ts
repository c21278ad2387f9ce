/** The debugger session on one tab and its frames, and trusted input through it. */

import type { Input } from "../../shared/act";
import { ON_MAC, strokeOf } from "../../shared/keys";
import { WriteHold } from "../writes/hold";
import { FETCH_PATTERNS, Interception, type Paused } from "../writes/interception";

export type Cdp = <T = unknown>(
  method: string,
  params?: Record<string, unknown>,
  sessionId?: string,
) => Promise<T>;

// macOS binds editing shortcuts in the menu bar, which debugger keys bypass.
const MAC_COMMANDS: Record<string, string> = { a: "selectAll", c: "copy", x: "cut", z: "undo" };

const AUTO_ATTACH = {
  autoAttach: true,
  waitForDebuggerOnStart: true,
  flatten: true,
  filter: [{ type: "iframe" }],
};

const innerSessions = new WeakMap<object, Set<string>>();

/** The sessions of the tab's frames that run in other processes. */
export const sessionsWithin = (cdp: object): string[] => [...(innerSessions.get(cdp) ?? [])];

export class DebuggerSession {
  private readonly interception: Interception;
  private readonly inner = new Set<string>();
  private attached = false;
  private cancelled = false;

  /** `onDialog` hears when a dialog of the page opens and when it closes. */
  constructor(
    private readonly tabId: number,
    private readonly onDialog: (open: boolean) => void,
    hold = new WriteHold(),
  ) {
    this.interception = new Interception(this.send, hold);
    innerSessions.set(this.send, this.inner);
    chrome.debugger.onDetach.addListener(this.onDetach);
    chrome.debugger.onEvent.addListener(this.onEvent);
  }

  get cdp(): Cdp | null {
    return this.attached ? this.send : null;
  }

  /** Chrome refuses while another extension has a frame in the page, so this is worth trying again. */
  async attach(): Promise<void> {
    if (this.attached || this.cancelled) return;
    try {
      await chrome.debugger.attach({ tabId: this.tabId }, "1.3");
      this.attached = true;
      if (this.cancelled) return await this.close();
      // Without focus emulation a background tab drops input and draws no frames.
      await Promise.all([
        this.send("Page.enable"),
        this.send("Emulation.setFocusEmulationEnabled", { enabled: true }),
        this.intercept(),
      ]);
    } catch {
      // Synthetic events take over.
    }
  }

  async close(): Promise<void> {
    this.cancelled = true;
    await this.interception.drop();
    chrome.debugger.onDetach.removeListener(this.onDetach);
    chrome.debugger.onEvent.removeListener(this.onEvent);
    if (!this.attached) return;
    this.attached = false;
    await chrome.debugger.detach({ tabId: this.tabId }).catch(() => {});
  }

  /** False if the input may not have arrived. Points are in the top frame's viewport. */
  async deliver(input: Input): Promise<boolean> {
    if (!this.attached) return false;
    try {
      // Chrome keeps their order, and waiting for each in turn would double the time.
      await Promise.all(commandsFor(input).map(([method, params]) => this.send(method, params)));
      return true;
    } catch {
      return false;
    }
  }

  /** A frame in another process sends its requests past the tab's own session. */
  private async intercept(sessionId?: string): Promise<void> {
    await Promise.all([
      this.send("Fetch.enable", { patterns: FETCH_PATTERNS }, sessionId),
      this.send("Target.setAutoAttach", AUTO_ATTACH, sessionId),
    ]);
  }

  /** A new frame waits for this before it runs. */
  private enter({ sessionId, targetInfo }: { sessionId: string; targetInfo: { url: string } }): void {
    if (!targetInfo.url.startsWith("chrome-extension:")) {
      this.inner.add(sessionId);
      this.intercept(sessionId).catch(() => {});
    }
    this.send("Runtime.runIfWaitingForDebugger", {}, sessionId).catch(() => {});
  }

  private readonly send: Cdp = async <T>(
    method: string,
    params?: Record<string, unknown>,
    sessionId?: string,
  ) => (await chrome.debugger.sendCommand({ tabId: this.tabId, sessionId }, method, params)) as T;

  private readonly onDetach = (source: chrome.debugger.Debuggee, reason: string): void => {
    if (source.tabId !== this.tabId) return;
    this.attached = false;
    this.inner.clear();
    void this.interception.drop();
    // The user pressed Cancel on Chrome's warning bar.
    if (reason === "canceled_by_user") this.cancelled = true;
  };

  private readonly onEvent = (
    source: chrome.debugger.DebuggerSession,
    method: string,
    params?: object,
  ): void => {
    if (source.tabId !== this.tabId) return;
    if (method === "Fetch.requestPaused") this.interception.onPaused(params as Paused, source.sessionId);
    if (method === "Target.attachedToTarget") this.enter(params as Parameters<typeof this.enter>[0]);
    if (method === "Target.detachedFromTarget")
      this.inner.delete((params as { sessionId: string }).sessionId);
    if (method === "Page.javascriptDialogOpening") this.onDialog(true);
    if (method === "Page.javascriptDialogClosed") this.onDialog(false);
  };
}

type Command = [method: string, params: Record<string, unknown>];

function commandsFor(input: Input): Command[] {
  if (input.kind === "text") return [["Input.insertText", { text: input.text }]];
  if (input.kind === "activate") return [["Runtime.evaluate", { expression: "0", userGesture: true }]];
  if (input.kind === "key") return keyCommands(input.chord);
  const mouse = (type: string, params: object): Command => [
    "Input.dispatchMouseEvent",
    { type, x: input.x, y: input.y, ...params },
  ];
  if (input.kind === "wheel") return [mouse("mouseWheel", { deltaX: 0, deltaY: input.deltaY })];
  if (input.kind === "move")
    return [mouse("mouseMoved", input.held ? { button: "left", buttons: 1, force: 0.5 } : {})];
  const [button, buttons] = input.right ? ["right", 2] : ["left", 1];
  const down = mouse("mousePressed", { button, buttons, force: 0.5, clickCount: input.count });
  const up = mouse("mouseReleased", { button, buttons: 0, clickCount: input.count });
  return { down: [down], up: [up], click: [down, up] }[input.kind];
}

function keyCommands(chord: string): Command[] {
  const stroke = strokeOf(chord);
  if (!stroke) throw new Error(`No key is called ${chord}.`);
  const { key, code, keyCode, text, altKey, ctrlKey, metaKey, shiftKey } = stroke;
  const modifiers = +altKey + 2 * +ctrlKey + 4 * +metaKey + 8 * +shiftKey;
  const common = { key, code, windowsVirtualKeyCode: keyCode, modifiers };
  const command = ON_MAC && metaKey ? MAC_COMMANDS[key] : undefined;
  return [
    [
      "Input.dispatchKeyEvent",
      { ...common, type: text ? "keyDown" : "rawKeyDown", text, commands: command ? [command] : [] },
    ],
    ["Input.dispatchKeyEvent", { ...common, type: "keyUp" }],
  ];
}
