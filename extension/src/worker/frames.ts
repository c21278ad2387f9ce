/** Typed calls from the worker into a page's frames. The content bundle is injected on first use. */

import type { FrameApi } from "../shared/frame";

export interface FrameTarget {
  tabId: number;
  /** The top frame if neither this nor `documentId` is given. */
  frameId?: number;
  /** Pins the call to one document: it fails if the frame has navigated since. */
  documentId?: string;
}

export interface FrameResult<T> {
  frameId: number;
  documentId: string;
  result: T;
}

type Method = keyof FrameApi;
type Returned<M extends Method> = Awaited<ReturnType<FrameApi[M]>>;
type Reply = { absent?: true; error?: string; value?: unknown };

/** The frame navigated, closed, or is one that extensions may not enter. */
export class FrameGone extends Error {}

let blockedOrigins = "";

/** Makes every frame of these origins unreachable, with all frames inside it. Takes a regular expression. */
export function blockOrigins(source: string | null): void {
  blockedOrigins = source ?? "";
}

// Runs in the frame. JSON text crosses both ways: it keeps nulls, and is quicker than Chrome's converter.
async function invoke(method: string, args: string, blocked: string): Promise<string> {
  const origins = [origin, location.origin, ...location.ancestorOrigins];
  if (blocked && origins.some((each) => new RegExp(blocked).test(each))) return "";
  const api = (globalThis as { tabhand?: Record<string, (...values: unknown[]) => unknown> }).tabhand;
  // An element with this id would show through as a global, so look for the method itself.
  if (typeof api?.[method] !== "function") return '{"absent":true}';
  try {
    const values = (JSON.parse(args) as { value?: unknown }[]).map((boxed) => boxed.value);
    const value = await api[method](...values);
    await api.secretsTold?.();
    return JSON.stringify({ value });
  } catch (error) {
    return JSON.stringify({ error: String(error) });
  }
}

async function execute(
  target: chrome.scripting.InjectionTarget,
  method: Method,
  args: unknown[],
): Promise<FrameResult<Reply>[]> {
  const results = await chrome.scripting.executeScript({
    target,
    injectImmediately: true,
    func: invoke,
    args: [method, JSON.stringify(args.map((value) => ({ value }))), blockedOrigins],
  });
  // Asked for a document in the back-forward cache, Chrome runs the script in the one that replaced it.
  const asked = results.filter(({ documentId }) => target.documentIds?.includes(documentId) ?? true);
  // A blocked document gives no result, nor does one that unloads during the call.
  return asked.flatMap(({ frameId, documentId, result }) =>
    result ? [{ frameId, documentId, result: JSON.parse(result) as Reply }] : [],
  );
}

async function call(
  target: chrome.scripting.InjectionTarget,
  method: Method,
  args: unknown[],
): Promise<FrameResult<Reply>[]> {
  const replies = await execute(target, method, args).catch((error: Error) => {
    throw new FrameGone(error.message);
  });
  const settled = await Promise.all(
    replies.map(async (reply) => {
      if (!reply.result.absent) return [reply];
      const document = { tabId: target.tabId, documentIds: [reply.documentId] };
      try {
        await chrome.scripting.executeScript({
          target: document,
          injectImmediately: true,
          files: ["content.js"],
        });
        return await execute(document, method, args);
      } catch {
        return [];
      }
    }),
  );
  return settled.flat().filter((reply) => !reply.result.absent);
}

/** Rejects with FrameGone if the frame can't be reached, and with a plain Error if the method threw. */
export async function callFrame<M extends Method>(
  { tabId, frameId = 0, documentId }: FrameTarget,
  method: M,
  ...args: Parameters<FrameApi[M]>
): Promise<Returned<M>> {
  const target = documentId ? { tabId, documentIds: [documentId] } : { tabId, frameIds: [frameId] };
  const [reply] = await call(target, method, args);
  if (!reply) throw new FrameGone("The page changed during the call.");
  if (reply.result.error !== undefined) throw new Error(reply.result.error);
  return reply.result.value as Returned<M>;
}

/** Subframes that can't be reached, or in which the method threw, are left out. */
export async function callAllFrames<M extends Method>(
  tabId: number,
  method: M,
  ...args: Parameters<FrameApi[M]>
): Promise<FrameResult<Returned<M>>[]> {
  const replies = await call({ tabId, allFrames: true }, method, args);
  const top = replies.find((reply) => reply.frameId === 0);
  if (top?.result.error !== undefined) throw new Error(top.result.error);
  return replies
    .filter((reply) => reply.result.error === undefined)
    .map((reply) => ({ ...reply, result: reply.result.value as Returned<M> }));
}
