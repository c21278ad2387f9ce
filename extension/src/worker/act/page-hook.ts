/**
 * Tells the content script what work an input set in motion. Nothing in the DOM shows that a debounce
 * timer is running, so without this a run would either sleep after every key or miss late results.
 * It also passes on the answers to writes. A page can see the hook and lie to it, but that only changes
 * how long we wait, or makes its own save look refused.
 */

import { HOOK_COMMAND, HOOK_REPORT } from "../../shared/act";

// Runs in the page's own world, as text: it can use nothing from outside its body.
function hook(commandEvent: string, reportEvent: string): void {
  const command = (detail: string) =>
    dispatchEvent(new CustomEvent(commandEvent, { detail, cancelable: true }));
  if (!command("present")) return;

  /** Work begun this soon after an input or an awaited reply is taken to follow from it. */
  const CAUSE_MS = 40;
  const MAX_DEPTH = 3;
  /** How late a timer may be, as in a throttled tab, and how late a frame, before we stop waiting. */
  const LATE_MS = 1200;
  const FRAME_MS = 100;
  const BACKGROUND = Number.POSITIVE_INFINITY;
  const INPUTS = [
    "keydown",
    "keyup",
    "input",
    "change",
    "mousedown",
    "mouseup",
    "click",
    "dblclick",
    "contextmenu",
    "submit",
    "focusout",
  ];
  const pending = new Map<unknown, number>();
  const frames = new Map<number, FrameRequestCallback>();
  const removal = new AbortController();
  const restorers: (() => void)[] = [];
  let longestMs = 0;
  let causeUntil = 0;
  let causeDepth = 0;
  let running: { depth: number; delay: number } | null = null;

  const report = (detail: string) => dispatchEvent(new CustomEvent(reportEvent, { detail }));
  const cause = (depth: number) => {
    causeUntil = performance.now() + CAUSE_MS;
    causeDepth = depth;
  };
  const depthNow = () => {
    if (!longestMs) return BACKGROUND;
    if (running) return running.depth + 1;
    const inInput = INPUTS.includes(window.event?.type ?? "");
    return inInput ? 0 : performance.now() < causeUntil ? causeDepth : BACKGROUND;
  };
  const expect = (key: unknown, ms: number) => pending.set(key, performance.now() + ms);
  const listen = (type: string, listener: (event: Event) => void) =>
    addEventListener(type, listener, { capture: true, signal: removal.signal });

  // A proxy keeps the name, length and source text that pages sometimes check.
  function wrap(
    owner: object,
    name: string,
    around: (call: () => unknown, args: unknown[], self: unknown) => unknown,
  ) {
    const original = Reflect.get(owner, name);
    if (typeof original !== "function") return;
    const proxy = new Proxy(original, {
      apply(target, self, args) {
        const call = () => Reflect.apply(target, self, args);
        return removal.signal.aborted ? call() : around(call, args, self);
      },
    });
    Reflect.set(owner, name, proxy);
    restorers.push(() => Reflect.get(owner, name) === proxy && Reflect.set(owner, name, original));
  }

  function schedule(call: () => unknown, args: unknown[], isFrame: boolean): unknown {
    const callback = args[0];
    if (typeof callback !== "function") return call();
    const delay = isFrame ? 0 : Number(args[1]) || 0;
    // A timer that sets itself again is a clock, not a reply.
    const ticking = delay > 50 && running?.delay === delay;
    let depth = ticking || delay > longestMs ? BACKGROUND : depthNow();
    const run = function (this: unknown, ...values: unknown[]) {
      const outer = running;
      running = { depth, delay };
      if (isFrame) frames.delete(id as number);
      if (pending.delete(key) && !isFrame) cause(depth + 1);
      depth = BACKGROUND;
      try {
        return callback.apply(this, values);
      } finally {
        running = outer;
      }
    };
    args[0] = run;
    const id = call();
    const key = isFrame ? `frame ${id}` : id;
    if (depth <= MAX_DEPTH) expect(key, isFrame ? FRAME_MS : delay + LATE_MS);
    if (isFrame) frames.set(id as number, run);
    return id;
  }

  for (const name of ["setTimeout", "setInterval"])
    wrap(window, name, (call, args) => schedule(call, args, false));
  wrap(window, "requestAnimationFrame", (call, args) => schedule(call, args, true));
  for (const name of ["clearTimeout", "clearInterval"]) {
    wrap(window, name, (call, [id]) => {
      pending.delete(id);
      return call();
    });
  }
  wrap(window, "cancelAnimationFrame", (call, [id]) => {
    pending.delete(`frame ${id}`);
    frames.delete(id as number);
    return call();
  });

  // The worker sees requests too, but a moment later, and cannot tell what their replies set off.
  function awaitReply(): (() => void) | null {
    const depth = depthNow();
    if (depth > MAX_DEPTH) return null;
    const key = {};
    expect(key, 1000);
    return () => pending.delete(key) && cause(depth + 1);
  }
  const MAX_REPLY = 200_000;
  const writes = (method: unknown) => !/^(get|head|options)$/i.test(String(method ?? "get"));
  const tell = (url: unknown, status: number, body: unknown) => {
    const text = typeof body === "string" ? body : JSON.stringify(body);
    const address = new URL(String(url), document.baseURI).href;
    if (text?.length <= MAX_REPLY) report(`reply ${JSON.stringify({ url: address, status, body: text })}`);
  };
  wrap(window, "fetch", (call, [input, init]) => {
    const replied = awaitReply();
    const request = input instanceof Request ? input : null;
    const answer = call() as Promise<Response>;
    if (!writes((init as RequestInit | undefined)?.method ?? request?.method))
      return replied ? answer.finally(replied) : answer;
    return answer
      .then((response) => {
        if (/json|html|plain/.test(response.headers.get("content-type") ?? "")) {
          expect(response, 1000);
          const read = response.clone().text();
          const told = read.then((body) => tell(request?.url ?? input, response.status, body));
          void told.catch(() => {}).then(() => pending.delete(response));
        }
        return response;
      })
      .finally(() => replied?.());
  });
  const written = new WeakMap<object, unknown>();
  wrap(XMLHttpRequest.prototype, "open", (call, [method, url], request) => {
    written.set(request as object, writes(method) && url);
    return call();
  });
  wrap(XMLHttpRequest.prototype, "send", (call, _, self) => {
    const [request, replied] = [self as XMLHttpRequest, awaitReply()];
    const url = written.get(request);
    if (url)
      request.addEventListener("load", () => tell(url, request.status, request.response), { once: true });
    if (replied) request.addEventListener("loadend", replied, { once: true });
    return call();
  });

  for (const name of ["alert", "confirm", "prompt"]) {
    wrap(window, name, (call, [text]) => {
      report(`dialog ${String(text ?? "")}`);
      return call();
    });
  }
  wrap(window, "open", (call, [, , features]) => {
    const opened = call();
    if (!opened && !/noopener|noreferrer/.test(String(features))) report("blocked");
    return opened;
  });

  for (const type of INPUTS) listen(type, () => running || cause(0));
  listen(commandEvent, (event) => {
    const [verb, argument] = String((event as CustomEvent).detail).split(" ");
    if (verb === "present") event.preventDefault();
    else if (verb === "cause") cause(0);
    else if (verb === "caused" && depthNow() <= MAX_DEPTH + 1) event.preventDefault();
    else if (verb === "arm") {
      longestMs = Number(argument);
      if (!longestMs) pending.clear();
    } else if (verb === "poll") {
      // A hidden tab draws no frames, so content that waits for one would never appear.
      const overdue = (id: number) => Number(pending.get(`frame ${id}`)) < performance.now();
      for (const [id, callback] of document.hidden || [...frames.keys()].some(overdue) ? [...frames] : []) {
        if (!frames.has(id)) continue;
        try {
          callback(performance.now());
        } catch (error) {
          reportError(error);
        }
        cancelAnimationFrame(id);
      }
      for (const [key, due] of pending) if (due < performance.now()) pending.delete(key);
      if (pending.size) event.preventDefault();
    } else if (verb === "remove") {
      removal.abort();
      for (const restore of restorers) restore();
    }
  });
}

/** Does nothing where the hook is already in place, or the document is gone or closed to us. */
export async function installHook(tabId: number, documentId: string): Promise<void> {
  await chrome.scripting
    .executeScript({
      target: { tabId, documentIds: [documentId] },
      world: "MAIN",
      injectImmediately: true,
      func: hook,
      args: [HOOK_COMMAND, HOOK_REPORT],
    })
    .catch(() => {});
}
