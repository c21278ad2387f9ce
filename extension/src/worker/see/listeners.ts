/** Finds the elements that listen to the pointer; a content script cannot see that. */

import { HEARS_BY_EVENT, type Listener, MAX_FRAMES } from "../../shared/see";
import { sessionsWithin } from "../act/debugger";
import { within } from "../waiting";
import { probeListeners } from "./probe";

/** `sessionId` names the session of a frame that runs in another process. */
export type Cdp = (method: string, params?: Record<string, unknown>, sessionId?: string) => Promise<unknown>;

/** Each costs a round trip the first time that it is met. */
const MAX_LISTENING_NODES = 1000;
const FRAME_PATIENCE_MS = 1500;

/** The debugger's handles on one document and its listening nodes. */
interface Handles {
  document: string;
  nodes: Map<number, Promise<string | undefined>>;
}

interface Listening {
  objectId: string;
  hears: number;
}

/** The listening nodes of one subframe, and the session that reaches them. */
interface Subframe {
  cdp: Cdp;
  path: string;
  nodes: Listening[];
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

/** The listening nodes of a document, and of the frames in it that share its process. */
async function listeningNodes(cdp: Cdp, handles: Handles): Promise<Listening[]> {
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
  return (await Promise.all(handles.nodes.values())).flatMap((objectId, at) =>
    objectId ? [{ objectId, hears: bits[at] ?? 0 }] : [],
  );
}

async function callOn(cdp: Cdp, objectId: string, code: unknown, values: object[] = []): Promise<unknown> {
  const call = { objectId, functionDeclaration: String(code), arguments: values };
  const reply = await cdp("Runtime.callFunctionOn", { ...call, returnByValue: true, silent: true });
  return (reply as { result: { value?: unknown } }).result.value;
}

async function probeIn(cdp: Cdp, owner: string, nodes: Listening[]): Promise<Listener[] | null> {
  const known = [{ value: HEARS_BY_EVENT }, { value: nodes.map(({ hears }) => hears) }];
  return parse(
    await callOn(cdp, owner, probeListeners, [...known, ...nodes.map(({ objectId }) => ({ objectId }))]),
  );
}

async function newHandles(cdp: Cdp): Promise<Handles> {
  const reply = (await cdp("Runtime.evaluate", { expression: "document" })) as {
    result: { objectId: string };
  };
  return { document: reply.result.objectId, nodes: new Map() };
}

// Runs in a frame's own world, as text. It agrees with the path of a FramePlace.
function pathOfFrame(): string {
  const path: number[] = [];
  for (let at: Window = window; at.parent !== at && path.length < 30; at = at.parent) {
    const { parent } = at;
    path.unshift(Array.from({ length: parent.length }, (_, index) => parent[index]).indexOf(at));
  }
  return String(path);
}

function byFrame(cdp: Cdp, nodes: Listening[]): Promise<Subframe[]> {
  const groups = [...Map.groupBy(nodes, ({ objectId }) => contextOf(objectId)).values()];
  const pathOf = ([node]: Listening[]) => callOn(cdp, node?.objectId ?? "", pathOfFrame).catch(() => "");
  return Promise.all(groups.map(async (nodes) => ({ cdp, nodes, path: String(await pathOf(nodes)) })));
}

/** Serves one reading of a tab. Only the debugger reveals plain `addEventListener` handlers. */
export class ListenerFinder {
  /** Found with the top frame's, in the frames that share its process. */
  private nearby: Listening[] = [];
  private subframes: Promise<Subframe[]> | undefined;

  constructor(
    private readonly tabId: number,
    private readonly cdp: Cdp | null,
  ) {}

  /** `path` is that of the frame's FramePlace. Null if the frame could not be probed. */
  async find(frameId: number, path: number[]): Promise<Listener[] | null> {
    const { cdp, tabId } = this;
    const found = cdp && (await (frameId ? this.inSubframe(cdp, path) : this.inTop(cdp)).catch(() => null));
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

  private async inTop(cdp: Cdp): Promise<Listener[] | null> {
    const probe = async (handles: Handles) => {
      const nodes = await listeningNodes(cdp, handles);
      const isOwn = ({ objectId }: Listening) => contextOf(objectId) === contextOf(handles.document);
      this.nearby = nodes.filter((node) => !isOwn(node));
      return probeIn(cdp, handles.document, nodes.filter(isOwn));
    };
    const known = handlesBySession.get(cdp);
    // Handles die with their document, and with the session.
    const found = known && (await probe(known).catch(() => null));
    if (found) return found;
    const handles = await newHandles(cdp);
    handlesBySession.set(cdp, handles);
    return probe(handles);
  }

  private async inSubframe(cdp: Cdp, path: number[]): Promise<Listener[] | null> {
    this.subframes ??= Promise.all([byFrame(cdp, this.nearby), this.inOtherProcesses(cdp)]).then((all) =>
      all.flat(),
    );
    const [frame, rival] = (await this.subframes).filter((each) => each.path === String(path));
    const owner = frame?.nodes[0]?.objectId;
    return owner && !rival ? probeIn(frame.cdp, owner, frame.nodes) : null;
  }

  private async inOtherProcesses(cdp: Cdp): Promise<Subframe[]> {
    const search = async (sessionId: string) => {
      const inner: Cdp = (method, params) => cdp(method, params, sessionId);
      const nodes = await listeningNodes(inner, await newHandles(inner));
      return byFrame(inner, nodes);
    };
    // A hidden frame that hangs, such as an advertisement's, must not hold up the table.
    const searches = sessionsWithin(cdp)
      .slice(0, MAX_FRAMES)
      .map((id) =>
        within(
          FRAME_PATIENCE_MS,
          search(id).catch(() => []),
        ),
      );
    return (await Promise.all(searches)).flatMap((found) => found ?? []);
  }
}
