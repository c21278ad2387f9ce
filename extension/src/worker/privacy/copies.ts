/** Masks copies of a password that show outside its own frame, such as on the page after a login. */

import { MASK, secretPattern } from "../../shared/redact";
import { namesSecret } from "../../shared/secret-names";
import { isCodeLike } from "../../shared/stated-secrets";
import type { TypedSecret } from "../../shared/typed-secrets";

const KEPT_MS = 30 * 60_000;
const MAX_KEPT = 100;
/** These hold ids and pictures, which a mask would break. */
const NO_TEXT =
  /^(.*nodes?|pane|table|run|id|ref|pointed|png|role|kind|risk|state|operations|verdict|outcome)$/;

/** In memory only, and never sent to a frame. A login in a pop-up also counts for the tab that opened it. */
let kept: { value: string; tabs: number[]; until: number }[] = [];

/** A password such as "admin" is also the site's own word, which the run must still be able to read. */
const isDistinct = (value: string): boolean =>
  value.length >= (isCodeLike(value) ? 6 : 8) &&
  !/^(administrator|[*•]+)$/i.test(value) &&
  (isCodeLike(value) || !namesSecret(value));

export function onTypedSecret(
  message: Partial<TypedSecret> | null,
  { tab }: chrome.runtime.MessageSender,
  answer: () => void,
): undefined {
  const value = message?.typedSecret;
  if (typeof value !== "string") return;
  const tabs = [tab?.id, tab?.openerTabId].filter((id) => id !== undefined);
  if (isDistinct(value)) kept = [...kept, { value, tabs, until: Date.now() + KEPT_MS }].slice(-MAX_KEPT);
  answer();
}

export function forgetSecretsOf(tabId: number): void {
  for (const secret of kept) secret.tabs = secret.tabs.filter((id) => id !== tabId);
  kept = kept.filter(({ tabs }) => tabs.length);
}

export function withoutCopies(reply: unknown): unknown {
  kept = kept.filter(({ until }) => until > Date.now());
  const pattern = secretPattern(kept.map(({ value }) => value));
  const masked = (part: unknown, key: string): unknown => {
    if (typeof part === "string") return pattern && !NO_TEXT.test(key) ? part.replace(pattern, MASK) : part;
    if (Array.isArray(part)) return part.map((each) => masked(each, key));
    if (typeof part !== "object" || part === null) return part;
    // A row's cells go by the page's own headers.
    const entries = Object.entries(part).map(([name, each]) => [
      name,
      masked(each, key === "cells" ? "" : name),
    ]);
    return Object.fromEntries(entries);
  };
  return pattern ? masked(reply, "") : reply;
}
