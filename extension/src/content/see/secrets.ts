/** Knows which fields hold secrets, and takes their values out of every string that leaves the frame. */

import { redactText, redactUrl, secretPattern, wellFormed } from "../../shared/redact";
import { tellSecret } from "../secrets/api";
import { type Field, looksSecret, secretBoxes } from "./secret-fields";
import { shownSecrets } from "./shown-secrets";

const UNSEEN = /[\p{Cc}\u00ad\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]/gu;
const MAX_REMEMBERED = 1000;

const everSecret = new WeakSet<Element>();
const values = new Set<string>();
/** Order and tracking numbers that would pass for card numbers without their label. */
let otherNumbers = new Set<string>();
const shadowRoots = new Set<ShadowRoot>();
/** Within one task: rows repeat their buttons, columns and headings. */
const scrubbedLines = new Map<string, string>();
/** Undefined until it is next needed. */
let pattern: RegExp | null | undefined;
let fresh = false;
let version = 0;

/** Goes up with each secret learnt: text scrubbed before that must be scrubbed again. */
export const secretsVersion = (): number => version;

/** A field that was ever secret stays so: "show password" changes its type. */
export function isSecret(element: Element): boolean {
  if (everSecret.has(element)) return true;
  const field = element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;
  if (!field || !looksSecret(element)) return false;
  everSecret.add(element);
  return true;
}

export function markSecret(element: Element): void {
  everSecret.add(element);
  remember((element as Field).value ?? element.textContent);
  if (!element.matches("[type=hidden]")) tellSecret((element as Field).value ?? "");
}

/** A secret may be typed and its field removed between two readings, so it is learnt as the user leaves it. */
export function noteField(event: Event): void {
  const [field] = event.composedPath();
  if (field instanceof Element && isSecret(field) && event.type !== "focusin") markSecret(field);
}

function remember(value: string): void {
  if (!value || values.has(value)) return;
  values.add(value);
  version++;
  if (values.size > MAX_REMEMBERED) values.delete(values.values().next().value as string);
  pattern = undefined;
  scrubbedLines.clear();
}

/**
 * Learns the values now in secret fields. They are remembered after a field is cleared or removed. A reading
 * of the whole page gives its shadow roots, and then the page's text is searched as well.
 */
export function collectSecrets(roots?: Iterable<ShadowRoot>): void {
  for (const root of roots ?? []) shadowRoots.add(root);
  for (const root of shadowRoots) if (!root.host.isConnected) shadowRoots.delete(root);
  if (roots) {
    const shown = shownSecrets([document.documentElement, ...shadowRoots]);
    for (const secret of shown.secrets) remember(secret);
    otherNumbers = shown.otherNumbers;
    scrubbedLines.clear();
  }
  for (const root of [document, ...shadowRoots]) {
    for (const field of root.querySelectorAll<Field>("input:not([type=checkbox],[type=radio]),textarea")) {
      const boxes = secretBoxes(field);
      if (boxes.length) {
        for (const box of boxes) everSecret.add(box);
        remember(boxes.map((box) => box.value).join(""));
      } else if (field.type === "password" || field.value.length >= (field.type === "hidden" ? 6 : 1)) {
        if (isSecret(field)) markSecret(field);
      }
    }
  }
  // Page scripts cannot run before this task ends, so one collection serves all of its strings.
  fresh = true;
  queueMicrotask(() => {
    fresh = false;
    scrubbedLines.clear();
  });
}

export function scrub(text: string): string {
  if (!fresh) collectSecrets();
  if (pattern === undefined) pattern = secretPattern(values);
  return redactText(text, pattern, otherNumbers);
}

function cut(text: string, limit: number): string {
  return wellFormed(text.length > limit ? `${text.slice(0, limit - 1).trimEnd()}…` : text);
}

/** One line, scrubbed and only then cut, so that no half of a secret survives. */
export function safeLine(text: string | null | undefined, limit = 160): string {
  if (!text) return "";
  if (!fresh) collectSecrets();
  let line = scrubbedLines.get(text);
  if (line === undefined) {
    line = scrub(text.replace(/\s+/g, " ").replace(UNSEEN, "")).trim();
    scrubbedLines.set(text, line);
  }
  return cut(line, limit);
}

/** As `safeLine`, keeping line breaks and tabs. */
export function safeText(text: string, limit: number): string {
  return cut(scrub(text.replace(UNSEEN, (mark) => ("\n\t".includes(mark) ? mark : ""))), limit);
}

export function safeUrl(url: string, limit = 300): string {
  return cut(redactUrl(scrub(url)), limit);
}
