/** Asks the page's own world which elements listen to the pointer; a content script cannot see that. */

import type { Listener } from "../../shared/see";
import { probeListeners } from "./probe";

export type Cdp = (method: string, params?: Record<string, unknown>) => Promise<unknown>;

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

/** Only the debugger's console API reveals plain `addEventListener` handlers. */
async function probeByDebugger(cdp: Cdp): Promise<Listener[] | null> {
  const reply = (await cdp("Runtime.evaluate", {
    expression: `(${probeListeners})(getEventListeners)`,
    includeCommandLineAPI: true,
    returnByValue: true,
    silent: true,
  }).catch(() => null)) as { result?: { value?: unknown } } | null;
  return parse(reply?.result?.value);
}

export async function findListeners(
  tabId: number,
  frameId: number,
  cdp: Cdp | null,
): Promise<Listener[] | null> {
  const found = cdp && frameId === 0 ? await probeByDebugger(cdp) : null;
  if (found) return found;
  const [reply] = await chrome.scripting
    .executeScript({
      target: { tabId, frameIds: [frameId] },
      world: "MAIN",
      injectImmediately: true,
      func: probeListeners as () => string,
    })
    .catch(() => []);
  return parse(reply?.result);
}
