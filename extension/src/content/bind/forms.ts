/** What a form would send: all of it to compare, and what a person can read of it for the card. */

import type { FieldValue } from "../../shared/binding";
import { within } from "../act/nodes";
import type { Box, Control } from "../see/box";
import { EntryWriter } from "../see/entries";
import { holds } from "../see/flat";
import { isField } from "../see/roles";
import { recordOf } from "../see/rows";
import { safeText } from "../see/secrets";
import type { Survey } from "../see/survey";
import { nativeSelectOf } from "../see/values";
import { isRecent } from "./lines";

export interface Held {
  name: string;
  value: string;
  hidden: boolean;
}

const FIELDS = `input:not([type=submit], [type=button], [type=image], [type=reset]), select, textarea,
  [contenteditable]:not([contenteditable=false]), [aria-checked], [aria-valuenow]:not([role=progressbar])`;
/** Fields that prove who is sending, and say nothing of what is sent. */
const PROOF =
  /csrf|xsrf|nonce|authenticity|verification.?token|sectok|sesskey|captcha|turnstile|^_*(form.?)?token$/i;
const RANDOM = /^(?=.*\d)(?=.*[a-z])[\w+/=.-]{20,}$/i;
const NAMES_A_RECORD =
  /(^|[^a-z])(u?u|gu)?ids?($|[^a-z])|[a-z]Ids?\b|card|payment|account|^[\da-f]{8}-[\da-f]{4}-/;
const MAX_VALUE = 2000;

function valueIn(field: Element): string {
  // Chrome tells the page of a saved login only once the user has touched it.
  if (field.matches(":autofill") && field.closest("form")?.querySelector("[type=password]"))
    return "autofilled";
  if (field instanceof HTMLSelectElement)
    return JSON.stringify([...field.selectedOptions].map(({ value }) => value));
  if (field instanceof HTMLInputElement && /^(checkbox|radio)$/.test(field.type))
    return field.checked ? `on ${field.value}` : "";
  if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) return field.value;
  return field.ariaChecked ?? field.ariaValueNow ?? field.textContent;
}

/** Unticked boxes and empty fields are left out, so a list may gain a row and still send the same. */
export function heldIn(roots: Element[]): Held[] {
  const fields = roots.flatMap((root) => [
    ...within(root, FIELDS, Number.POSITIVE_INFINITY),
    // A form's own properties can be shadowed by fields named after them.
    ...(root instanceof HTMLFormElement
      ? (Reflect.get(HTMLFormElement.prototype, "elements", root) as HTMLFormControlsCollection)
      : []),
  ]);
  return [...new Set(fields)]
    .filter((field) => field.matches(FIELDS) && !field.matches(":disabled"))
    .map((field) => {
      const hidden = field.matches("[type=hidden]") || !field.checkVisibility();
      return { name: field.getAttribute("name") ?? "", value: valueIn(field), hidden };
    })
    .filter(({ name, value, hidden }) => value && value !== "false" && !(hidden && PROOF.test(name)));
}

function rotated(then: Held, now: Held): boolean {
  const values = [then.value, now.value];
  if (!then.hidden || !now.hidden) return false;
  if (values.every(isRecent)) return true;
  return (
    values.every((value) => RANDOM.test(value)) &&
    ![now.name, now.value].some((text) => NAMES_A_RECORD.test(text))
  );
}

export function holdsTheSame(then: Held[], now: Held[]): boolean {
  const same = (old: Held, fresh?: Held) =>
    old.name === fresh?.name && (old.value === fresh.value || rotated(old, fresh));
  return then.length === now.length && then.every((old, at) => same(old, now[at]));
}

/** What the markup gave it. Frameworks that keep the markup up to date make this the present value. */
function loadedValue(control: Control): string | null {
  const field = nativeSelectOf(control) ?? control.box.element;
  if (field instanceof HTMLSelectElement) {
    const options = [...field.options];
    const marked = options.filter(({ defaultSelected }) => defaultSelected);
    const loaded = marked.length || field.multiple ? marked : options.slice(0, 1);
    const same = options.every((option) => option.selected === loaded.includes(option));
    return same ? null : loaded.map(({ label }) => label).join(", ");
  }
  if (!(field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement)) return null;
  if (field instanceof HTMLInputElement && /^(checkbox|radio)$/.test(field.type))
    return field.checked === field.defaultChecked ? null : "";
  return field.value === field.defaultValue ? null : field.defaultValue;
}

export function isFieldOf(form: Element, { box }: Control): boolean {
  return (box.element as HTMLInputElement).form === form || holds(form, box.element);
}

/** `ticks` are the boxes that select rows, which the card lists as rows. */
export function valuesOf(form: Element, sender: Box, ticks: Element[], survey: Survey): FieldValue[] {
  const writer = new EntryWriter(survey, []);
  const fields = survey.controls.filter(
    (control) => isField(control) && isFieldOf(form, control) && !ticks.includes(control.box.element),
  );
  const values = fields.flatMap((control): FieldValue[] => {
    const entry = writer.entry(control);
    const name = entry.name || entry.hint || "";
    if (entry.secret) return entry.filled ? [{ name, value: null, was: null }] : [];
    const loaded = loadedValue(control);
    const was = loaded === null ? null : safeText(loaded, MAX_VALUE);
    const row = recordOf(control.box);
    // A long editable list would bury the changes under its other rows.
    if (entry.in_header || (was === null && row && row !== recordOf(sender) && row.group.count > 3))
      return [];
    if (entry.role === "radio")
      return entry.checked ? [{ name: entry.group || "Choice", value: name, was }] : [];
    if (entry.checked != null)
      return entry.checked || was !== null ? [{ name, value: entry.checked ? "on" : "off", was }] : [];
    return entry.value || was ? [{ name, value: entry.value ?? "", was }] : [];
  });
  return values.toSorted((a, b) => Number(a.was === null) - Number(b.was === null));
}
