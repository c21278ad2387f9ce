/** Finds the labels and values that a box sets side by side, or one above the other. */

import { type Box, type Part, perBox } from "../see/box";
import { isHeading } from "../see/roles";
import { isInline } from "../see/text";
import { core, isButton, isField, isSentence, piecesOf, said, shownBy, written } from "./saying";

const MAX_LABEL = 60;
const MAX_VALUE = 400;
const LABEL_MARK = / (label|key|term|caption) /;
const ADDRESS =
  /(?<!mail |ip |web )(address|adresse|anschrift|direcci[oó]n|地址|住所)$|^(ship|bill|deliver|sold|sen[dt])\w* to$/i;
/** A name, a company, two lines of street, a city and a country. */
const MAX_LINES = 6;

export interface Pair {
  label: string;
  value: string;
  box: Box;
  /** The markup or a colon says so, and not the layout alone. */
  sure: boolean;
}

const isBox = (part: Part | undefined): part is Box => typeof part === "object";
const isFigure = (text: string): boolean =>
  text.length < 24 && /^\P{L}*\p{L}{0,3}\P{L}*$/u.test(text) && /\d/.test(text);
const labelsField = ({ element }: Box): boolean => element instanceof HTMLLabelElement && !!element.control;
const isLink = (part: Part): boolean =>
  isBox(part) && !!core(part).closest((above) => above.tag === "a", core(part).depth - part.depth);
const hasColon = (part: Part): boolean => /[:：]$/.test(said(part));

function declaresLabel(part: Part): boolean {
  if (hasColon(part)) return true;
  return isBox(part) && [part, core(part)].some((box) => /^(dt|th|label)$/.test(box.tag));
}

function readsAsLabel(part: Part): boolean {
  const text = said(part);
  if (text.length > MAX_LABEL || !/\p{L}/u.test(text) || (isFigure(text) && !/^\p{L}/u.test(text)))
    return false;
  if (!isBox(part) || declaresLabel(part)) return true;
  const inner = core(part);
  // Two lines are a label with its own value, not the label of what follows.
  const isLine = !inner.find((one) => isField(one) || (!isInline(one) && said(one) && said(one) !== text));
  return isLine && !isField(inner) && piecesOf(inner).length < 3 && !/[.!。]$/.test(text);
}

function pair(label: Part, values: Part[], box: Box, sure: boolean): Pair[] {
  const [first] = values;
  const value = linesIn(box, values).map(textOf).join("\n");
  const isPart = (part: Part) =>
    isBox(part) &&
    !sure &&
    (part.tag === "table" ||
      part.find((one) => isField(one) || one.tag === "table" || (isHeading(one) && said(one) !== value)));
  if (!value || value.length > MAX_VALUE || values.some(isPart)) return [];
  const holder = isBox(first) && values.length === 1 ? first : box;
  return [{ label: said(label).replace(/^.* [·|•] |\s*[:：*]+$/g, ""), value, box: holder, sure }];
}

/** Terms and definitions, header and data cells, or "Name:" and what follows, several in one box. */
function declaredPairs(box: Box): Pair[] {
  const cells = box.tag === "tr" || box.tag === "dl";
  const parts = cells ? box.shownKids : piecesOf(box);
  const starts = [...parts.keys()].filter((at) => declaresLabel(parts[at] as Part));
  return starts.flatMap((start, at) => {
    const label = parts[start] as Part;
    if (!readsAsLabel(label) || (isBox(label) && labelsField(core(label)))) return [];
    const following = parts
      .slice(start + 1, starts[at + 1])
      .filter((part) => !isBox(part) || !isButton(part));
    const [next] = following;
    // A field is read with its label elsewhere, and a block's later siblings are other things.
    if (isBox(next) && (isField(core(next)) || next.find((inner) => inner.tag === "input"))) return [];
    const lines = linesIn(box, following);
    const value = box.tag === "dl" ? following : (addressIn(said(label), lines) ?? lines[0] ?? []);
    return pair(label, value, box, true);
  });
}

function endsLine(box: Box, before: Part | undefined, part: Part): boolean {
  if ([before, part].some((each) => isBox(each) && !isInline(each))) return true;
  const between = box.parts.slice(box.parts.indexOf(before as Part), box.parts.indexOf(part));
  return between.some((each) => isBox(each) && each.tag === "br");
}

function linesIn(box: Box, parts: Part[]): Part[][] {
  const lines: Part[][] = [];
  parts.forEach((part, at) => {
    if (at && !endsLine(box, parts[at - 1], part)) lines.at(-1)?.push(part);
    else lines.push([part]);
  });
  return lines;
}

