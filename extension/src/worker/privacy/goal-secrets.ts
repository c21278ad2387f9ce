/**
 * Decides which words of a goal are secrets. Some are named as such: "password hunter2". Others are only suspects,
 * such as the 482913 of "enter 482913". What the run learns convicts or clears those: a secret field on a page
 * speaks against them, and a page that shows the word, or an ordinary field that it is meant for, clears it.
 */

import type { Page } from "../../shared/protocol.gen";
import { literal, redactText } from "../../shared/redact";
import { CODE, KEY, ORDINARY_CODE, PASSWORD, wordsOfLabel } from "../../shared/secret-names";
import { isCodeLike, statedSecrets, withoutPunctuation } from "../../shared/stated-secrets";

const oneOf = (words: string): RegExp => new RegExp(`^(?:${words.replaceAll(" ", "|")})$`, "i");

const LINKS = "to as is be = : from auf ist zu lautet a por es à en est par";
const IS_VALUE_LINK = oneOf(LINKS);
const IS_LINK = oneOf(`${LINKS} for of with field box`);
const ENDS_VALUE = oneOf("and then but in into on for und dann y luego et puis dans");
const NO_VALUE = oneOf(
  "the a an my your his her their our this that these those it me them all every each some please what " +
    "der die das den mein meine el la los mi le les mon ma",
);
/** What follows "password" in a goal that speaks of one without giving it. */
const ABOUT = oneOf(
  "fields? box input resets? recovery settings? page form managers? policy hint link e?mail change protection " +
    "expiry length strength rules requirements tab section options? button list again now of with if when or not " +
    "was has wrong correct required expired valid set empty missing ändern zurücksetzen vergessen oublié",
);
const ENTERS = oneOf(
  "enter type input paste use using try put insert gib tippe introduce escribe saisis entre",
);
const SETS = /\b(?:set|change|update|make|reset|setze|ändere|cambia|pon|mets)\b/i;
const SENDS = /\b(?:send|e?mail|forward|copy|give|move|add|go)\b(?:(?!\b(?:and|then|set|change)\b)[^,])*$/i;
const ACCOUNT = oneOf("user username login account benutzer usuario utilisateur");
const SECRETISH = oneOf("key code pass pin secret token phrase schlüssel clave clé código");
const LOGS_IN =
  /\b(?:log|sign)[ -]?(?:me )?(?:in|on|into|up)\b|credential|authenticate|unlock|anmelden|melde.+\ban\b|einlogg|inici\w+ sesi|connect\w*[ -](?:moi|toi|vous)|登录|ログイン|로그인/i;
const NAME_TO_LOG_IN = new RegExp(`(?:${LOGS_IN.source}).*\\b(?:(?:as|als|como) \\S+|with \\S+ and) $`, "i");
const VERIFIES = /\b(?:verif\w+|code|código|2fa|mfa|bestätig\w+)/i;
const NAMES = `(${PASSWORD}|\\b(?:secret|clave|pass)(?= ?[:=]| (?:to|is|es) ))|${CODE}|${KEY}|\\b(?:pass|clave)\\b|\\bpin ?code(?=\\D{1,5}\\d{4}\\b)`;
/** Chinese and Japanese put no space around a value. */
const WORD =
  /\b\d{3} \d{3}\b|"[^"]+"|“[^”]+”|«[^»]+»|(?<!\S)'[^']+'(?!\w)|[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}ー，。、：]+|[^\s\p{sc=Han}\p{sc=Hira}\p{sc=Kana}，。、：]+/gu;
const UNSPACED = /^[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}，。、：]/u;

interface Word {
  text: string;
  start: number;
  end: number;
  quoted: boolean;
  /** A comma or a full stop follows. */
  closes: boolean;
}

