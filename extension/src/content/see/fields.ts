/** Writes a field's type, value, options and constraints into its entry. A secret's value is never read. */

import type { Element as Entry, Option } from "../../shared/protocol.gen";
import { MAX_OPTIONS, TAKES_SEVERAL } from "../../shared/see";
import type { Control } from "./box";
import { tagBoxOf } from "./chips";
import { takesOf } from "./listeners";
import { bestMatches } from "./matching";
import { wasRejected } from "./notices";
import { hasStateClass, TEXT_ROLES } from "./roles";
import { soundsSecret } from "./secret-fields";
import { isSecret, markSecret, safeLine, safeText } from "./secrets";
import { segmentedType } from "./segments";
import { textOf } from "./text";
import {
  ariaState,
  drawnPlaceholder,
  heldValue,
  isMultiSelect,
  nativeSelectOf,
  optionsOf,
  type RawOption,
} from "./values";

const MAX_VALUE = 2000;
/** Options in all the selects of one table; past it each select keeps only a few. */
const OPTION_BUDGET = 2000;
const PROMPT = /^(select|choose|pick)\b.*(\.\.\.|…)$/i;
const INVALID_CLASS = /^(is-invalid|invalid|error|has-error|errors)$/;

export class FieldWriter {
  private optionsLeft = OPTION_BUDGET;

  constructor(private readonly words: string[]) {}

  write(control: Control, entry: Entry): void {
    const { box, kind } = control;
    const field = box.element as HTMLInputElement;
    const native = nativeSelectOf(control);
    const typed = TEXT_ROLES.has(control.role);
    entry.input_type =
      native || kind === "select"
        ? "select"
        : kind === "rich" || kind === "code"
          ? kind
          : box.tag === "input" || box.tag === "textarea"
            ? field.type
            : "";
    if (kind === "segments") entry.input_type = segmentedType(box.element);
    if (!entry.input_type) delete entry.input_type;
    // A label that only this pass finds may still make a field secret.
    if (
      typed &&
      kind !== "select" &&
      !native &&
      !/^(email|search|url|date|range)$/.test(field.type) &&
      soundsSecret(entry.name ?? "")
    )
      markSecret(field);
    if (typed && isSecret(field)) {
      entry.secret = true;
      if (field.value ?? textOf(box)) entry.filled = true;
    } else {
      const options = control.role === "combobox" || native ? optionsOf(control) : [];
      const value = heldValue(control, options);
      const prompts = kind === "select" && PROMPT.test(value ?? "");
      if (prompts) entry.placeholder = safeLine(value, 100);
      if (value !== null) entry.value = prompts ? "" : safeText(value, MAX_VALUE);
      if (options.length) entry.options = this.boundedOptions(options);
    }
    this.writeConstraints(control, entry);
  }

  private writeConstraints(control: Control, entry: Entry): void {
    const { box, kind, backing } = control;
    const field = box.element as HTMLInputElement;
    const placeholder =
      box.attribute("placeholder") ||
      box.attribute("aria-placeholder") ||
      box.attribute("data-placeholder") ||
      (kind === "select" ? drawnPlaceholder(box) : backing?.getAttribute("placeholder"));
    if (placeholder) entry.placeholder = safeLine(placeholder, 100);
    if (placeholder && !entry.name) entry.name = entry.placeholder;
    const ranged = field.type === "range";
    const [minimum, maximum] = [
      box.attribute("min") || box.attribute("aria-valuemin"),
      box.attribute("max") || box.attribute("aria-valuemax"),
    ];
    if (minimum || ranged) entry.minimum = safeLine(minimum || "0", 40);
    if (maximum || ranged) entry.maximum = safeLine(maximum || "100", 40);
    const source = (backing ?? field) as HTMLInputElement;
    if (
      source.multiple ||
      takesOf(field) & TAKES_SEVERAL ||
      (kind !== "select" && TEXT_ROLES.has(control.role) && tagBoxOf(box)) ||
      ariaState(control, "aria-multiselectable") ||
      (kind === "select" && isMultiSelect(box))
    )
      entry.multiple = true;
    const purpose = source.getAttribute("autocomplete")?.trim().toLowerCase() ?? "";
    if (!entry.secret && /^(?!on$|off$)[a-z\d -]{2,60}$/.test(purpose))
      entry.autocomplete = safeLine(purpose);
    if (source.required || ariaState(control, "aria-required")) entry.required = true;
    if (field.readOnly || ariaState(control, "aria-readonly")) entry.read_only = true;
    const styledInvalid = box.closest((above) => above.fields <= 1 && hasStateClass(above, INVALID_CLASS), 3);
    if (
      ariaState(control, "aria-invalid") ||
      wasRejected(source) ||
      styledInvalid ||
      source.matches(":user-invalid")
    )
      entry.invalid = true;
  }

  private boundedOptions(options: RawOption[]): Option[] {
    const limit = Math.max(20, Math.min(MAX_OPTIONS, this.optionsLeft));
    let kept = options;
    if (options.length > limit) {
      const chosen = options.flatMap((option, at) => (option.selected ? [at] : [])).slice(0, limit / 2);
      const wanted = new Set([
        ...chosen,
        ...bestMatches(
          options.map(({ label }) => label),
          this.words,
          limit / 2,
        ),
      ]);
      for (let at = 0; wanted.size < limit; at++) wanted.add(at);
      kept = options.filter((_, at) => wanted.has(at));
    }
    this.optionsLeft -= kept.length;
    return kept.map(({ label, selected }) => ({
      label: safeLine(label, 120),
      ...(selected && { selected }),
    }));
  }
}
