import type { ListsApi } from "../../shared/lists";
import { hook } from "../act/hook";
import { partsOf } from "../answers/cells";
import { holds } from "../see/flat";
import { elementOf } from "../see/registry";
import { stopWatching } from "./drawing";
import { dropSight, latestSight, lookAtList } from "./look";
import { moveList } from "./moves";
import { panesAround, takeGrowthAbove } from "./scrolling";

function panes(): Element[] {
  const list = latestSight()?.list;
  return list ? panesAround(list) : [];
}

export const listsApi: ListsApi = {
  lookAtList,
  moveList,
  openInFrame: (url) => location.assign(url),
  listScroll: () => panes().map(({ scrollTop }) => scrollTop),
  leaveList(tops) {
    const growth = takeGrowthAbove();
    panes().forEach((pane, at) => {
      const top = tops[at];
      if (top !== undefined) pane.scrollTo({ top: at ? top : top + growth, behavior: "instant" });
    });
    hook.arm(0);
    stopWatching();
    dropSight();
  },
  nodesInRow(node, nodes) {
    const row = elementOf(node);
    if (!row) return null;
    if (!nodes.length) row.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
    const parts = partsOf(row);
    // A tree's item holds those nested in it, which are other rows.
    const isOwn = (element: Element | null) =>
      parts.some((part) => holds(part, element)) &&
      (row.role !== "treeitem" || element?.closest("[role=treeitem]") === row);
    return nodes.filter((each) => isOwn(elementOf(each)));
  },
};
