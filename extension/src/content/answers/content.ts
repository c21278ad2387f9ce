/** Walks a frame once for all that it says: tables and lists, labelled values, and lines of text. */

import type { FrameContent } from "../../shared/answers";
import type { Fact, Passage, Sheet } from "../../shared/protocol.gen";
import type { Box } from "../see/box";
import { landmarkOf } from "../see/context";
import { elementOf, nodeId } from "../see/registry";
import { isHeading } from "../see/roles";
import { collectSecrets, safeLine } from "../see/secrets";
import { detachedHeaders } from "../see/tables";
import { hasWords, isInline, oneLine } from "../see/text";
import { Tree } from "../see/tree";
import { sideBySide } from "./joining";
import { Repeats, sheetOfList, sheetOfTree } from "./lists";
import { pairsIn } from "./pairs";
import { core, isButton, isField, isMute, isSentence, piecesOf, safe, safeLines, said } from "./saying";
import { isTable, sheetOfTable } from "./tables";

const MAX_LINES = 4000;
const MAX_SHEETS = 60;
/** Past this many like siblings, only the sheet has their text. */
const MAX_ITEMS_TOLD = 150;
const SCOPES = /^(section|article|aside|nav|li|fieldset|details|table|dialog|header|footer|td)$/;
const SCOPE_MARK = / (card|panel|widget|tile|box|column) (?!header|heading|head|title)/;
const TITLE_MARK = / (card|panel|section|box|column|widget) (header|heading|title) /;
const OWN_LEVEL = 7;

type Trail = { level: number; text: string; box: Box }[];

function levelOf(box: Box): number {
  if (isHeading(box)) return Number(box.tag[1]) || Number(box.attribute("aria-level")) || 2;
  const titles = /^(legend|summary|caption)$/.test(box.tag);
  return titles || (box.classes && TITLE_MARK.test(box.marks) && said(box).length < 60) ? OWN_LEVEL : 0;
}

const isAside = (box: Box): boolean => !/^(main|)$/.test(landmarkOf(box).kind);

/** A sheet, and where it stands in the tree. */
export interface Listed {
  sheet: Sheet;
  holder: Box;
  rows: Box[];
}

/** A script keeps room for undrawn rows with a height or a padding, on their holder or on an empty box in it. */
function isSizedByScript(box: Box): boolean {
  const keepsRoom = ({ element }: Box) =>
    /(^|[; ])(height|padding-(top|bottom)): ?\d{3,}/.test(element.getAttribute("style") ?? "");
  const ends = [box.kids[0], box.kids.at(-1)];
  return (
    (keepsRoom(box) && box.rect.height > innerHeight) ||
    ends.some((kid) => kid && !said(kid) && keepsRoom(kid))
  );
}

/** A list that draws only the rows in view leaves room for the others. */
function scrolling(rows: Box[], holder: Box): { pane: Box | null; roomy: boolean } {
  const [first, last] = [rows[0], rows.at(-1)];
  if (!first?.parent || !last) return { pane: null, roomy: false };
  // A pane that draws its own scroll bar hides its overflow.
  const clips = ({ element, depth }: Box) =>
    first.depth - depth < 5 &&
    element.scrollHeight > 2 * element.clientHeight &&
    getComputedStyle(element).overflowY === "hidden";
  const pane = first.parent.closest(
    (box) => (box.scrolls && box.element.scrollHeight > box.element.clientHeight + 8) || clips(box),
  );
  const isOwn =
    pane && (holder.holds(pane) || (first.depth - pane.depth < 6 && textShare(first, pane) > 0.7));
  const sized = first.parent.closest(isSizedByScript, 3);
  const room = isOwn ? pane.element.scrollHeight : (sized ?? first.parent).rect.height;
  const drawn = last.rect.bottom - first.rect.top;
  // A header and a foot take room too, and a page's layout may stretch a short list.
  const slack = isOwn || sized ? 4 * first.rect.height : drawn + innerHeight;
  return { pane, roomy: !first.parent.skipped && room > drawn + slack };
}

const textShare = (row: Box, pane: Box): number => said(row.parent ?? row).length / (said(pane).length || 1);

export class ContentReader {
  readonly facts: Fact[] = [];
  readonly passages: Passage[] = [];
  private readonly tables: Listed[] = [];
  private readonly repeats = new Repeats();
  private readonly trails = new Map<Box, Trail>();
  private trail: Trail = [];