function wordsOf(text: string, offset = 0): Word[] {
  return [...text.matchAll(WORD)].map(({ 0: raw, index }) => ({
    text: /^[:=]$/.test(raw) ? raw : withoutPunctuation(raw),
    start: offset + index,
    end: offset + index + raw.length,
    quoted: /^["“«'].+["”»']$/s.test(raw),
    closes: /[,;.]$/.test(raw),
  }));
}

/** The words from `at` to the end of their clause, unless they begin like "the clipboard". */
function valueAt(words: Word[], at: number): Word[] {
  const value: Word[] = [];
  for (const word of words.slice(at)) {
    if (!word.quoted && (ENDS_VALUE.test(word.text) || UNSPACED.test(word.text) || !word.text)) break;
    if (!value.length && !word.quoted && NO_VALUE.test(word.text)) break;
    value.push(word);
    if (word.closes || word.quoted) break;
  }
  return value;
}

/** "password hunter2", "the key for the office to blue horse", "密码改为hunter2". */
function valueAfter(goal: string, start: number, end: number, isPassword: boolean): Word[] {
  const words = wordsOf(goal.slice(end).replace(/^[:=]/, "$& "), end);
  if (/^[\p{sc=Latin},;.]/u.test(goal.slice(end)) && /\w$/.test(goal.slice(0, end))) return [];
  const hasOwner = /^(?:for|of|on|field|box|should|will|must|für|de|du)$/i.test(words[0]?.text ?? "");
  const isLink = ({ text }: Word) =>
    IS_VALUE_LINK.test(text) || (hasOwner && text === "with") || UNSPACED.test(text);
  const link = words.slice(0, hasOwner ? 6 : 1).findIndex(isLink);
  if (link < 0 || words.slice(0, link).some(({ closes, text }) => closes || /^(?:and|then)$/i.test(text))) {
    const [next] = valueAt(words, 0);
    const isValue =
      next &&
      (isPassword
        ? !ABOUT.test(next.text)
        : next.quoted || isCodeLike(next.text) || /^\d{3}$/.test(next.text));
    return isValue ? [next] : [];
  }
  const value = valueAt(words, link + 1);
  if (value.some(({ text }) => isCodeLike(text))) return value;
  const goesElsewhere =
    /^(?:to|from|a|à|en|zu)$/i.test(words[link]?.text ?? "") && SENDS.test(goal.slice(0, start));
  const isVerb = /^pin$/i.test(goal.slice(start, end));
  return goesElsewhere || isVerb || (value.length < 3 && ABOUT.test(value[0]?.text ?? "")) ? [] : value;
}

/** "type hunter2 into the password field", "hunter2 is my password". */
function valueBefore(goal: string, start: number): Word[] {
  const link = /\s(?:(is|ist|es|est)|in|into|as|for|als|como|comme|dans|en)(?: [^\s,]+){0,3} ?["“']?$/i.exec(
    goal.slice(0, start),
  );
  if (!link || /\b(?:with|and|then|using|mit|con|avec)\b/i.test(link[0])) return [];
  const words = wordsOf(goal.slice(0, link.index));
  const verb = words.findLastIndex(
    ({ text }) => ENTERS.test(text) || (SETS.test(text) && /^ as/.test(link[0])),
  );
  const value = verb < 0 ? [] : valueAt(words, verb + 1);
  if (value.length && value.at(-1) === words.at(-1)) return value;
  return words.slice(-1).filter(({ text }) => link[1] && isCodeLike(text));
}

/** Letters, digits and either capitals or symbols: what a site demands of a password. */
const isStrong = (word: string): boolean =>
  word.length >= 8 &&
  isCodeLike(word) &&
  /\d/.test(word) &&
  /\p{Ll}/u.test(word) &&
  /.\p{Lu}|[!$%&*@^]/u.test(word);

export class GoalSecrets {
  /** Without what is a secret in any text, such as a card number. */
  private readonly goal: string;
  private readonly words: Word[];
  private readonly secretFields = new Set<string>();
  private readonly ordinaryFields = new Set<string>();
  /** The goal's words that a page showed before the run could have typed them. */
  private readonly shown = new Set<string>();
  private readonly entered = new Set<string>();
  private sawSecretField = false;

  constructor(private readonly typed: string) {
    this.goal = redactText(typed, null);
    this.words = wordsOf(this.goal);
  }

  saw({ elements = [], text = "", title = "" }: Page): void {
    const names = elements.flatMap(({ name = "", options = [] }) => [
      name,
      ...options.map(({ label }) => label),
    ]);
    // The page that follows a secret field may repeat what was put there, though hardly on a control.
    const said = [...names, ...(this.sawSecretField ? [] : [title, text])].join("\n").toLowerCase();
    for (const { text } of this.words) {
      const word = text.toLowerCase();
      if (!this.shown.has(word) && !this.wasEntered(word) && said.includes(word)) this.shown.add(word);
    }
    for (const { secret, name = "", placeholder = "", operations = [] } of elements) {
      const label = wordsOfLabel(name || placeholder);
      this.sawSecretField ||= secret === true;
      if (label && secret) this.secretFields.add(label);
      else if (label && operations.some((each) => each === "type" || each === "select"))
        this.ordinaryFields.add(label);
    }
  }

  /** The run has put this into an ordinary field. */
  enter(value: string): void {
    this.entered.add(value.toLowerCase());
  }

  /** Until the run has `ended`, a secret field may still turn up, so suspects count as if it had. */
  secrets(ended: boolean): string[] {
    const named = this.namedValues();
    const isLikely = this.sawSecretField || LOGS_IN.test(this.goal) || named.length > 0;
    const suspects = this.words.flatMap((word, at) => {
      if (isLikely || !ended) return this.suspectsAt(at, isLikely);
      const isCode = /^\d{3} ?\d{1,5}$/.test(word.text) && VERIFIES.test(this.goal);
      const isEntered = /\b(?:code(?: is|:)?|enter|type|put in) $/i.test(this.goal.slice(0, word.start));
      const isHomeless =
        ((isEntered && isCodeLike(word.text)) || isStrong(word.text)) && !this.wasEntered(word.text);
      return isCode || isHomeless ? [[word]] : [];
    });
    const values = [...named, ...suspects.filter((value) => !this.isCleared(value))];
    return this.spelt(values);
  }

  /** Only those that the text itself calls a secret. */
  named(): string[] {
    return this.spelt(this.namedValues());
  }

  private spelt(values: Word[][]): string[] {
    const whole = (value: Word[]) => withoutPunctuation(this.goal.slice(value[0]?.start, value.at(-1)?.end));
    // A step may quote a part of a phrase.
    const parts = values
      .flat()
      .filter(({ text }) => isCodeLike(text) || (text.length > 3 && !this.isShown(text)));
    return [...statedSecrets(this.typed), ...values.map(whole), ...parts.map(({ text }) => text)];
  }

  private namedValues(): Word[][] {
    const fields = [...this.secretFields].map((label) => label.split(" ").map(literal).join("[\\s_-]*"));
    const names = new RegExp(
      [NAMES, ...fields.map((field) => `(?<!\\p{L})${field}(?!\\p{L})`)].join("|"),
      "giu",
    );
    return [...this.goal.matchAll(names)]
      .flatMap(({ 0: name, 1: password, index }) => {
        const isField = this.secretFields.has(wordsOfLabel(name));
        const after = valueAfter(
          this.goal,
          index,
          index + name.length,
          !!password || isField || /key$/i.test(name),
        );
        // "Pin 1042" may be an order, and "password expiry" the name of a setting.
        const isBare = after.length === 1 && !this.goal.slice(index + name.length, after[0]?.start).trim();
        return [isBare && this.isShown(after[0]?.text ?? "") ? [] : after, valueBefore(this.goal, index)];
      })
      .filter((value) => value.length);
  }

  private suspectsAt(at: number, isLikely: boolean): Word[][] {
    const { words } = this;
    const [word, before] = [words[at] as Word, words[at - 1]];
    if (isCodeLike(word.text) || /^[^/]+[/:][^/]{4,}$/.test(word.text)) return [[word]];
    const value = valueAt(words, at);
    if (!value.length || value.map(({ text }) => text).join("").length < 4) return [];
    if (SECRETISH.test(word.text) || word.text.includes("@")) return [];
    const lead = before?.text ?? "";
    const isSet = IS_VALUE_LINK.test(lead) && SETS.test(this.goal.slice(0, word.start));
    if (isSet || ENTERS.test(lead) || (word.quoted && isLikely)) return [value];
    if (!isLikely) return [];
    const twoBefore = words[at - 2]?.text ?? "";
    const followsName = ACCOUNT.test(twoBefore) || NAME_TO_LOG_IN.test(this.goal.slice(0, word.start));
    // Orders of one word, such as "again" and "continue", are shorter.
    const isAlone = words.length === 1 && word.text.length > 8;
    const standsApart = isAlone || before?.closes || /^(?:\/|with|is|mit|con|avec)$/i.test(lead);
    return value.length === 1 && (followsName || standsApart || SECRETISH.test(lead)) ? [value] : [];
  }

  private isShown(word: string): boolean {
    return this.shown.has(word.toLowerCase());
  }

  private wasEntered(word: string): boolean {
    return [...this.entered].some((value) => value.includes(word.toLowerCase()));
  }

  private isCleared(value: Word[]): boolean {
    if (value.every(({ text }) => this.isShown(text))) return true;
    const [first, last] = [this.words.indexOf(value[0] as Word), this.words.indexOf(value.at(-1) as Word)];
    const isFor = (name: string) =>
      [...this.ordinaryFields].some((label) => ` ${label} `.includes(` ${name} `));
    const target = /^ (?:in|into|as|for) (?:the |my )?([^\s,.]+(?: (?:code|key))?)/i.exec(
      this.goal.slice(this.words[last]?.end),
    );
    if (target && isFor(wordsOfLabel(target[1] ?? ""))) return true;
    // A value of several words belongs to the name before its first.
    let link = first - 1;
    while (link >= 0 && !this.words[link]?.closes && !IS_LINK.test(this.words[link]?.text ?? "")) link--;
    const isWithin =
      link >= 0 &&
      IS_LINK.test(this.words[link]?.text ?? "") &&
      !LOGS_IN.test(this.goal) &&
      valueAt(this.words, link + 1).includes(value[0] as Word);
    const leading = this.words.slice(0, isWithin ? link : first);
    const at = leading.findLastIndex(({ text }) => !IS_LINK.test(text));
    const lead = leading[at];
    if (!lead || lead.closes || ENTERS.test(lead.text) || isCodeLike(lead.text)) return false;
    if (ACCOUNT.test(lead.text)) return !/[:/]/.test(value[0]?.text ?? "");
    const name = wordsOfLabel(`${leading[at - 1]?.text ?? ""} ${lead.text}`);
    if (SECRETISH.test(lead.text))
      return (
        isFor(name) ||
        (/code$/.test(name) && ORDINARY_CODE.test(name)) ||
        (!this.sawSecretField && this.ordinaryFields.has(lead.text.toLowerCase()))
      );
    if (isFor(wordsOfLabel(lead.text))) return true;
    // A model that is lost types "pat Xk29mmQ7" into the one field that it may use.
    const isWhole = this.entered.has(value.map(({ text }) => text.toLowerCase()).join(" "));
    return (
      !LOGS_IN.test(this.goal) &&
      !this.wasEntered(lead.text) &&
      (isWhole || (isWithin && this.wasEntered(value[0]?.text ?? "")))
    );
  }
}
