/** Reads the body of the answer to a write. APIs often report a failure with status 200. */

import type { ReplyMessage } from "../../shared/act";
import { safeLine } from "../see/secrets";

const ERROR_KEY =
  /^(err|errors?|error_?(messages?|msg|description)|(user|field|validation)_?errors|exception|fault)$/i;
const VERDICT_KEY = /^(ok|success(ful)?|saved|valid|result)$/i;
const STATUS_KEY = /^(status|result|state|type|level)$/i;
const FAILED = /^(error|fail(ed|ure)?|invalid|denied|rejected)$/i;
const WORDS_KEY = /message|msg|detail|reason|description|title|text/i;
/** GraphQL puts a mutation's own errors two levels down: data, then the mutation's name. */
const MAX_DEPTH = 2;

function wordsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  if (!value || typeof value !== "object") return [];
  const entries = Object.entries(value);
  const said = entries.filter(([key]) => WORDS_KEY.test(key));
  return (said.length ? said : entries).flatMap(([, inner]) => wordsIn(inner));
}

function isEmpty(value: unknown): boolean {
  return !value || (typeof value === "object" && Object.values(value).every(isEmpty));
}

/** Null if the body reports no failure. */
function errorIn(body: unknown, depth = 0): string | null {
  if (!body || typeof body !== "object") return null;
  const entries = Object.entries(body);
  // A stored record may have a field called "error" or a status of "failed". A report has no id.
  const isRecord = "id" in body && !("jsonrpc" in body);
  for (const [key, value] of isRecord ? [] : entries) {
    if (ERROR_KEY.test(key) && !isEmpty(value)) return wordsIn(value).join(" ") || saidBeside(entries);
    const fails = VERDICT_KEY.test(key) && value === false && key !== "result";
    if (fails || (STATUS_KEY.test(key) && typeof value === "string" && FAILED.test(value))) {
      const errors = entries.filter(([other]) => ERROR_KEY.test(other)).map(([, inner]) => inner);
      return wordsIn(errors).join(" ") || saidBeside(entries);
    }
  }
  if (depth >= MAX_DEPTH || isRecord) return null;
  return entries.map(([, inner]) => errorIn(inner, depth + 1)).find((error) => error !== null) ?? null;
}

function saidBeside(entries: [string, unknown][]): string {
  return entries.flatMap(([key, value]) => (WORDS_KEY.test(key) ? wordsIn(value) : [])).join(" ");
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

/** `report` comes from the page's own world, so nothing in it is trusted. */
export function noteReply(report: string): void {
  const { url, status, body } = (parsed(report) ?? {}) as Record<string, unknown>;
  if (typeof url !== "string" || typeof body !== "string") return;
  const json = parsed(body);
  const signIn = json === null && /<input[^>]+type=["']?password/i.test(body) && /<title/i.test(body);
  const isPlain = json === null && !body.includes("<");
  const refusal = Number(status) >= 400 ? (isPlain ? body : wordsIn(json).join(" ")) : null;
  const error = errorIn(json) || (refusal ?? errorIn(json));
  if (!signIn && error === null) return;
  const message: ReplyMessage = { failedReply: { url, signIn, error: safeLine(error, 200) } };
  chrome.runtime.sendMessage(message).catch(() => {});
}