  /** Without `telling`, only its lists are read. */
  constructor(
    private readonly tree: Tree,
    telling: boolean,
  ) {
    this.visit(tree.root, telling);
  }

  lists(): Listed[] {
    const lists = this.repeats.lists().flatMap((members) => this.listOf(members));
    const size = ({ sheet }: Listed) => (sheet.rows?.length ?? 0) * (sheet.columns?.length ?? 0);
    const all = [...sideBySide(this.tables), ...lists.sort((a, b) => size(b) - size(a))];
    // A header that is drawn apart from its rows is no empty list of its own.

    const isHeader = (list: Listed) =>
      !list.rows.length &&
      all.some(
        (other) => other.rows[0] && detachedHeaders(other.holder).some((row) => list.holder.holds(row)),
      );
    return all.filter((list) => !isHeader(list)).slice(0, MAX_SHEETS);
  }

  listOf(members: Box[]): Listed[] {
    const [first] = members;
    const headingOver = (box: Box) => this.trails.get(box.parent ?? box)?.at(-1)?.text ?? "";
    const sheet =
      first && sheetOfList(members, (box) => this.trails.get(box)?.at(-1)?.text ?? headingOver(box));
    return first && sheet?.columns?.length ? [this.described(sheet, first.parent ?? first)] : [];
  }

  private described(sheet: Sheet, holder: Box): Listed {
    const rows = sheet.nodes?.flatMap((node) => this.boxOf(node) ?? []) ?? [];
    const [first, last] = [rows[0], rows.at(-1)];
    const caption = holder.kids.find((kid) => kid.tag === "caption");
    // A list that runs under several headings has the one above them all.
    const above = (box: Box | undefined) => this.trails.get(box ?? holder) ?? this.trails.get(holder) ?? [];
    const heading = above(first).findLast((title) => above(last).includes(title))?.text;
    const { pane, roomy } = scrolling(rows, holder);
    const top = pane ? pane.rect.top - pane.element.scrollTop : -scrollY;
    sheet.details?.forEach((detail, at) => {
      const row = rows[at];
      if (row) detail.offset = Number(row.attribute("aria-rowindex")) || Math.round(row.rect.top - top);
    });
    Object.assign(sheet, {
      title: safeLine((caption && said(caption)) || holder.attribute("aria-label") || heading),
      marks: safeLine(holder.marks + (first?.marks ?? "") + (first?.tag === "article" ? " article" : "")),
      aside: isAside(holder),
      pane: pane ? nodeId(pane.element) : "",
      // A paginated grid declares the rows of all its pages, and has no pane to scroll.
      partial: roomy || (!!pane && holder.holds(pane) && (sheet.declared ?? 0) > rows.length),
    });
    const stray = sheet.partial && pane ? strayRow(rows, pane) : -1;
    if (stray >= 0) for (const each of [rows, sheet.rows, sheet.nodes, sheet.details]) each?.splice(stray, 1);
    return { sheet, holder, rows };
  }

  private get section(): string {
    return safeLine(
      this.trail
        .slice(-3)
        .map(({ text }) => text)
        .join(" › "),
      300,
    );
  }

  private visit(box: Box, telling: boolean): void {
    // As the browser's own search does, look inside a closed disclosure.
    if (box.hidden && box.parent?.tag === "details" && box.display !== "none") {
      this.tree.unfold(box);
      box.hidden = false;
    }
    if (isMute(box) || isField(box)) return;
    const level = levelOf(box);
    if (level && said(box)) {
      if (telling) this.tell(box, said(box), "heading");
      this.trail = [...this.trail.filter((above) => above.level < level), { level, text: said(box), box }];
      return;
    }
    const before = this.trail;
    this.trails.set(box, before);
    if (isTable(box) && this.readTable(box)) return;
    if (box.role === "tree") {
      this.tables.push(this.described(sheetOfTree(box), box));
      return;
    }
    const inside = telling && this.facts.length < MAX_LINES && this.passages.length < MAX_LINES;
    if (inside) this.readPairs(box);
    if (box.kids.length) this.repeats.note(box);
    this.readParts(box, inside);
    const scoped =
      SCOPES.test(box.tag) || (!!box.classes && SCOPE_MARK.test(box.marks)) || this.leadsWithTitle(box);
    // The page's own title also heads what lies outside the box that holds it.
    if (scoped) this.trail = this.trail[0]?.level === 1 && !before.length ? this.trail.slice(0, 1) : before;
  }

