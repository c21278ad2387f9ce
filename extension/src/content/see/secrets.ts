/** Knows which fields hold secrets, and takes their values out of every string that leaves the frame. */

import { isCardNumber, redactText, redactUrl, secretPattern, wellFormed } from "../../shared/redact";
import { labelsOf, referenced } from "./flat";

type Field = HTMLInputElement | HTMLTextAreaElement;

const SECRET_AUTOCOMPLETE = /password|one-time-code|cc-number|cc-csc/;
const SECRET_WORDS = new RegExp(
  [
    "pass ?(word|wd|code|phrase)|passwort|kennwort|mot de passe|contraseña|wachtwoord|lösenord|adgangskode",
    "salasana|hasło|heslo|jelszó|şifre|пароль|密码|密碼|パスワード|暗証|비밀번호|كلمة (المرور|السر)|סיסמה",
    "验证码|驗證碼|認証コード|確認コード|인증 ?번호|卡号|カード番号|номер карты|код подтверждения",
    "\\b(pwd?|senha|parola|[th]?otp|cv[vcn]|csc|ccn|mnemonic)\\b|\\bpin\\b(?! ?code)|^(user |new |old )?pass( \\d)?$",
    "one ?time (code|pin)|(\\b2 ?fa|\\bmfa|two ?factor)( code| token|$)|(seed|recovery) phrase",
    "(verification|security|authentication|authenticator|auth|sms|recovery|backup|login|digit) code",
    "(card|\\bcc) ?(number|num\\b|no\\b)|(credit|debit) card$|kartennummer|numéro de (la )?carte",
    "número d[eo] (la )?(tarjeta|cartão)|(bestätigungs|sicherheits|einmal)code|prüfnummer|cryptogramme",
    "code de (vérification|sécurité)|código de (verifica|segur)",
    "(api|secret|private|access) ?key$|\\b(secret|token)$",
  ].join("|"),
);
// "Password hint" and "Email for the reset of your password" are about a secret without being one.
const ABOUT_A_SECRET = /\b(hint|search|filter|length|policy|user ?name|e ?mail( address)? (for|to))\b/;
const TEXT_TYPES = new Set(["text", "tel", "number", "password", "textarea", "hidden"]);
const UNSEEN = /[\p{Cc}\u00ad\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]/gu;
const MAX_REMEMBERED = 1000;

const everSecret = new WeakSet<Element>();
const values = new Set<string>();
const verdicts = new Map<string, boolean>();
const shadowRoots = new Set<ShadowRoot>();
/** Within one task: rows repeat their buttons, columns and headings. */
const scrubbedLines = new Map<string, string>();
/** Undefined until it is next needed. */
let pattern: RegExp | null | undefined;
let fresh = false;
let version = 0;

/** Goes up with each secret learnt: text scrubbed before that must be scrubbed again. */
export const secretsVersion = (): number => version;

export function soundsSecret(label: string): boolean {
  if (!label) return false;
  if (verdicts.size > 2000) verdicts.clear();
  if (!verdicts.has(label)) verdicts.set(label, namesSecret(label));
  return verdicts.get(label) === true;
}

function namesSecret(label: string): boolean {
  const words = label
    .slice(0, 200)
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .replace(/([a-z])(\d)/gi, "$1 $2")
    .toLowerCase()
    .replace(/[\s_\-[\].:*()]+/g, " ")
    .trim();
  return SECRET_WORDS.test(words) && !ABOUT_A_SECRET.test(words);
}

/** Short text just before a field that has no label of its own. */
function leadingText(field: Field): string {
  let at: Node | null = field;
  for (let climbed = 0; at && at !== document.body && climbed < 3; climbed++, at = at.parentNode) {
    for (let before = at.previousSibling; before; before = before.previousSibling) {
      if (before instanceof Element) {
        const controls = "input:not([type=hidden]),select,textarea,button,a,h1,h2,h3";
        if (before.matches(controls) || before.querySelector(controls)) return "";
      }
      const text = before instanceof Comment ? "" : before.textContent?.trim();
      if (text) return text.length <= 40 ? text : "";
    }
  }
  return "";
}

function looksSecret(field: Field): boolean {
  if (field.type === "password") return true;
  if (!TEXT_TYPES.has(field.type)) return isCardNumber(field.type === "search" ? field.value : "");
  if (SECRET_AUTOCOMPLETE.test(field.getAttribute("autocomplete") ?? "")) {
    // Sites put new-password on ordinary fields to keep autofill away.
    const decoy = field.getAttribute("autocomplete") === "new-password" && field.matches("[role=combobox]");
    if (!decoy) return true;
  }
  if (soundsSecret(field.name) || soundsSecret(field.id)) return true;
  if (field.type === "hidden") return false;
  const labels = [...labelsOf(field), ...referenced(field, "aria-labelledby")].map((l) => l.textContent);
  labels.push(field.getAttribute("aria-label") ?? "");
  if (!labels.some(Boolean)) labels.push(leadingText(field));
  if ([...labels, field.placeholder, field.title].some((text) => text && soundsSecret(text))) return true;
  if (isCardNumber(field.value)) return true;
  const masking =
    field.value.length >= 3 ? getComputedStyle(field).getPropertyValue("-webkit-text-security") : "";
  return masking !== "" && masking !== "none";
}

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
}

/** A secret may be typed and its field removed between two readings, so it is learnt as the user leaves it. */
export function noteField(event: Event): void {
  const [field] = event.composedPath();
  if (field instanceof Element && isSecret(field) && event.type !== "focusin") markSecret(field);
}

/** A code typed into a row of one-character boxes. */
function codeBoxes(field: Field): HTMLInputElement[] {
  if (field.maxLength !== 1) return [];
  for (let at = field.parentElement, up = 0; at && up < 3; at = at.parentElement, up++) {
    const boxes = [...at.querySelectorAll<HTMLInputElement>('input[maxlength="1"]')];
    if (boxes.length >= 4) return boxes.length <= 8 ? boxes : [];
  }
  return [];
}

function remember(value: string): void {
  if (!value || values.has(value)) return;
  values.add(value);
  version++;
  if (values.size > MAX_REMEMBERED) values.delete(values.values().next().value as string);
  pattern = undefined;
  scrubbedLines.clear();
}

/** Learns the values now in secret fields. They are remembered after a field is cleared or removed. */
export function collectSecrets(roots: Iterable<ShadowRoot> = []): void {
  for (const root of roots) shadowRoots.add(root);
  for (const root of shadowRoots) if (!root.host.isConnected) shadowRoots.delete(root);
  for (const root of [document, ...shadowRoots]) {
    for (const field of root.querySelectorAll<Field>("input:not([type=checkbox],[type=radio]),textarea")) {
      const boxes = codeBoxes(field);
      if (boxes.length) {
        everSecret.add(field);
        remember(boxes.map((box) => box.value).join(""));
      } else if (field.type === "password" || field.value.length >= (field.type === "hidden" ? 6 : 1)) {
        if (isSecret(field)) remember(field.value);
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
  return redactText(text, pattern);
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
