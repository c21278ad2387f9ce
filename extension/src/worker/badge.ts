/** The toolbar badge: a run at work, a card that waits, how the last run ended, or a host that is down. */

import type { PanelState } from "../shared/panel";

interface Badge {
  text: string;
  color: string;
  title: string;
}

const QUIET: Badge = { text: "", color: "#4f46e5", title: "Tabhand" };
let painted = "";

function badgeFor({ host, runs, recording }: PanelState): Badge {
  if (runs.some((run) => run.phase === "waiting")) {
    return { text: "?", color: "#b45309", title: "Tabhand is waiting for you" };
  }
  if (runs.some((run) => run.phase !== "ended")) return { ...QUIET, text: "…", title: "Tabhand is working" };
  if (recording?.watching) return { text: "REC", color: "#b91c1c", title: "Tabhand is recording" };
  if (recording) return { text: "?", color: "#b45309", title: "Tabhand has a recording to save" };
  if (host.state === "down") return { text: "!", color: "#b91c1c", title: "Tabhand needs setting up" };
  const last = runs.at(-1);
  if (!last?.result || last.seen || ["denied", "stopped"].includes(last.result.status)) return QUIET;
  if (last.result.status === "done") return { text: "✓", color: "#15803d", title: "Tabhand is done" };
  if (last.result.status === "unverified")
    return { text: "✓", color: "#52525b", title: "Tabhand took every step" };
  return { text: "!", color: "#b91c1c", title: "Tabhand could not finish" };
}

export function paintBadge(state: PanelState): void {
  const { text, color, title } = badgeFor(state);
  if (title === painted) return;
  painted = title;
  void chrome.action.setBadgeText({ text });
  void chrome.action.setBadgeBackgroundColor({ color });
  void chrome.action.setBadgeTextColor({ color: "#ffffff" });
  void chrome.action.setTitle({ title });
}
