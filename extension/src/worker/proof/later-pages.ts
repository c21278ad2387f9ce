/** Turns the pages of a list that was loaded afresh. Its tab is in the background, and can't write. */

import type { Likeness, Look } from "../../shared/lists";
import type { FreshPage, Page } from "../../shared/protocol.gen";
import { originOf } from "../../shared/sites";
import { callFrame } from "../frames";
import { withoutSuspects } from "../lists/consent";
import { consentFor, findList } from "../lists/walk";
import type { Run } from "../run/run";
import { sleep } from "../waiting";

/** A job reads its rows back twenty at a time, so this bounds what each twenty cost. */
const MAX_PAGES = 50;
const ALL_MS = 20_000;
const PAGE_MS = 4000;
const POLL_MS = 60;
const ANY: Likeness = { sheet: null, node: "", place: "", hasTurned: false };

/** A page that a link leads to has an address of its own, so its rows were never on this one. */
function wayOn({ offers, view }: Look): string | undefined {
  const keys = ["next", `page ${(view?.pager?.page ?? 0) + 1}`, "more"];
  return keys.find((key) => offers[key] && (key === "more" || offers[key].wiring !== "link"));
}

const hasMore = (look: Look): boolean => !!wayOn(look) || !!look.view?.sheet.partial;

/** Without `observe`, it only looks whether there are any. */
export async function laterPages(
  run: Run,
  tabId: number,
  origin: string,
  observe: (() => Promise<Page>) | null,
): Promise<Pick<FreshPage, "later" | "has_more">> {
  const found = await findList(tabId, ANY);
  if (!found?.result.view) return {};
  const frame = { tabId, frameId: found.frameId };
  const like = { ...ANY, sheet: found.result.view.sheet, place: found.result.place, hasTurned: true };
  let look = withoutSuspects(found.result);
  const consent = consentFor(run, [origin, originOf(look.origin) ?? "null"], look);
  const read = async () =>
    withoutSuspects(
      await callFrame(frame, "lookAtList", like, { patienceMs: 0, onlyNew: false, afresh: true }),
    );

  /** Null if no other rows came, and stayed for two looks. */
  async function turned(before: Look): Promise<Look | null> {
    let last = before;
    for (const until = performance.now() + PAGE_MS; performance.now() < until; await sleep(POLL_MS)) {
      const now = await read();
      if (now.count && now.print !== before.print && now.print === last.print && !now.isBusy) return now;
      last = now;
    }
    return null;
  }

  const later: Page[] = [];
  const until = performance.now() + ALL_MS;
  while (observe && later.length < MAX_PAGES && performance.now() < until && !look.view?.sheet.partial) {
    const key = wayOn(look);
    const offer = key ? look.offers[key] : undefined;
    const [move, number] = (key ?? "").split(" ") as ["next" | "page" | "more", string?];
    if (offer?.wiring !== "script" || !(await consent.covers(look, move, offer))) break;
    const now = (await callFrame(frame, "moveList", move, Number(number ?? 0))) && (await turned(look));
    if (!now) break;
    later.push(await observe());
    look = await read();
  }
  return { later, has_more: hasMore(look) || !look.view };
}
