/** The card that sends a form: what the run has entered, old and new, and what the user changes there. */

import type { ChangeLine } from "../../shared/card";
import { OPERATIONS } from "../../shared/operations.gen";
import type { Action, Effect, Element, Page } from "../../shared/protocol.gen";
import { MASK } from "../../shared/redact";
import type { Sequel } from "./cover";
import { elementAt } from "./requests";
import { isMultiline } from "./risk";
import { plain, valued } from "./wording";

const NAME_LENGTH = 90;
const OLD_LENGTH = 300;

type State = string | boolean;

export interface Change {
  name: string;
  /** As the table has it now. */
  field: Element;
  old: State;
  /** Whole, where the table has only its start. */
  value: State;
}

const stateOf = ({ checked, value }: Element): State => checked ?? value ?? "";
const spelt = (state: State): string => (typeof state === "string" ? state : state ? "on" : "off");
const isWhole = (state: State): boolean => !spelt(state).endsWith("…") && !spelt(state).includes(MASK);
const isText = ({ operations = [], multiple, input_type = "" }: Element): boolean =>
  operations.includes("type") && !operations.includes("select") && !multiple && !/date|time/.test(input_type);

const fills = ({ operation }: Action, element: Element): boolean =>
  OPERATIONS[operation].risk === "fills" || (operation === "click" && element.checked != null);

/** By node, what each field held before the run first changed it, and the text that was last typed there. */
export class Entered {
  private readonly fields = new Map<string, { old: State; typed: string }>();
  isEmpty = true;

  note(page: Page, action: Action, { outcome, wrote }: Effect): void {
    const field = elementAt(page, action.index);
    if (wrote) this.fields.clear();
    if (!field?.node || !fills(action, field) || action.enter || outcome !== "done" || wrote) return;
    this.isEmpty = false;
    // A row's tick is listed as that row, and a search is no change.
    if ((field.role === "checkbox" && field.row != null) || field.role === "searchbox") return;
    const old = this.fields.get(field.node)?.old ?? stateOf(field);
    this.fields.set(field.node, { old, typed: action.append ? "" : (action.value ?? "") });
  }

  sentBy(page: Page, [action, ...others]: Action[]): Change[] {
    const button = elementAt(page, action?.index);
    if (!action || others.length || !button || fills(action, button) || button.href) return [];
    return (page.elements ?? []).flatMap((field): Change[] => {
      const known = this.fields.get(field.node ?? "");
      const isApart = !!button.form_method && !!field.form_method && field.form !== button.form;
      const now = stateOf(field);
      if (!known || isApart || field.secret || !field.operations?.length || now === known.old) return [];
      const value = isWhole(now) || !known.typed ? now : known.typed;
      return [{ name: field.name || field.hint || "", field, old: known.old, value }];
    });
  }
}

export function changeLine({ name, field, old, value }: Change): ChangeLine {
  const isChoice = field.role.endsWith("radio");
  return {
    name: plain(isChoice ? field.group || "Choice" : name, NAME_LENGTH) || "Unnamed field",
    old: isChoice ? "" : plain(spelt(old), OLD_LENGTH),
    value: valued(isChoice ? name : spelt(value)).text,
    canEdit: isText(field) && isWhole(value),
    canStrike:
      isWhole(old) && !isChoice && !field.multiple && (old !== "" || !field.operations?.includes("select")),
  };
}

export function amendmentsOf(
  changes: Change[],
  { struck = [], edits = {} }: { struck?: number[]; edits?: Record<number, string> },
): Action[] {
  return changes.flatMap((change, at): Action[] => {
    const { index } = change.field;
    const { canEdit, canStrike } = changeLine(change);
    const edited = isMultiline(change.field) ? edits[at] : edits[at]?.replace(/[\r\n]+/g, " ");
    const wanted = canStrike && struck.includes(at) ? change.old : canEdit ? edited : undefined;
    if (wanted === undefined || wanted === change.value) return [];
    if (typeof wanted === "boolean") return [{ operation: "click", index, checked: wanted }];
    const operation = change.field.operations?.includes("select") ? "select" : "type";
    return [{ operation, index, value: String(wanted), suggestion: false }];
  });
}

/** Allows those very fills, and then the card's button, if the rest of the page holds what it held. */
export function amendedCover(origins: string[], page: Page, amendments: Action[], send: Action): Sequel {
  const keyOf = (from: Page, { operation, index, value, checked, enter }: Action) =>
    JSON.stringify([operation, elementAt(from, index)?.node, value ?? null, checked ?? null, !!enter]);
  const left = amendments.map((action) => keyOf(page, action));
  const wanted = new Map(
    amendments.map((each) => [elementAt(page, each.index)?.node, each.checked ?? each.value]),
  );
  const held = ({ elements = [], url, headings }: Page, amended?: typeof wanted) =>
    JSON.stringify([
      url,
      headings,
      elements.flatMap((each) => (amended?.get(each.node) ?? stateOf(each)) || []),
    ]);
  return {
    origins,
    goesOn: true,
    spend({ snapshot }, [action, ...others]) {
      if (!action || others.length) return false;
      const key = keyOf(snapshot.page, action);
      if (left.includes(key)) return left.splice(left.indexOf(key), 1).length > 0;
      this.goesOn = false;
      return !left.length && key === keyOf(page, send) && held(snapshot.page) === held(page, wanted);
    },
  };
}
