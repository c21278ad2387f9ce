import { useEffect, useState } from "preact/hooks";
import { writePreferences } from "../../shared/preferences";
import type { Recent as RecentGoals } from "../../shared/protocol.gen";
import { Icon } from "../parts";
import { askHost, usePreferences, useWorkerState } from "../worker-link";

const SHOWN_RECENT = 3;

/** They come from the history, so that there is no second copy to screen or to delete. */
export function useRecent(): [goals: string[], clear: () => void] {
  const { host, runs } = useWorkerState();
  const earlier = usePreferences().recentGoals;
  const [goals, setGoals] = useState<string[]>([]);
  const ask = (method: "read_recent" | "clear_recent") =>
    askHost<RecentGoals>({ method }).then(
      (recent) => setGoals(recent.goals ?? []),
      () => {},
    );
  const endings = runs.map(({ tabId, phase }) => phase === "ended" && tabId).join();
  useEffect(() => void (host.state === "ready" && ask("read_recent")), [host.state, endings]);
  const clear = () => void Promise.allSettled([writePreferences({ recentGoals: [] }), ask("clear_recent")]);
  return [[...new Set([...goals, ...earlier])], clear];
}

export function Recent({ goals, pick, clear }: { goals: string[]; pick(goal: string): void; clear(): void }) {
  if (!goals.length) {
    return <p class="muted hint">Say it as you would to a person. You approve each step in the page.</p>;
  }
  return (
    <section class="recent" aria-label="Recent">
      <div class="spread">
        <h2>Recent</h2>
        <button type="button" class="quiet muted" onClick={clear}>
          Clear
        </button>
      </div>
      <ul>
        {goals.slice(0, SHOWN_RECENT).map((goal) => (
          <li key={goal}>
            <button type="button" class="quiet" title={goal} onClick={() => pick(goal)}>
              <Icon name="clock" />
              <span>{goal}</span>
            </button>
          </li>
        ))}
      </ul>
    </section>
  );
}
