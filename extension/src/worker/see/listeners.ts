/** Finds the elements that listen to the pointer; a content script cannot see that. */

import { HEARS_BY_EVENT, type Listener } from "../../shared/see";
import { probeListeners } from "./probe";

export type Cdp = (method: string, params?: Record<string, unknown>) => Promise<unknown>;

/** Each costs a round trip the first time that it is met. */
const MAX_LISTENING_NODES = 1000;

/** The debugger's handles on one document and its listening nodes. */
interface Handles {
  document: string;
  nodes: Map<number, Promise<string | undefined>>;
}

const handlesBySession = new WeakMap<Cdp, Handles>();

/** The page controls the world that the probe ran in, so anything may come back. */
function parse(reply: unknown): Listener[] | null {
  try {
    const found: unknown = typeof reply === "string" && reply.length < 4_000_000 ? JSON.parse(reply) : null;
    if (!Array.isArray(found)) return null;
    return found.filter((one) => Array.isArray(one?.[0]) && Number.isInteger(one[2]));
  } catch {
    return null;
  }
}

/** A handle starts with the id of its script context, and one call takes handles of one context only. */
const contextOf = (handle: string): string => handle.slice(0, handle.lastIndexOf("."));

async function probeWith(cdp: Cdp, handles: Handles): Promise<Listener[] | null> {
  const { listeners } = (await cdp("DOMDebugger.getEventListeners", {
    objectId: handles.document,
    depth: -1,
    pierce: true,
  })) as { listeners: { type: string; backendNodeId?: number }[] };
  const heard = new Map<number, number>();
  for (const { type, backendNodeId: node } of listeners) {
    const bit = HEARS_BY_EVENT[type];
    if (bit && node && heard.size < MAX_LISTENING_NODES) heard.set(node, (heard.get(node) ?? 0) | bit);
  }
  const resolve = (backendNodeId: number) =>
    cdp("DOM.resolveNode", { backendNodeId }).then(
      (reply) => (reply as { object: { objectId?: string } }).object.objectId,
      () => undefined,
    );
  // A handle keeps its node alive, so those of nodes that have left the page are let go.
  for (const [node, handle] of handles.nodes) {
    if (!heard.has(node))
      handle.then((objectId) => cdp("Runtime.releaseObject", { objectId })).catch(() => {});
  }
  handles.nodes = new Map([...heard.keys()].map((node) => [node, handles.nodes.get(node) ?? resolve(node)]));
  const bits = [...heard.values()];
  const nodes = (await Promise.all(handles.nodes.values())).flatMap((objectId, at) =>
    objectId && contextOf(objectId) === contextOf(handles.document) ? [{ objectId, hears: bits[at] }] : [],
  );
  const reply = (await cdp("Runtime.callFunctionOn", {
    objectId: handles.document,
    functionDeclaration: String(probeListeners),
    arguments: [
      { value: HEARS_BY_EVENT },
      { value: nodes.map(({ hears }) => hears) },
      ...nodes.map(({ objectId }) => ({ objectId })),
    ],
    returnByValue: true,
    silent: true,
  })) as { result: { value?: unknown } };
  return parse(reply.result.value);
}

/** Only the debugger reveals plain `addEventListener` handlers. */
async function probeByDebugger(cdp: Cdp): Promise<Listener[] | null> {
  const known = handlesBySession.get(cdp);
  // Handles die with their document, and with the session.
  const found = known && (await probeWith(cdp, known).catch(() => null));
  if (found) return found;
  const reply = (await cdp("Runtime.evaluate", { expression: "document" })) as {
    result: { objectId: string };
  };
  const handles: Handles = { document: reply.result.objectId, nodes: new Map() };
  handlesBySession.set(cdp, handles);
  return probeWith(cdp, handles);
}

export async function findListeners(
  tabId: number,
  frameId: number,
  cdp: Cdp | null,
): Promise<Listener[] | null> {
  const found = cdp && frameId === 0 ? await probeByDebugger(cdp).catch(() => null) : null;
  if (found) return found;
  const [reply] = await chrome.scripting
    .executeScript({
      target: { tabId, frameIds: [frameId] },
      world: "MAIN",
      injectImmediately: true,
      func: probeListeners,
      args: [HEARS_BY_EVENT, []],
    })
    .catch(() => []);
  return parse(reply?.result);
}
