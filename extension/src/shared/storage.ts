/** The extension's storage in the browser profile. What a later version stored is neither read nor overwritten. */

const VERSION = 1;

/** No run may go on without the site rules. The message is for the user. */
export class UnreadableStorage extends Error {}

export async function readStored(keys: string[]): Promise<Record<string, unknown>> {
  const stored = await chrome.storage.local.get(["version", ...keys]).catch(() => {
    throw new UnreadableStorage(
      "The browser could not read Tabhand's site rules: free some disk space, then restart the browser.",
    );
  });
  if (Number(stored.version) > VERSION) {
    throw new UnreadableStorage(
      "The site rules in this browser were written by a newer Tabhand; upgrade, then reload the extension.",
    );
  }
  return stored;
}

export async function writeStored(changes: Record<string, unknown>): Promise<void> {
  await readStored([]);
  await chrome.storage.local.set({ ...changes, version: VERSION });
}
