/** A site's "Are you sure?" about the step that was just approved needs no card of its own. Free of I/O. */

import type { Stakes } from "../../shared/binding";
import { commands, wordsOf } from "../../shared/command-words";
import type { Action, Element, Page } from "../../shared/protocol.gen";
import type { Reading, Run } from "../run/run";
import type { Sequel } from "./cover";
import { elementAt } from "./requests";
import { agrees } from "./risk-words";

export const CONFIRMS = "If the page asks whether you are sure, that is confirmed.";

const ASSENT =
  "yes ok okay confirm proceed continue i m am sure it this the now permanently forever ja oui si".split(" ");
/** A question with one of these is about more than the card named. */
const WIDENS =
  /\b(also|too|as well|along|together|including|all|every\w*|entire|other|charged?|fees?|auch|alle\w?|tambien|todos|aussi|tous)\b|\p{Sc}|所有|同时/iu;
/** Any question says that much of itself. */
const STOCK = /^(confirm\w*|cancel|close|undo\w*|yes|no)$/;

const signature = ({ role, name, dialog }: Element): string => JSON.stringify([role, name, dialog]);
const stemOf = (word: string): string => word.slice(0, 5);

const ADDRESS = /[\w.+-]+@[\w.-]+\w/g;
/** A capital in the middle of a sentence. German gives one to every noun. */
const NAME = /(?<=(?:^|\s)\p{Ll}+ ["“']?)\p{Lu}\p{Ll}+/gu;

/** Whether a field that the card was approved over now holds something else. */
function hasOtherValues(then: Page, now: Page): boolean {
  const held = ({ value, checked }: Element) => JSON.stringify([value ?? "", checked ?? null]);
  const isField = ({ operations = [], checked }: Element) =>
    checked != null || operations.includes("type") || operations.includes("select");
  const before = new Map(then.elements?.filter(isField).map((each) => [each.node, held(each)]));
  return !!now.elements?.some((each) => (before.get(each.node) ?? held(each)) !== held(each));
}

/** The people and records that a question speaks of, without the site's own places, such as its Trash. */
function namesIn(
  question: string,
  { rows = [], elements = [], headings = [], language = "" }: Page,
): string[] {
  const said = ` ${wordsOf(question).join(" ")} `;
  const records = rows
    .map(({ cells = {}, parts = [] }) =>
      [...Object.values(cells), ...parts].find((text) => /\p{L}{3}/u.test(text)),
    )
    .filter((title): title is string => !!title && said.includes(` ${wordsOf(title).join(" ")} `));
  const own = wordsOf(
    [...headings, ...elements.filter(({ row }) => row == null).map(({ name }) => name)].join(" "),
  );
  const capitalised = language.startsWith("de") ? [] : (question.match(NAME) ?? []);
  const strange = wordsOf(capitalised.join(" ")).filter((word) => !own.includes(word) && !STOCK.test(word));
  return [...wordsOf([...records, ...(question.match(ADDRESS) ?? [])].join(" ")), ...strange];
}

/** A command outside a dialog may bring up a question. One inside is an answer already. */
export function mayAskAgain(page: Page, [action, ...others]: Action[]): boolean {
  const element = elementAt(page, action?.index);
  const isCommand = !!element && element.checked == null && commands(element.name ?? "");
  return action?.operation === "click" && !others.length && isCommand && element.dialog == null;
}

export function confirmationCover(
  run: Run,
  origins: string[],
  { documentId, snapshot: { page } }: Reading,
  action: Action,
  stakes?: Stakes | null,
): Sequel {
  const command = elementAt(page, action.index);
  const before = new Set(page.elements?.filter(({ state = "ready" }) => state === "ready").map(signature));
  const row = page.rows?.find(({ id }) => id === command?.row)?.text;
  const ticked = stakes?.selection ?? [];
  const known = wordsOf(
    [command?.name, row, stakes?.record, ...ticked, ticked.length, 1, run.goal].join(" "),
  );
  const isKnown = (word: string) => known.some((each) => stemOf(each) === stemOf(word));
  const verb = wordsOf(command?.name ?? "")[0] ?? "";
  return {
    origins,
    goesOn: false,
    spend({ documentId: now, snapshot }, [answer, ...others], asked) {
      const button = elementAt(snapshot.page, answer?.index);
      if (now !== documentId || others.length || answer?.operation !== "click" || !button) return false;
      if (before.has(signature(button)) || button.checked != null || button.href) return false;
      const words = wordsOf(button.name ?? "");
      const says = agrees(button.name ?? "") || words.includes(verb);
      if (!says || !words.every((word) => ASSENT.includes(word) || isKnown(word))) return false;
      if (hasOtherValues(page, snapshot.page) || (asked?.unseen ?? 0) > (stakes?.unseen ?? 0)) return false;
      if (button.dialog == null) return command?.expanded === false && words[0] === verb;
      const hasFields = snapshot.page.elements?.some(
        (each) => each.dialog === button.dialog && (each.checked || each.value),
      );
      const question = asked?.question ?? "";
      const isNews = (word: string) =>
        /\d/.test(word) ? !known.includes(word) : commands(word) && !isKnown(word) && !STOCK.test(word);
      if (!namesIn(question, page).every((word) => isKnown(word) || ASSENT.includes(word))) return false;
      return !!question && !hasFields && !WIDENS.test(question) && !wordsOf(question).some(isNews);
    },
  };
}
