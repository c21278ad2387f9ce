/** Judges whether a field is for a secret, by its type, its past, its names and what stands around it. */

import { isCardNumber } from "../../shared/card-numbers";
import { namesSecret, ORDINARY_CODE, wordsOfLabel } from "../../shared/secret-names";
import { flatParent, labelsOf, referenced } from "./flat";

export type Field = HTMLInputElement | HTMLTextAreaElement;

const SECRET_AUTOCOMPLETE = /password|one-time-code|cc-number|cc-csc/;
const TEXT_TYPES = new Set(["text", "tel", "number", "password", "textarea", "hidden"]);
const TYPED = "input:not([type=hidden],[type=checkbox],[type=radio],[type=submit],[type=button]),textarea";
const BARE_CODE =
  /^(?:(?:please )?(?:enter|type|paste|input)(?: in)? )?(?:the |your )?(?:code|código)\b(?! name)/;
const ASKS_FOR_CODE = /^(?:please )?(?:enter|type|paste|input)(?: in)? (?:the|your) code\b/;
const CODE_WAS_SENT =
  /\b(?:sent|texted|e-?mailed|verify|verification|authenticat\w+|two[ -](?:factor|step)|2fa|sms|\d[ -]digit|gesendet|geschickt|envoyé|enviado|enviamos)/i;
const HIDES_IT =
  /^(?:hide|mask|conceal)$|\b(?:hide|show|reveal|toggle) (?:the )?(?:password|secret|key)\b|\beye (?:slash|off)\b/;
/** A form that asks for a code and nothing else has no more text than this. */
const SHORT_FORM = 600;

const probed = new WeakSet<Field>();
const verdicts = new Map<string, boolean>();

export function soundsSecret(label: string): boolean {
  if (!label) return false;
  if (verdicts.size > 2000) verdicts.clear();
  if (!verdicts.has(label)) verdicts.set(label, namesSecret(label));
  return verdicts.get(label) === true;
}

/** Short text just before a field that has no label of its own. */
function leadingText(field: Element): string {
  let at: Node | null = field;
  for (let climbed = 0; at && at !== document.body && climbed < 3; climbed++, at = at.parentNode) {
    for (let before = at.previousSibling; before; before = before.previousSibling) {
      if (before instanceof Element) {
        if (before.matches("style,script")) continue;
        const controls = "input:not([type=hidden]),select,textarea,button,a,h1,h2,h3";
        if (before.matches(controls) || before.querySelector(controls)) return "";
      }
      const text = before instanceof Comment ? "" : before.textContent?.trim();
      if (text) return text.length <= 60 ? text : "";
    }
  }
  return "";
}

/** The field, and each custom element that is no more than a wrapping for it. */
function withHosts(field: Element): Element[] {
  const root = field.getRootNode();
  const wraps = root instanceof ShadowRoot && root.querySelectorAll(TYPED).length <= 1;
  return wraps ? [field, ...withHosts(root.host)] : [field];
}

function labelsFor(element: Element): string[] {
  const labels = [...labelsOf(element), ...referenced(element, "aria-labelledby")].map((l) => l.textContent);
  labels.push(element.getAttribute("aria-label") ?? "", element.getAttribute("label") ?? "");
  if (!element.matches(TYPED)) {
    const slotted = element.textContent.trim();
    labels.push(element.closest("label")?.textContent ?? "", slotted.length <= 60 ? slotted : "");
  }
  if (!labels.some(Boolean)) labels.push(leadingText(element));
  labels.push(element.getAttribute("placeholder") ?? "", element.getAttribute("title") ?? "");
  return labels.filter(Boolean);
}

/** The field's ancestors, from the nearest, for as long as they hold no other field. */
function* wrappers(field: Element, levels: number): Generator<Element> {
  let at = flatParent(field);
  for (let up = 0; at && up < levels && at.childElementCount < 20; up++, at = flatParent(at)) {
    if (at.querySelectorAll(TYPED).length > 1) return;
    yield at;
  }
}

/** "Code" alone may be a discount or a product's. The text around it tells. */
function asksForSentCode(field: Field, labels: string[]): boolean {
  const said = labels.map(wordsOfLabel);
  if (!said.some((label) => BARE_CODE.test(label))) return false;
  if (ORDINARY_CODE.test(`${said} ${field.name} ${field.id}`)) return false;
  for (const wrapper of wrappers(field, 5)) {
    const text = (wrapper as HTMLElement).innerText ?? "";
    if (text.length > SHORT_FORM) break;
    if (/promo|discount|coupon|voucher|gift|referral|rabatt|gutschein/i.test(text)) return false;
    if (CODE_WAS_SENT.test(text)) return true;
  }
  return said.some((label) => ASKS_FOR_CODE.test(label) || CODE_WAS_SENT.test(label));
}

