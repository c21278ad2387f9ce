/** Takes secrets out of text and URLs. Pure, so the content script and the worker share it. */

import { cardNumbersIn } from "./card-numbers";
import { statedSecrets } from "./stated-secrets";

export const MASK = "[redacted]";
const URL_MASK = "redacted";

const SECRET_PARAMETER =
  /token|secret|passw|passcode|passphrase|credential|signature|sess(ion)?_?id|api.?key|csrf|xsrf|saml|jwt|(^|[^a-z])(pass|pwd?|key|auth|authorization|code|otp|totp|pin|sig|sid|session|sesskey|sectok|nonce|wpnonce|cvv|cvc|hmac)$/i;
const PARAMETER = /([?&;#])([^=&;#?/]{1,100})=([^&;#]*)/g;
const UUID = /[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}/gi;
const JWT = /eyJ[\w-]{8,}\.[\w-]{4,}\.[\w-]*/g;
/** Also without its scheme, as the browser titles a page that has no title. */
const URL_IN_TEXT =
  /\b[a-z]{3,10}:\/\/[^\s<>"”]+|(?<![\w.-])(?:localhost|[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}|\d+(?:\.\d+){3}|[\w-]+(?=:\d))(?::\d+)?[/?][^\s<>"”]+/gi;
const PRIVATE_KEY =
  /-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----[^-]*(?:-(?!----)[^-]*)*(?:-----END [A-Z ]+-----)?/g;
const API_KEY =
  /\b(?:gh[pousr]_|hf_|npm_|pypi-|whsec_|shpat_|dop_v1_|github_pat_|glpat-|xox[abprs]-|[sr]k_(?:live|test)_|sk-|AKIA|AIza)(?=[\w-]*\d)[\w-]{16,}/g;

function maskCards(text: string, otherNumbers?: ReadonlySet<string>): string {
  let masked = "";
  let copied = 0;
  for (const [start, end] of cardNumbersIn(text)) {
    if (otherNumbers?.has(text.slice(start, end))) continue;
    if (start >= copied) masked += text.slice(copied, start) + MASK;
    copied = Math.max(copied, end);
  }
  return masked + text.slice(copied);
}

/** Random strings keep changing between digits, capitals and small letters; words and slugs do not. */
export function isRandom(run: string): boolean {
  if (/[0-9a-f]{20}/i.test(run) && /\d/.test(run)) return true;
  const changes = run.match(/\d(?=[a-zA-Z])|[a-zA-Z](?=\d)|[a-z](?=[A-Z])|[A-Z](?=[A-Z][a-z])/g)?.length ?? 0;
  return changes >= run.length / (/\d/.test(run) ? 5 : 3.5) || /(?=[a-z]*\d+[a-z])[a-z\d]{24}/.test(run);
}

/** Twelve bits tell two pages apart and say nothing useful about a long random token. */
function maskToken(token: string): string {
  let hash = 0;
  for (let at = 0; at < token.length; at++) hash = (hash * 31 + token.charCodeAt(at)) % 4093;
  return `${URL_MASK}-${hash}`;
}

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

function redactParameters(rest: string, depth: number): string {
  return rest.replace(PARAMETER, (whole, lead: string, name: string, value: string) => {
    if (value && SECRET_PARAMETER.test(decoded(name).replace(/]$/, ""))) return `${lead}${name}=${URL_MASK}`;
    const inner = decoded(value);
    if (!/[?@=]/.test(inner)) return whole;
    const redacted = depth < 3 ? redactUrl(inner, depth + 1) : URL_MASK;
    return redacted === inner ? whole : `${lead}${name}=${encodeURIComponent(wellFormed(redacted))}`;
  });
}

/** Drops credentials and token-like parts, and leaves every other character as it was. */
export function redactUrl(url: string, depth = 0): string {
  const opaque = /^(data|blob|javascript):/i.exec(url);
  if (opaque) return opaque[0];
  const [start = "", scheme = "", host = ""] = /^([a-z][\w+.-]*:\/\/)(?:[^/?#]*@)?([^/?#]*)/i.exec(url) ?? [];
  const rest = redactParameters(url.slice(start.length), depth)
    .replace(JWT, maskToken)
    .replace(UUID, maskToken)
    .replace(/%[0-9a-f]{2}|[\w-]{16,}/gi, (run) => (run.length > 3 && isRandom(run) ? maskToken(run) : run));
  return scheme + host + rest;
}

/** Half a surrogate pair is not valid JSON text for the host. */
export function wellFormed(text: string): string {
  return text.toWellFormed();
}

export const literal = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");

/** A character as it is, or percent-encoded once or twice. Encoders differ in which they leave alone. */
function rawOrEncoded(mark: string): string {
  if (/[a-z\d]/i.test(mark)) return mark;
  const bytes = [...new TextEncoder().encode(mark)].map(
    (byte) => `%(?:25)?${byte.toString(16).padStart(2, "0")}`,
  );
  return `(?:${bytes.join("")}|${literal(mark)})`;
}

function spellings(secret: string): string[] {
  const bare = secret.replace(/[\s-]/g, "");
  if (/^\d+$/.test(bare)) {
    const spaced = [...bare].join("(?:[\\s.+-]|%20){0,3}");
    return [bare.length < 6 ? `(?<!\\d)${bare}(?!\\d)` : spaced];
  }
  const plain = secret.trim().split(/\s+/).map(literal).join("\\s*");
  if (secret.length < 6) return [`(?<![a-z])${plain}(?![a-z])`];
  const anyForm = [...secret.trim()].map((mark) =>
    /\s/.test(mark) ? "(?:\\s|\\+|%20)?" : rawOrEncoded(mark),
  );
  // A label loses its colon and a hint its punctuation, so a long secret is known by its letters too.
  const runs = secret.match(/[\p{L}\p{N}]+/gu) ?? [];
  const skeleton = runs.join("").length >= 8 ? [runs.join("[\\W_]{0,12}")] : [];
  return [plain, anyForm.join(""), ...skeleton];
}

/** Matches any copy of these values. Below three characters a value says nothing and matches everything. */
export function secretPattern(secrets: Iterable<string>): RegExp | null {
  const usable = [...secrets].map(wellFormed).filter((secret) => secret.replace(/[\s-]/g, "").length >= 3);
  usable.sort((a, b) => b.length - a.length);
  const sources = new Set(usable.flatMap((secret) => spellings(secret.slice(0, 2000))));
  return sources.size ? new RegExp([...sources].join("|"), "gi") : null;
}

/**
 * Masks known secrets, those that the text states, card numbers and well-known kinds of key, and redacts its
 * URLs. `otherNumbers` look like card numbers, but are labelled as something else outside this text.
 */
export function redactText(text: string, secrets: RegExp | null, otherNumbers?: ReadonlySet<string>): string {
  let safe = secrets ? text.replace(secrets, MASK) : text;
  if (safe.length < 8) return safe;
  if (/[/?]/.test(safe)) safe = safe.replace(URL_IN_TEXT, (url) => redactUrl(url));
  safe = safe.replace(PRIVATE_KEY, MASK);
  const stated = secretPattern(statedSecrets(safe));
  if (stated) safe = safe.replace(stated, MASK);
  return /\d/.test(safe) ? maskCards(safe.replace(JWT, MASK).replace(API_KEY, MASK), otherNumbers) : safe;
}
