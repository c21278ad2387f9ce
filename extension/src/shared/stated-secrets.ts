/** Finds a secret that a sentence states, as in "Temporary password: …" or "482913 is your login code". */

import { CODE, KEY, ORDINARY_CODE, PASSWORD } from "./secret-names";

const VALUE = `["'“‘«„]?([^\\s"“”‘’«»<>。，]{3,200})`;
const OWNER = "(?: (?:for|of|für|de|pour|para) [^\\s:]+(?: [^\\s:]+){0,2}?)?";
const IS = "is(?: now)?|(?:(?:was|has been|is) )?(?:set|reset|changed) to|ist|lautet|est|es";
const LINK = `( ?[:：=] ?| (?:${IS}):? | ?[是为は][:：]? ?| )`;
const NAME_THEN_VALUE = new RegExp(
  `(?:(${PASSWORD})|(${CODE})|(\\b(?:your|ihr|dein|votre|tu) (?:code|código))|${KEY})(?=${OWNER}${LINK}${VALUE}( \\d{3,4}\\b)?(.?))`,
  "gi",
);
const VALUE_THEN_NAME = new RegExp(
  `([\\w-]{4,40}) (?:is|ist|est|es) (?:your|ihr|dein|votre|tu) ((?:\\S+ ){0,3}?)(?:${PASSWORD}|${CODE}|code\\b)`,
  "gi",
);
const NEXT_PARAMETER = /&\w+=.*/;
const DATE_OR_AMOUNT =
  /^(?:\d{1,4}([./-])\d\d?\1\d{1,4}(?:T.*)?|\d\d?:\d\d.*|[$€£¥]?\d+(?:[.,]\d+)+%?|[$€£¥]\d+)$/;
const ADDRESS = /^(?:\w+:\/\/|www\.|[^@]+@[^@]+\.\p{L}{2,}$)/u;
/** What a page says of a password, in the place where it might give one. */
const REMARK =
  /^(?:\p{Lu}?\p{Ll}+(?:ed|ing|ble|ory|ive|ent|ly|al|lich|ig|oire|ori[oa]|ct[oa]?)|none|never|unknown|hidden|invalid|empty|weak|strong|medium|good|fair|change|reset|edit|show|forgot|wrong|yes)$/iu;

export const withoutPunctuation = (word: string): string => word.replace(/^["'“‘«„(]+|["'”’»).,;:]+$/gu, "");

/** Not a word, a date, an amount or an address: it has digits, a symbol inside, or capitals among small letters. */
export function isCodeLike(word: string): boolean {
  if (word.length < 4 || DATE_OR_AMOUNT.test(word) || ADDRESS.test(word)) return false;
  return /\d|\p{L}[!$#%&*@^_+]+\p{L}|\p{Ll}\p{Lu}.*\p{Ll}\p{Lu}/u.test(word);
}

function isPassword(value: string, link: string, endsLine: boolean): boolean {
  if (isCodeLike(value)) return link !== " " || (value.length >= 6 && !/^\d+-\p{L}+$/u.test(value));
  if (link === " " || !endsLine || REMARK.test(value) || !/^\p{L}[\p{L}!-]+$/u.test(value)) return false;
  // After "is", only a word longer than most in a dictionary is taken for a password.
  return value.length >= (/[:：=]/.test(link) ? 6 : 12);
}

export function statedSecrets(text: string): string[] {
  const found: string[] = [];
  for (const match of text.matchAll(NAME_THEN_VALUE)) {
    const [, password, code, bareCode, link = "", raw = "", group = "", next] = match;
    const value = withoutPunctuation(raw.replace(NEXT_PARAMETER, ""));
    if (value.includes("redacted")) continue;
    if (password) {
      if (isPassword(value, link, !next || /[.,;]$/.test(raw) || next === "\t")) found.push(value);
    } else if (code || bareCode) {
      // "Pin 1042" is an order to pin something, and "your code is SAVE20" a discount.
      if (link === " " && /^[Pp]in$/.test(code ?? "")) continue;
      if (/^\d{3,10}$/.test(value)) found.push(value + group);
      else if (code && link !== " " && isCodeLike(value)) found.push(value);
    } else if (isCodeLike(value) && value.length >= (link === " " ? 16 : 8)) found.push(value);
  }
  for (const [, value = "", kind = ""] of text.matchAll(VALUE_THEN_NAME)) {
    if (isCodeLike(value) && !ORDINARY_CODE.test(kind)) found.push(value);
  }
  return found;
}
