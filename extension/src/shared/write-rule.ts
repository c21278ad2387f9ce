/**
 * Tells a request that writes from one that reads, polls or reports. Free of I/O.
 *
 * A GET reads unless its address gives a command. Anything else writes unless it shows that it does not.
 */

import { addressCommands, commands, wordsOf } from "./command-words";
import type { Outgoing } from "./writes";

const READ_METHODS = ["GET", "HEAD", "OPTIONS", "PROPFIND", "REPORT", "SEARCH", "QUERY"];
/** Not "read" or "check": /messages/7/read marks a message, and /tasks/7/check ticks a task. */
const READING =
  /^(get|fetch|load|find|(?!re)[a-z]*search|query|lookup|suggest(ions?)?|autocomplete|typeahead|preview|markup|markdown|count|datatables?)$/;
/** These name a thing as often as they name an act, so alone they say nothing. */
const READING_IN_A_PHRASE = /^(list|filter|show|render|describe|validate)$/;
const CHANGING =
  /^(create|add|new|insert|update|upsert|edit|set|put|patch|write|store|move|rename|reorder|toggle|change|upload|import|assign|start|stop|charge|and|or|prefs?|preferences?|settings?|saved)$/;
const REPORTING =
  /^(collect|analytics|telemetry|metrics|vitals|rum|beacon|pageviews?|matomo|piwik|csp|heartbeat|keepalive|ping|pong|poll|longpoll(ing)?)$/;
const TRACKERS =
  /(^|\.)(google-analytics|analytics\.google|doubleclick|googletagmanager|sentry|segment|mixpanel|amplitude|hotjar|clarity|nr-data|datadoghq|browser-intake-datadoghq|plausible|posthog|fullstory|cloudflareinsights)\.[a-z]+$/;
const TRACKING_PATH = /\/(track(ing)?|events?|logs?|stats|batch|[ept])\/?$/i;
const TRACKING_BODY =
  /page_?view|impression|anonymous_?id|distinct_?id|\bevent(_?(name|type))?"?[:=]\s*"?\w*(click|view|scroll|hover|open|nav)/i;
/** Fields that ask for part of a list, and those that may come with them. Compared without `_` and `-`. */
const ASKING =
  /^(q|query|term|search\w*|keywords?|draw|secho|startrow|offset|limit|skip|take|first|pagesize|perpage|rows|cursor|page(no|num|number|index)?)$/;
const ACCOMPANYING =
  /^(start|length|size|count|from|after|before|endrow|columns|fields|order(by)?|dir(ection)?|sort\w*|sidx|sord|nd|filter\w*|where|facets|group\w*|\w+cols|pivotmode|lang|locale|\w*(csrf|token|nonce)\w*|)$/;
const OPERATION_FIELDS = [
  "action",
  "method",
  "op",
  "operation",
  "call",
  "cmd",
  "command",
  "do",
  "fn",
  "func",
  "type",
  "event",
];

type Fields = Record<string, unknown>;

function parsed(body: string): unknown {
  try {
    return JSON.parse(body);
  } catch {
    return undefined;
  }
}

const isFields = (value: unknown): value is Fields => typeof value === "object" && value !== null;

/** The fields of a JSON object or of a form, in either of its encodings. */
export function fieldsOf(body: string): Fields {
  const json = parsed(body);
  if (json !== undefined) return isFields(json) ? json : {};
  if (!body.startsWith("--"))
    return /^[^\s=]+=/.test(body) ? Object.fromEntries(new URLSearchParams(body)) : {};
  const parts = body.matchAll(/; name="([^"]*)".*\r\n(?:.+\r\n)*\r\n(.*)/g);
  return Object.fromEntries([...parts].map(([, name, value]) => [name, value]));
}

const changes = (words: string[]): boolean =>
  words.some((word) => CHANGING.test(word)) || commands(words.join(" "));

function namesRead(name: string): boolean {
  const words = wordsOf(name.replace(/\.(php|aspx?|ashx|jsp|json|cgi|do)$/, ""));
  const reads = (word: string) => READING.test(word) || (words.length > 1 && READING_IN_A_PHRASE.test(word));
  // As in "invoicesByCustomer".
  const selects = words[1] === "by" && /[^s]s$/.test(words[0] ?? "");
  return (selects || words.some(reads)) && !changes(words);
}

const namesReport = (name: string): boolean =>
  REPORTING.test(wordsOf(name.replace(/\.\w+$/, "")).at(-1) ?? "") && !changes(wordsOf(name));