  /** A heading that opens a box with more in it heads that box alone. */
  private leadsWithTitle(box: Box): boolean {
    const title = this.trail.at(-1)?.box;
    return !!title && box.holds(title) && said(box).length > said(title).length + 30;
  }

  private readParts(box: Box, telling: boolean): void {
    if (telling && isSentence(box)) {
      this.tell(box, said(box), "text");
      return;
    }
    let line = "";
    const flush = () => {
      const text = oneLine(line);
      const only = text === said(box) ? core(box) : box;
      const pressed = only.closest((above) => above.tag === "a" || isButton(above), 3);
      if (telling && hasWords(text)) this.tell(box, text, pressed ? "link" : "text");
      line = "";
    };
    const many = box.kids.length > MAX_ITEMS_TOLD && !box.kids.some((kid) => kid.tag === "p");
    const wholeLine = box.kids.every((kid) => isInline(kid) && !kid.find((inner) => !isInline(inner)));
    for (const part of box.parts) {
      if (typeof part === "string") {
        line += part;
      } else if (isInline(part) && !part.find((inner) => !isInline(inner))) {
        if (isMute(part)) continue;
        line += part.element.textContent?.replace(/\S.*\S|\S/s, () => said(part)) ?? "";
        if (telling && part.kids.length) this.readPairs(part);
      } else if (
        part.display === "inline-block" &&
        piecesOf(part).length < 2 &&
        !part.find(isTable) &&
        !isField(part) &&
        !isButton(part)
      ) {
        if (!isMute(part)) line += ` ${said(part)} `;
      } else {
        flush();
        this.visit(part, telling && !many);
      }
    }
    if (wholeLine) line = said(box);
    flush();
  }

  private tell(box: Box, text: string, kind: Passage["kind"]): void {
    const { section } = this;
    this.passages.push({ text: safe(text), node: nodeId(box.element), section, kind, aside: isAside(box) });
  }

  private readPairs(box: Box): void {
    for (const { label, value, box: holder } of pairsIn(box)) {
      const { section } = this;
      this.facts.push({
        label: safeLine(label),
        value: safeLines(value),
        node: nodeId(holder.element),
        section,
      });
    }
  }

  private readTable(table: Box): boolean {
    const sheet = sheetOfTable(table);
    if (!sheet) return false;
    if (sheet.rows?.length || sheet.columns?.some(Boolean)) this.tables.push(this.described(sheet, table));
    return true;
  }

  private boxOf(node: string | undefined): Box | undefined {
    const element = node ? elementOf(node) : null;
    return element ? this.tree.boxes.get(element) : undefined;
  }
}

/** A virtual grid keeps the focused row drawn, however far away it is scrolled. -1 if there is none. */
function strayRow(rows: Box[], pane: Box): number {
  const isStray = (row?: Box, next?: Box) =>
    !!row &&
    !!next &&
    (row.rect.bottom < pane.rect.top || row.rect.top > pane.rect.bottom) &&
    Math.max(row.rect.top - next.rect.bottom, next.rect.top - row.rect.bottom) > row.rect.height * 0.9;
  if (rows.length < 3) return -1;
  return isStray(rows[0], rows[1]) ? 0 : isStray(rows.at(-1), rows.at(-2)) ? rows.length - 1 : -1;
}

/** The whole frame but for the `known` rows. Null in a frame that is not drawn. */
export function wholeTree(known?: ReadonlySet<Node>): Tree | null {
  if (innerWidth < 9 || innerHeight < 9) return null;
  const tree = new Tree([], [], true, known);
  collectSecrets(tree.shadowRoots);
  tree.inOrder();
  return tree;
}

export function readContent(): FrameContent | null {
  const tree = wholeTree();
  if (!tree) return null;
  const reader = new ContentReader(tree, true);
  const { facts, passages } = reader;
  const sheets = reader.lists().map(({ sheet }) => sheet);
  return { origin, sheets, facts, passages, cut: tree.omitted > 0 || tree.thinned };
}
