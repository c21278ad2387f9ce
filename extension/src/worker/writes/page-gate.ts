/**
 * Holds, in the page's own world, the writes that the debugger can't: messages on a WebSocket, requests that a
 * service worker answers, forms sent to another tab, and whatever a step's timer sends during a later step or
 * after the run. A page that means to can get round it.
 */

import {
  GATE_COMMAND,
  GATE_QUESTION,
  type GateCommand,
  type GateMessage,
  LATE_MS,
  OPAQUE_BODY,
  type Outgoing,
  OVERRIDE_HEADERS,
} from "../../shared/writes";
import { callFrame, type FrameTarget } from "../frames";
import { recentStep } from "./hold";

const SETTINGS = { GATE_COMMAND, GATE_QUESTION, LATE_MS, OPAQUE_BODY, OVERRIDE_HEADERS };

// Runs in the page's own world, as text: it can use nothing from outside its body.
function gate(settings: typeof SETTINGS): void {
  /** Frameworks run a handler's effects a task or two after the input. */
  const CAUSE_MS = 50;
  const [WORKER_REPLY_MS, WORKER_START_MS] = [300, 1000];
  const INPUTS = [
    "pointerdown",
    "pointerup",
    "pointerover",
    "click",
    "keydown",
    "input",
    "change",
    "focusout",
    "scroll",
  ];
  const PAGE = { navigates: true };
  type Step = { id: string; until: number };
  const removal = new AbortController();
  const restorers: (() => void)[] = [];
  const timers = new Set<unknown>();
  const answers = new Map<number, (allowed: boolean) => void>();
  const later = setTimeout.bind(window);
  let latest: Step | null = null;
  let [open, alone, shut, leaving, resending] = [false, false, false, false, false];
  let [inputAt, questions] = [Number.NEGATIVE_INFINITY, 0];
  /** The step whose timer or reply is running, until its promises have run too. */
  let running: Step | null = null;
  const nextTask = new MessageChannel();
  nextTask.port1.onmessage = () => {
    running = null;
    leaveIfDone();
  };

  const live = (step: Step | null) => (step && performance.now() < step.until ? step : null);
  const cause = () => live(running) ?? (open && performance.now() - inputAt < CAUSE_MS ? latest : null);
  function resume(step: Step): void {
    running = step;
    nextTask.port2.postMessage(null);
  }

  function leaveIfDone(): void {
    if (!leaving || answers.size || (live(latest) && (timers.size || shut))) return;
    removal.abort();
    nextTask.port1.close();
    for (const restore of restorers) restore();
  }

  const listen = (owner: EventTarget, type: string, listener: (event: Event) => void, capture = true) =>
    owner.addEventListener(type, listener, { capture, signal: removal.signal });

  function wrap<Self>(
    owner: object,
    name: string,
    around: (call: () => unknown, args: unknown[], self: Self) => unknown,
  ) {
    const original = Reflect.get(owner, name);
    const proxy = new Proxy(original, {
      apply(target, self, args) {
        const call = () => Reflect.apply(target, self, args);
        return removal.signal.aborted ? call() : around(call, args, self);
      },
      construct: (target, args, kind) =>
        around(() => Reflect.construct(target, args, kind), args, kind as Self) as object,
    });
    Reflect.set(owner, name, proxy);
    restorers.push(() => Reflect.get(owner, name) === proxy && Reflect.set(owner, name, original));
  }

  function textOf(body: unknown): string {
    if (body instanceof FormData)
      return String(new URLSearchParams([...body].map(([name, value]) => [name, String(value)])));
    return typeof body === "string" || body instanceof URLSearchParams
      ? String(body)
      : body
        ? settings.OPAQUE_BODY
        : "";
  }

  /** The step that answers for what is sent now, unless that is left to the debugger. */
  function suspect(unseen = false): Step | null {
    const step = cause();
    if (resending) return null;
    if (step && (unseen || step !== latest || !open)) return step;
    const unguarded = alone || !!navigator.serviceWorker?.controller;
    return (unguarded && step) || (shut && live(latest)) || null;
  }

  /** Null if the request may go at once. The content script cancels the event of one that writes. */
  function ask(
    step: Step | null,
    method: unknown,
    address: unknown,
    body: unknown,
    more?: Partial<Outgoing>,
  ) {
    if (!step || !URL.canParse(String(address), document.baseURI)) return null;
    const url = new URL(String(address), document.baseURI).href.replace(/#.*/, "");
    const request = {
      method: String(method).toUpperCase(),
      url,
      body: textOf(body),
      override: "",
      navigates: false,
      ...more,
    };
    const id = ++questions;
    const detail = JSON.stringify({ id, step: step.id, request });
    if (dispatchEvent(new CustomEvent(settings.GATE_QUESTION, { detail, cancelable: true }))) return null;
    return new Promise<boolean>((resolve) => answers.set(id, resolve));
  }

  function resend(call: () => unknown): unknown {
    resending = true;
    try {
      return call();
    } finally {
      resending = false;
    }
  }

  function schedule(call: () => unknown, args: unknown[], repeats: boolean): unknown {
    const [step, callback] = [cause(), args[0]];
    if (!step || typeof callback !== "function" || Number(args[1]) > settings.LATE_MS) return call();
    args[0] = function (this: unknown, ...values: unknown[]) {
      if (!repeats) timers.delete(id);
      resume(step);
      return callback.apply(this, values);
    };
    const id = call();
    timers.add(id);
    return id;
  }
  wrap(window, "setTimeout", (call, args) => schedule(call, args, false));
  wrap(window, "setInterval", (call, args) => schedule(call, args, true));
  for (const name of ["clearTimeout", "clearInterval"]) {
    wrap(window, name, (call, [id]) => {
      timers.delete(id);
      return call();
    });
  }

  /** What a reply sets off is the step's doing too. */
  function following(promise: unknown, step = cause()): unknown {
    return step ? (promise as Promise<unknown>).finally(() => resume(step)) : promise;
  }
  for (const name of ["json", "text"]) wrap(Response.prototype, name, (call) => following(call()));

  wrap(window, "fetch", (call, [input, init]) => {
    const step = suspect();
    if (!step) return following(call());
    const base = input instanceof Request ? input : null;
    const { method = base?.method ?? "GET", body, headers = base?.headers } = (init ?? {}) as RequestInit;
    const override = settings.OVERRIDE_HEADERS.map((name) => new Headers(headers).get(name) ?? "").join("");
    const answer = ask(step, method, base?.url ?? input, body ?? base?.body, { override });
    const refuse = () => Promise.reject(new TypeError("Failed to fetch"));
    return following(answer ? answer.then((allowed) => (allowed ? resend(call) : refuse())) : call());
  });

  const opened = new WeakMap<XMLHttpRequest, unknown[]>();
  wrap<XMLHttpRequest>(XMLHttpRequest.prototype, "open", (call, args, request) => {
    opened.set(request, args);
    return call();
  });
  wrap<XMLHttpRequest>(XMLHttpRequest.prototype, "send", (call, [body], request) => {
    const [method = "POST", url = location.href] = opened.get(request) ?? [];
    const step = cause();
    if (step) request.addEventListener("readystatechange", () => resume(step), true);
    const answer = ask(suspect(), method, url, body);
    if (!answer) return call();
    const fail = () => ["error", "loadend"].map((type) => request.dispatchEvent(new ProgressEvent(type)));
    return void answer.then((allowed) => (allowed ? resend(call) : fail()));
  });

  wrap(Navigator.prototype, "sendBeacon", (call, [url, body]) => {
    const answer = ask(suspect(), "POST", url, body);
    void answer?.then((allowed) => allowed && resend(call));
    return answer ? true : call();
  });

  wrap<WebSocket>(WebSocket.prototype, "send", (call, [message], socket) => {
    const answer = ask(suspect(true), "SOCKET", socket.url, message);
    return answer ? void answer.then((allowed) => allowed && resend(call)) : call();
  });

  // A worker's requests are the debugger's to hold, so the step must last until they come. It waits for timers.
  const giveWorkerTime = (ms: number) => open && cause() && setTimeout(() => {}, ms);
  for (const owner of [Worker, window.ServiceWorker].filter(Boolean)) {
    wrap(owner.prototype, "postMessage", (call) => {
      giveWorkerTime(WORKER_REPLY_MS);
      return call();
    });
  }
  wrap(window, "Worker", (call) => {
    giveWorkerTime(WORKER_START_MS);
    return call();
  });

  function askAbout(form: HTMLFormElement, submitter: HTMLElement | null): Promise<boolean> | null {
    // A form's own properties can be shadowed by fields named after them.
    const own = (name: string) =>
      submitter?.getAttribute(`form${name}`) ?? Element.prototype.getAttribute.call(form, name);
    const [method, step] = [own("method")?.toUpperCase(), suspect(!!own("target"))];
    if (!step || method === "DIALOG") return null;
    const [action, fields] = [own("action") || location.href, textOf(new FormData(form, submitter))];
    return method === "POST"
      ? ask(step, method, action, fields)
      : ask(step, "GET", `${action.split("?")[0]}?${fields}`, "", PAGE);
  }
  wrap<HTMLFormElement>(HTMLFormElement.prototype, "submit", (call, _, form) => {
    const answer = askAbout(form, null);
    return answer ? void answer.then((allowed) => allowed && resend(call)) : call();
  });
  const onSubmit = (event: Event) => {
    const { target: form, submitter } = event as SubmitEvent;
    const answer = form instanceof HTMLFormElement && !event.defaultPrevented && askAbout(form, submitter);
    if (!answer) return;
    event.preventDefault();
    void answer.then(
      (allowed) => allowed && resend(() => HTMLFormElement.prototype.requestSubmit.call(form, submitter)),
    );
  };
  listen(window, "submit", onSubmit, false);

  wrap(window, "open", (call, [url]) => {
    const answer = url ? ask(suspect(true), "GET", url, "", PAGE) : null;
    void answer?.then((allowed) => allowed && resend(call));
    return answer ? null : call();
  });
  listen(Reflect.get(window, "navigation") ?? new EventTarget(), "navigate", (event) => {
    const { destination, formData } = event as Event & {
      destination: { url: string; sameDocument: boolean };
      formData: unknown;
    };
    const answer =
      event.cancelable &&
      !formData &&
      !destination.sameDocument &&
      ask(suspect(), "GET", destination.url, "", PAGE);
    if (!answer) return;
    event.preventDefault();
    void answer.then((allowed) => allowed && resend(() => location.assign(destination.url)));
  });

  for (const type of INPUTS) {
    listen(window, type, ({ isTrusted }) => {
      if (open) inputAt = performance.now();
      else if (isTrusted && type.endsWith("down")) [shut, running] = [false, null];
    });
  }
  listen(window, settings.GATE_COMMAND, (event) => {
    event.preventDefault();
    const command: GateCommand = JSON.parse((event as CustomEvent).detail);
    if (command.verb === "open") {
      latest = { id: command.step, until: Number.POSITIVE_INFINITY };
      [open, alone, shut, leaving] = [true, command.alone, false, false];
    } else if (command.verb === "answer") {
      answers.get(command.id)?.(command.allowed);
      answers.delete(command.id);
    } else if (command.verb === "shut" || command.verb === "unshut") shut = command.verb === "shut";
    else {
      if (open && latest) latest.until = performance.now() + settings.LATE_MS;
      open = false;
      leaving ||= command.verb === "leave";
      if (leaving) later(leaveIfDone, settings.LATE_MS + 1);
      leaveIfDone();
    }
  });
}

/** Does nothing where the document is gone or closed to us. Only `open` puts a gate in place. */
export async function tellGate(
  frame: FrameTarget & { documentId: string },
  command: GateCommand,
): Promise<void> {
  try {
    if ((await callFrame(frame, "tellGate", command)) || command.verb !== "open") return;
    const target = { tabId: frame.tabId, documentIds: [frame.documentId] };
    await chrome.scripting.executeScript({
      target,
      world: "MAIN",
      injectImmediately: true,
      func: gate,
      args: [SETTINGS],
    });
    await callFrame(frame, "tellGate", command);
  } catch {
    // The debugger still holds what it can.
  }
}

/** Answers whether a write that a gate holds may go. One of a step that is no longer known may not. */
export function onGateMessage(
  message: Partial<GateMessage> | null,
  { tab, documentId }: chrome.runtime.MessageSender,
  answer: (allowed: boolean) => void,
): boolean {
  if (!message?.heldWrite || !documentId) return false;
  const { request } = message.heldWrite;
  const known = recentStep(message.heldWrite.step);
  if (!known || known.step.tabId !== tab?.id) answer(false);
  else {
    const { step, hold } = known;
    if (hold.isHabit(request)) answer(true);
    else {
      hold.submit(step, request, new AbortController().signal, (allowed) => {
        if (allowed) hold.letPass(request);
        answer(allowed);
      });
    }
  }
  return true;
}
