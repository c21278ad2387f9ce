/** Finds one list in the frame, and reads it with its pager. The element table is not built. */

import type { Likeness, Look, LookOptions } from "../../shared/lists";
import type { Sheet } from "../../shared/protocol.gen";
import { hook } from "../act/hook";
import { digest, partsOf } from "../answers/cells";
import { ContentReader, type Listed, wholeTree } from "../answers/content";
import { addColumns } from "../answers/joining";
import { kindOf } from "../answers/lists";
import { said } from "../answers/saying";
import type { Box } from "../see/box";
import { holds } from "../see/flat";
import { elementOf } from "../see/registry";
import { safeUrl } from "../see/secrets";
import { changes, drawn, loaded, watchFrom } from "./drawing";
import { filterAmong } from "./filters";
import { type Found, pagerOf } from "./pager";
import { fillsPane, hasEndOutOfView, hasRoomAbove, isScrollable, paneOf, sidewaysPane } from "./scrolling";
import { surroundingsOf, weightOf } from "./surroundings";

/** Up to this many rows, reading a growing list afresh costs less than a frame or two. */
const REREAD_ROWS = 100;
/** The rows of a long list that are read again, so that it is still found as one. */
const KEPT_ROWS = 12;
const MAX_SIDEWAYS = 40;
const LOADING = "[aria-busy=true], [class*=skeleton i], [role=progressbar]:not([aria-valuenow])";

export interface Sight {
  look: Look;
  list?: Listed;
  found?: Found;
}

let latest: Sight | null = null;
/** Rows that the worker has passed on, with their text then. */
const passedOn = new Map<Element, string | null>();

/** Signs of loading that were there before the last move, and so say nothing of it. */
let spinning = new Set<Element>();

export const latestSight = (): Sight | null => latest;

export function dropSight(): void {
  latest = null;
  passedOn.clear();
}

function spinners(): Element[] {
  const holder = latest?.list?.holder.element;
  const around = holder?.parentElement ?? holder;
  const signs = [holder?.closest("[aria-busy=true]"), ...(around?.querySelectorAll(LOADING) ?? [])];
  return signs.filter((sign): sign is Element => !!sign?.checkVisibility({ opacityProperty: true }));
}

/** `grows`: the move adds rows to those of the last look. */
export function beforeMove(grows: boolean): void {
  spinning = new Set(spinners());
  if (!grows || latest?.list?.sheet.partial) return;
  for (const { element } of latest?.list?.rows ?? []) passedOn.set(element, element.textContent);
}

function knownRows(): Set<Element> {
  for (const [row, text] of passedOn) if (!row.isConnected || row.textContent !== text) passedOn.delete(row);
  return new Set(passedOn.size > REREAD_ROWS ? [...passedOn.keys()].slice(0, -KEPT_ROWS) : []);
}

function likenessTo(model: Sheet, { sheet }: Listed): number {
  const names = ({ columns = [], column_keys: keys = [] }: Sheet) =>
    new Set(columns.map((name, at) => name || keys[at]));
  const [ours, theirs] = [names(model), names(sheet)];
  const common = [...ours].filter((name) => theirs.has(name)).length;
  const shared = common / (Math.min(ours.size, theirs.size) || 1);
  const overall = common / (ours.size + theirs.size - common || 1);
  const bare = (marks = "") => marks.replace(/\b(odd|even|first|\d+)\b|\s/g, "");
  const fit = (shared + overall) / 2 + Number(bare(model.marks) === bare(sheet.marks)) / 2;
  return (model.kind ?? "table") === sheet.kind && fit >= 0.7
    ? fit + Number((model.title ?? "") === sheet.title) / 4
    : 0;
}

function pick(lists: Listed[], { sheet, node }: Likeness): Listed | undefined {
  const element = elementOf(node);
  const holding = element && lists.filter(({ rows }) => rows.some((row) => holds(row.element, element)));
  const held = holding?.find((list) => !sheet || likenessTo(sheet, list));
  const same = lists.find(({ holder }) => holder.element === latest?.list?.holder.element);
  if (held || (!sheet && node)) return held;
  if (same && sheet && likenessTo(sheet, same)) return same;
  const merit = (list: Listed) => (sheet ? likenessTo(sheet, list) : 1);
  return lists.filter(merit).sort((a, b) => merit(b) - merit(a) || weightOf(b) - weightOf(a))[0];
}

export const closedBranches = ({ rows, sheet, holder }: Listed): Element[] =>
  rows
    .filter(
      (row, at) =>
        (sheet.details?.[at]?.level || holder.role === "treegrid") &&
        row.attribute("aria-expanded") === "false",
    )
    .map(({ element }) => element);

const placeOf = (row: Box): string =>
  digest([row.depth, kindOf(row), row.parent && kindOf(row.parent)].join(" "));