/** Null if it is no GraphQL call. */
function graphqlReads(call: Fields): boolean | null {
  const { query, operationName, extensions } = call;
  if (
    typeof query === "string" &&
    /^(\s|#.*\n)*(\{|(query|mutation|subscription|fragment)\b[^{]*\{)/.test(query)
  )
    return !/(^|[\s}])mutation\b[^{}]*\{/.test(query);
  // A persisted call sends only its name.
  return typeof operationName === "string" && extensions ? namesRead(operationName) : null;
}

/** What a call says that it does: `method` in JSON-RPC, `action` in a form. Some nest it in `params`. */
function operationsOf(fields: Fields): string[] {
  const inner = isFields(fields.params) ? [fields.params.method] : [];
  return [...OPERATION_FIELDS.map((name) => fields[name]), ...inner].filter((one) => typeof one === "string");
}

function asksForRows(fields: Fields): boolean {
  const names = Object.keys(fields).map((name) => name.replace(/[[.].*|[_-]/g, "").toLowerCase());
  // DataTables' own two fields, to which a page may add any filter.
  if (names.includes("draw") && names.includes("length")) return true;
  return (
    names.some((name) => ASKING.test(name)) &&
    names.every((name) => ASKING.test(name) || ACCOMPANYING.test(name))
  );
}

function callReads(call: unknown): boolean {
  if (Array.isArray(call)) return call.length > 0 && call.every(callReads);
  if (!isFields(call)) return false;
  const operations = operationsOf(call);
  const named = operations.some((name) => namesRead(name) || namesReport(name));
  return graphqlReads(call) ?? (named && !operations.some((name) => changes(wordsOf(name))));
}

function postReads(url: URL, body: string): boolean {
  if (TRACKERS.test(url.hostname) && !url.pathname.startsWith("/api/0/")) return true;
  if (url.searchParams.has("sentry_key")) return true;
  if (url.searchParams.has("EIO")) return messageReads(body);
  const json = parsed(body);
  const fields = { ...Object.fromEntries(url.searchParams), ...fieldsOf(body) };
  const graphql = graphqlReads(fields);
  if (graphql !== null) return graphql;
  const path = url.pathname.split("/").filter(Boolean);
  const [last = "", operations] = [path.at(-1), operationsOf(fields)];
  if (addressCommands(url, false) || [last, ...operations].some((name) => changes(wordsOf(name))))
    return false;
  if (/^\s*(insert|update|delete|drop|alter|create)\s/i.test(String(fields.sql ?? fields.query ?? "")))
    return false;
  if (callReads(Array.isArray(json) ? json : fields) || namesRead(last)) return true;
  // Under a record, such a word is something done to it: /invoices/7/collect.
  if (namesReport(last) && !/^\d+$/.test(path.at(-2) ?? "")) return true;
  if (TRACKING_PATH.test(url.pathname) && TRACKING_BODY.test(body)) return true;
  return asksForRows(fieldsOf(body));
}

/** Socket.IO puts a number before its JSON, and sends bare numbers to keep the line open. */
function messageReads(text: string): boolean {
  const bare = text.replace(/^\d+/, "");
  const message = parsed(bare);
  if (message === undefined) return !bare || namesReport(bare) || bare === "probe";
  if (Array.isArray(message) && typeof message[0] === "string") return callReads({ event: message[0] });
  if (!isFields(message)) return false;
  const listens = /^((un)?subscribe|connection_init|complete|typing|presence)$/.test(
    operationsOf(message)[0] ?? "",
  );
  return (
    (isFields(message.payload) ? graphqlReads(message.payload) : null) ?? (listens || callReads(message))
  );
}

/** The method that the server will go by. */
export function methodOf({ method, url, body, override }: Outgoing): string {
  const asked = override || new URL(url).searchParams.get("_method") || fieldsOf(body)._method;
  return typeof asked === "string" && /^[a-z]{3,8}$/i.test(asked) ? asked.toUpperCase() : method;
}

export function isWrite(request: Outgoing): boolean {
  if (request.method === "SOCKET") return !messageReads(request.body);
  const url = new URL(request.url);
  if (!/^https?:$/.test(url.protocol) || request.method === "OPTIONS") return false;
  const method = methodOf(request);
  if (!READ_METHODS.includes(method)) return method !== "POST" || !postReads(url, request.body);
  if (TRACKERS.test(url.hostname)) return false;
  return (
    addressCommands(url, request.navigates) || graphqlReads(Object.fromEntries(url.searchParams)) === false
  );
}

/** A POST that names no command, as a script may send for the next page of a list. */
export function isPlainPost(request: Outgoing): boolean {
  if (methodOf(request) !== "POST") return false;
  const [url, fields] = [new URL(request.url), fieldsOf(request.body)];
  return (
    !addressCommands(url, false) &&
    graphqlReads(fields) !== false &&
    !operationsOf(fields).some((name) => changes(wordsOf(name)))
  );
}

/** The same for each poll of a series, which differ only in their counters and clocks. */
export function habitOf({ method, url, body }: Outgoing): string {
  const [path, query = ""] = url.split("?", 2);
  // Chrome reports a form's fields in one order to the debugger, and in another to `webRequest`.
  const fields = Object.entries(fieldsOf(body)).map((field) => JSON.stringify(field));
  const content = fields.length ? String(fields.sort()) : body;
  return `${method} ${path} ${`${query} ${content.slice(0, 500)}`.replace(/\d+/g, "0")}`;
}

/** A request by which a page keeps its own login alive, as it does on any load. */
export function renewsLogin(request: Outgoing): boolean {
  if (methodOf(request) !== "POST" || request.navigates) return false;
  const fields = fieldsOf(request.body);
  if (fields.grant_type === "refresh_token") return true;
  const mutation = /^\s*mutation\b[^{]*\{\s*(\w+)\s*(\([^)]*\))?\s*(\{[^{}]*\})?\s*\}\s*$/.exec(
    String(fields.query ?? ""),
  )?.[1];
  const path = new URL(request.url).pathname.split("/").filter(Boolean).slice(-2);
  const words = wordsOf(mutation ?? path.join(" "));
  const has = (pattern: RegExp) => words.some((word) => pattern.test(word));
  const isOfLogin = has(/^(o?auth\w*|token|session|jwt|login)$/) && !has(/^\d+$/);
  return (
    isOfLogin && (has(/^(refresh|renew)$/) || (words.at(-1) === "token" && /^(\{\})?$/.test(request.body)))
  );
}