const textOf = (line: Part[]): string =>
  line.map((part) => (isBox(part) ? written(part) || shownBy(part) : said(part))).join(" ");

/** The lines that belong together as an address does: short, one with a number, and none labelled or priced. */
function addressIn(label: string, lines: Part[][]): Part[] | undefined {
  const isOther = (part: Part) =>
    isLink(part) || (isBox(part) && !!part.find((inner) => isHeading(inner) || isField(inner)));
  const ends = (line: Part[]) =>
    line.some(isOther) || /[:：$€£¥!?]|[^\n]{61}|(\S+ ){4}\S+\.$/.test(textOf(line));
  const end = lines.findIndex(ends);
  const own = lines.slice(0, end < 0 ? undefined : end);
  const enough = ADDRESS.test(label.replace(/\s*[:：]$/, "")) ? 2 : 3;
  const fits = own.length >= enough && own.length <= MAX_LINES && own.some((line) => /\d/.test(textOf(line)));
  return fits ? own.flat() : undefined;
}

/** An address under its heading, or one whose first line follows its label in the same text. */
function addresses(box: Box, pieces: Part[]): Pair[] {
  return pieces.flatMap((piece, at) => {
    const [label = "", first = ""] = said(piece).split(/\s*[:：]\s*/);
    if (label.length > MAX_LABEL || !ADDRESS.test(label) || declaresLabel(piece)) return [];
    const rest = pieces.slice(at + 1);
    const next = rest.findIndex(
      (part) =>
        ADDRESS.test(said(part)) ||
        (look(part) === look(piece) && isBox(part) && /^(b|strong)$/.test(core(part).tag)),
    );
    const lines = linesIn(box, rest.slice(0, next < 0 ? undefined : next));
    const parts = addressIn(label, lines);
    const value = [first, ...linesIn(box, parts ?? []).map(textOf)].filter(Boolean).join("\n");
    return parts ? [{ label, value, box, sure: false }] : [];
  });
}

const look = (part: Part): string => (isBox(part) ? `${part.tag}.${part.classes}` : "");

/** A grid of two columns, whose labels and values are all children of one box. */
function alternating(box: Box, pieces: Part[]): Pair[] {
  const labels = pieces.filter((_, at) => at % 2 === 0);
  const values = pieces.filter((_, at) => at % 2 === 1);
  if (
    labels.length !== values.length ||
    labels.some(isLink) ||
    !labels.every(isBox) ||
    !labels.every(readsAsLabel)
  )
    return [];
  const styled = new Set(labels.map(look)).size === 1 && look(labels[0] as Part) !== look(values[0] as Part);
  const beside = (label: Box, at: number) => {
    const value = values[at];
    return (
      isBox(value) &&
      Math.abs(value.rect.top - label.rect.top) < 6 &&
      label.rect.left === labels[0]?.rect.left
    );
  };
  if (!(styled && !isHeading(labels[0] as Box)) && !labels.every(beside)) return [];
  return labels.flatMap((label, at) => pair(label, [values[at] as Part], box, false));
}

export const pairsIn: (box: Box) => Pair[] = perBox((box) => {
  const pieces = piecesOf(box).filter((part) => !isBox(part) || !isButton(core(part)));
  if (!pieces.length || pieces.length > 200 || isHeading(box)) return [];
  const declared = declaredPairs(box);
  const headed = addresses(box, pieces);
  if (headed.length) return [...declared, ...headed];
  const [first, second] = pieces;
  if (declared.length || pieces.some(declaresLabel) || first === undefined || second === undefined)
    return declared;
  if (pieces.length > 3) return alternating(box, pieces);
  if (pieces.some((part) => isBox(part) && isField(core(part)))) return [];
  // A dashboard's tile may put its figure first, and a trend after it.
  if (isFigure(said(first)) && isBox(first) && readsAsLabel(second)) return pair(second, [first], box, false);
  if (!readsAsLabel(first) || (isBox(second) && pairsIn(core(second)).length)) return [];
  const marked = isBox(first) && LABEL_MARK.test(first.marks);
  if (marked || isFigure(said(second))) return pair(first, [second], box, marked);
  const inSentence =
    !isBox(first) ||
    (isLink(first) && !/^(b|strong)$/.test(core(first).tag)) ||
    said(first) === said(second) ||
    (!isBox(second) && said(second).length > MAX_LABEL);
  const overText = isBox(first) && isHeading(core(first)) && said(second).length > 2 * MAX_LABEL;
  return inSentence || overText || isSentence(box) || pieces.length > 2
    ? []
    : pair(first, [second], box, false);
});