function read(like: Likeness, known: Set<Element>): Sight {
  const tree = wholeTree(new Set([...known].flatMap(partsOf)));
  watchFrom(tree?.shadowRoots ?? []);
  const reader = tree && new ContentReader(tree, false);
  const lists = reader?.lists() ?? [];
  const lone = () =>
    [...(tree?.boxes.values() ?? [])].filter((box) => !box.fold && placeOf(box) === like.place && said(box));
  const list = pick(lists, like) ?? (like.place && reader ? pick(reader.listOf(lone()), like) : undefined);
  const asksForPassword = [...document.querySelectorAll("[type=password]")].some((field) =>
    field.checkVisibility(),
  );
  const look: Look = {
    origin,
    path: safeUrl(location.href, 2000)
      .slice(origin.length)
      .replace(/[?#].*/, ""),
    place: list?.rows[0] ? placeOf(list.rows[0]) : "",
    holdsNode: !!elementOf(like.node),
    view: null,
    print: "",
    count: 0,
    offers: {},
    isSteady: false,
    isBusy: false,
    asksForPassword,
  };
  if (!tree || !list) return { look };

  const { sheet } = list;
  const { rows = [], details = [] } = sheet;
  const count = rows.length + known.size;
  const boxes = surroundingsOf(list, lists, tree.root);
  const found = pagerOf(list, boxes, count, like.hasTurned);
  const pane = paneOf(list);
  if (isScrollable(pane)) found.pager.moves?.push("up", "down", "scroll");
  found.pager.is_scrolled = hasRoomAbove(pane);
  found.pager.may_grow = document.scripts.length > 0 && hasEndOutOfView(list);
  if (closedBranches(list).length) found.pager.moves?.push("unfold");
  const gap = tree.omitted ? "the page is too large to be read to its end" : "";
  const view = { sheet, pager: found.pager, filter: filterAmong(boxes, list), scroll: pane.scrollTop, gap };
  // A clock or a relative time in a row is no turn of the page.
  const ends = Array.from({ length: KEPT_ROWS }, (_, at) => -1 - at).map((at) => [
    rows.at(at)?.map((text, column) => details.at(at)?.cells?.[column]?.datetime ?? text),
    details.at(at)?.ref,
    sheet.partial && details.at(at)?.offset,
  ]);
  // Placeholders for rows that are on their way all read alike.
  const isSteady = String(rows.at(-1)) !== String(rows.at(-2)) && (!sheet.partial || fillsPane(list));
  // A virtual list draws more or fewer rows at one place, by the way that it was last scrolled.
  const print = digest(JSON.stringify([sheet.partial || count, ends]));
  return { look: { ...look, view, print, count, offers: found.offers, isSteady }, list, found };
}

/** Adds the columns that a wide grid draws only when it is scrolled sideways, and scrolls it back. */
async function readAcross(sight: Sight, pane: Element, like: Likeness): Promise<Sight> {
  const home = pane.scrollLeft;
  const readAt = async (left: number) => {
    pane.scrollTo({ left, behavior: "instant" });
    await drawn();
    return read(like, new Set());
  };
  const places = ({ details = [] }: Sheet) => String(details.map(({ offset }) => offset));
  const whole = (home ? await readAt(0) : sight).list?.sheet;
  let isWhole = true;
  for (let step = 0; whole && pane.scrollLeft + pane.clientWidth < pane.scrollWidth - 1; step++) {
    const part =
      step < MAX_SIDEWAYS ? (await readAt(pane.scrollLeft + 0.6 * pane.clientWidth)).list?.sheet : null;
    isWhole = !!part && places(part) === places(whole);
    if (!part || !isWhole) break;
    addColumns(whole, part, (column) => !whole.column_keys?.includes(part.column_keys?.[column] ?? ""));
  }
  const back = await readAt(home);
  const { view } = back.look;
  if (view && whole && isWhole && places(view.sheet) === places(whole))
    view.sheet = { ...whole, nodes: view.sheet.nodes };
  else if (view) view.gap = "some of its columns could not be read";
  return back;
}

export async function lookAtList(
  like: Likeness,
  { patienceMs, onlyNew, afresh }: LookOptions,
): Promise<Look> {
  await loaded();
  if (!latest || afresh || (await changes(patienceMs))) {
    if (latest && patienceMs) await drawn();
    if (!onlyNew) passedOn.clear();
    latest = read(like, knownRows());
    const pane = latest.list && sidewaysPane(latest.list);
    if (pane) latest = await readAcross(latest, pane, like);
  }
  const isLoading = spinners().some((sign) => !spinning.has(sign));
  return {
    ...latest.look,
    isSteady: latest.look.isSteady && !isLoading,
    isBusy: hook.hasPending() || isLoading,
  };
}
