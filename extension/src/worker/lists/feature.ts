import type { CloseList, ListTurn, OpenList, ShownRow, ShowRow, TurnList } from "../../shared/protocol.gen";
import { GLANCE_MS, lastReadOf } from "../answers/reading";
import { type Feature, inRun } from "../feature";
import { callFrame } from "../frames";
import { Refusal } from "../refusal";
import type { Run } from "../run/run";
import { currentRules } from "../run/tabs";
import { within } from "../waiting";
import { findList, ListWalk, likenessOf } from "./walk";

const walks = new WeakMap<Run, ListWalk>();

function walkOf(run: Run): ListWalk {
  const walk = walks.get(run);
  if (!walk) throw new Refusal("bad_request", "No list has been opened in this run.");
  return walk;
}

async function showRow(run: Run, { node, words }: ShowRow): Promise<ShownRow> {
  const walk = walkOf(run);
  await walk.nodesInRow(String(node), []);
  const page = await run.observe(Array.isArray(words) ? words.map(String) : []);
  const elements = page.elements ?? [];
  const inRow = await walk.nodesInRow(String(node), ["", ...elements.map((element) => element.node ?? "")]);
  const controls = elements.filter((element) => inRow?.includes(element.node ?? ""));
  run.cover?.shown?.(page, walk.cellsOf(String(node)), controls);
  return { page, indexes: controls.map(({ index }) => index) };
}

async function glance(run: Run, tabId: number, call: OpenList): Promise<ListTurn> {
  await currentRules();
  const found = await within(GLANCE_MS, findList(tabId, likenessOf(call)));
  if (!found) return {};
  callFrame({ tabId, frameId: found.frameId }, "leaveList", []).catch(() => {});
  const isRead = lastReadOf(run, tabId) && run.originsRead.has(found.result.origin);
  return isRead ? { view: found.result.view } : {};
}

export const lists: Feature = {
  calls: {
    open_list: inRun<OpenList>(async (run, call) => {
      if (call.tab_id != null) return glance(run, call.tab_id, call);
      walks.get(run)?.forget();
      const [walk, turn] = await ListWalk.open(run, call);
      if (walk) walks.set(run, walk);
      else walks.delete(run);
      return turn;
    }),
    turn_list: inRun<TurnList>((run, { move, number }) => walkOf(run).turn(move, Number(number) || 0)),
    show_row: inRun(showRow),
    close_list: inRun<CloseList>(async (run, { stay }) => {
      await walks.get(run)?.close(stay === true);
      walks.delete(run);
      return {};
    }),
  },
};
