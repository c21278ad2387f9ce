/** The whole addresses of pages whose ids were masked, so that an undo can go back to them. Only in memory. */

const MAX_KEPT = 200;
const TAGGED = /\bredacted-\d/;
const UNTAGGED = /\bredacted\b(?!-\d)/;

const whole = new Map<string, string>();

export function noteAddress(shown: string, address: string): void {
  if (!TAGGED.test(shown) || UNTAGGED.test(shown)) return;
  whole.delete(shown);
  whole.set(shown, address);
  if (whole.size > MAX_KEPT) whole.delete(whole.keys().next().value as string);
}

/** Undefined for a masked one that is no longer known. */
export const unmasked = (shown: string): string | undefined =>
  TAGGED.test(shown) ? whole.get(shown) : shown;
