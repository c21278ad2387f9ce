/** The sites that other programs may read. Kept in the browser profile, where the host can't change them. */

import { originOf } from "./sites";
import { readStored, writeStored } from "./storage";

export interface ReaderGrant {
  /** The program that asked for it. */
  agent: string;
  at: number;
  /** Origins that may be read in this site's frames, and nowhere else. */
  frames: string[];
}

export type ReaderGrants = Record<string, ReaderGrant>;

const KEY = "readers";

const isOrigin = (text: unknown) => typeof text === "string" && originOf(text) === text;

/** A damaged entry grants nothing. */
export async function readGrants(): Promise<ReaderGrants> {
  const stored = (await readStored([KEY])) as { [KEY]?: Record<string, Partial<ReaderGrant> | null> };
  const sound = Object.entries(stored[KEY] ?? {}).flatMap(([origin, grant]) =>
    isOrigin(origin) && typeof grant?.at === "number" && Array.isArray(grant.frames)
      ? [[origin, { agent: String(grant.agent), at: grant.at, frames: grant.frames.filter(isOrigin) }]]
      : [],
  );
  return Object.fromEntries(sound);
}

/** The worker and the options page both write, and a revoked grant must not come back with a stale copy. */
function change(edit: (grants: ReaderGrants) => ReaderGrants): Promise<void> {
  return navigator.locks.request(KEY, async () => writeStored({ [KEY]: edit(await readGrants()) }));
}

export function grantSite(origin: string, agent: string): Promise<void> {
  return change((grants) => ({ [origin]: { agent, at: Date.now(), frames: [] }, ...grants }));
}

export function grantFrames(site: string, origins: string[]): Promise<void> {
  return change((grants) => {
    const grant = grants[site];
    if (grant) grant.frames = [...new Set([...grant.frames, ...origins])];
    return grants;
  });
}

export function revoke(origins: string[]): Promise<void> {
  return change((grants) => Object.fromEntries(Object.entries(grants).filter(([o]) => !origins.includes(o))));
}

export function watchGrants(listener: (grants: ReaderGrants) => void): () => void {
  const update = () => void readGrants().then(listener);
  chrome.storage.local.onChanged.addListener(update);
  update();
  return () => chrome.storage.local.onChanged.removeListener(update);
}