/**
 * "Show password" may have been pressed before the run, and leaves no trace in the DOM. But Chromium remembers, and
 * turns spell checking off for such a field (seen in 156) unless an attribute decides.
 */
function wasPassword(field: Field): boolean {
  const inherited = (flatParent(field) as HTMLElement | null)?.spellcheck;
  if (field.type !== "text" || !inherited) return false;
  const own = field.getAttribute("spellcheck");
  if (own === null) return !field.spellcheck;
  // The page can see this, so it is done once, and only where there is a value to protect.
  const isDue = !probed.has(field) && field.value !== "";
  probed.add(field);
  if (!isDue) return false;
  field.removeAttribute("spellcheck");
  const was = !field.spellcheck;
  field.setAttribute("spellcheck", own);
  return was;
}

/** Some pages show a password by putting a new field in its place, with a button that hides it again. */
function hasHideButton(field: Field): boolean {
  const buttons = [...wrappers(field, 2)].flatMap((wrapper) =>
    wrapper.matches("body,form,tr") ? [] : [...wrapper.querySelectorAll("button,[role=button],i,svg")],
  );
  return buttons.some((button) =>
    [button.textContent, ...["aria-label", "title", "class"].map((name) => button.getAttribute(name))].some(
      (text) => text && HIDES_IT.test(wordsOfLabel(text)),
    ),
  );
}

function isDeclaredSecret(element: Element): boolean {
  const purpose = element.getAttribute("autocomplete") ?? "";
  // Sites put new-password on ordinary fields to keep autofill away.
  const isDecoy = purpose === "new-password" && element.matches("[role=combobox]");
  if (SECRET_AUTOCOMPLETE.test(purpose) && !isDecoy) return true;
  if (element.getAttribute("type") === "password") return true;
  return soundsSecret(element.getAttribute("name") ?? "") || soundsSecret(element.id);
}

export function looksSecret(field: Field): boolean {
  if (field.type === "password" || wasPassword(field)) return true;
  if (!TEXT_TYPES.has(field.type)) return isCardNumber(field.type === "search" ? field.value : "");
  const selves = withHosts(field);
  if (selves.some(isDeclaredSecret)) return true;
  if (field.type === "hidden") return false;
  const labels = selves.flatMap(labelsFor);
  if (labels.some(soundsSecret) || asksForSentCode(field, labels)) return true;
  if (isCardNumber(field.value, labels[0]?.trim() ?? field.name)) return true;
  if (field.value.length < 3) return false;
  const masking = getComputedStyle(field).getPropertyValue("-webkit-text-security");
  return (masking !== "" && masking !== "none") || (field.type === "text" && hasHideButton(field));
}

const isShort = (box: HTMLInputElement): boolean =>
  (box.maxLength > 0 && box.maxLength <= 6) || /^\d{4,6}$/.test(box.value);

/** The row of boxes over which one secret is spread, if this field is in one: a code, or a card number. */
export function secretBoxes(field: Field): HTMLInputElement[] {
  if (!(field instanceof HTMLInputElement) || !isShort(field)) return [];
  const isSingle = field.maxLength === 1;
  let at = field.parentElement;
  for (let up = 0; at && up < 3 && at.childElementCount < 40; at = at.parentElement, up++) {
    const all = [...at.querySelectorAll<HTMLInputElement>(isSingle ? 'input[maxlength="1"]' : TYPED)];
    if (all.length < (isSingle ? 4 : 2)) continue;
    if (isSingle) return all.length <= 8 ? all : [];
    const boxes = all.slice(all.indexOf(field), all.indexOf(field) + 4);
    if (boxes.length < 3 || !boxes.every(isShort)) return [];
    const group = field.closest("fieldset,[role=group]");
    const name = group?.getAttribute("aria-label") ?? group?.querySelector("legend")?.textContent ?? "";
    const label = labelsFor(field)[0]?.trim() ?? "";
    if (isCardNumber(boxes.map((box) => box.value).join(" "), name.trim() || label)) return boxes;
    const areAlike = boxes.length === 4 && boxes.every((box) => box.maxLength === 4);
    return areAlike && (soundsSecret(name) || looksSecret(field)) ? boxes : [];
  }
  return [];
}
