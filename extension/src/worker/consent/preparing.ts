/**
 * The steps that Approve run covers although their shape leaves a doubt: a single-page app's ways and forms.
 * Free of I/O. They are taken only while the debugger holds their writes, and each write gets a card.
 */

import type { Wiring } from "../../shared/card";
import { wordsOf } from "../../shared/command-words";
import type { Action, Element, Page } from "../../shared/protocol.gen";
import type { Run } from "../run/run";
import { elementAt, isToggle, openersOf } from "./requests";
import { isMarked, isMultiline, riskOf } from "./risk";
import { beginsRecord, KNOWN_LANGUAGES, opensSomething, speaksOfCreating, warns } from "./risk-words";

const NAME_WORDS = 4;
const ROW_ROLES = ["clickable", "row", "gridcell", "link"];

function fillsAhead(run: Run, action: Action, field: Element, wiring: Wiring): boolean {
  const { operation, value, enter } = action;
  if (isToggle(field)) {
    const selectsRow = field.role === "checkbox" && field.row != null && /^select\b/i.test(field.name ?? "");
    return operation === "click" && (selectsRow || (field.dialog != null && !!wiring.awaitsButton));
  }
  const text = (value ?? "").toLowerCase();
  const isOwn =
    (action.value_kind ?? "text") !== "text" || run.said.some((said) => said.toLowerCase().includes(text));
  const sends = enter || (/[\r\n]/.test(text) && !isMultiline(field)) || field.input_type === "in_place";
  const fills = operation === "type" ? isOwn && !sends : operation === "select" && !warns(text);
  return fills && !!wiring.awaitsButton;
}

function isRecordsTitle(page: Page, { role, row, name = "" }: Element): boolean {
  const text = page.rows?.find(({ id }) => id === row)?.text ?? "";
  const isOwn = !page.elements?.some((other) => other.name === name && other.row !== row);
  return ROW_ROLES.includes(role) && isOwn && /\p{L}{2}/u.test(name) && text.startsWith(name.slice(0, 20));
}

/** "New invoice" opens a blank form. Beside a value, or after a fill, it may well send one. */
function opensBlankForm(run: Run, page: Page, button: Element): boolean {
  const beside = page.elements?.filter(({ form }) => form != null && form === button.form) ?? [];
  const holdsText = beside.some(({ value, operations }) => value && operations?.includes("type"));
  const isAlone = !page.elements?.some((other) => other.name === button.name && other.row !== button.row);
  const asked = speaksOfCreating(run.goal) && run.entered.isEmpty;
  return asked && beginsRecord(button.name ?? "") && isAlone && !holdsText && button.dialog == null;
}

function leadsOn(run: Run, page: Page, button: Element): boolean {
  if (button.submits || button.checked != null) return false;
  const isShort = wordsOf(button.name ?? "").length <= NAME_WORDS;
  const isNavigation = button.landmark === "navigation" && button.opener == null && !!button.name;
  return (
    isRecordsTitle(page, button) ||
    (isShort && (isNavigation || opensSomething(button.name ?? "") || opensBlankForm(run, page, button)))
  );
}

export function onlyPrepares(
  run: Run,
  page: Page,
  action: Action,
  wirings: ReadonlyMap<number, Wiring>,
): boolean {
  const element = elementAt(page, action.index);
  const wiring = element && wirings.get(element.index);
  if (!element || !wiring || wiring.scripted || wiring.navigates || action.consequential) return false;
  const isReadable = [page.language, wiring.language].every((tag) =>
    KNOWN_LANGUAGES.includes((tag || "en").slice(0, 2).toLowerCase()),
  );
  const opensSafely = openersOf(page, element).every(
    ({ index }) => riskOf(page, { operation: "click", index }, wirings) === null,
  );
  if (!isReadable || !opensSafely) return false;
  if (action.operation !== "click") return fillsAhead(run, action, element, wiring);
  if (isMarked({ page, element, wiring })) return false;
  return isToggle(element) ? fillsAhead(run, action, element, wiring) : leadsOn(run, page, element);
}
