import { render } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { History, PastRun, RunResult } from "../../shared/protocol.gen";
import "../single-press";
import "../theme.css";
import "../page.css";
import "./history.css";
import { Choice } from "../options/choice";
import { Advice, Logo, Note } from "../parts";
import { askHost, useWorkerState } from "../worker-link";
import { RunEntry } from "./run-entry";

const dayOf = ({ at }: PastRun) => new Date(at * 1000).toLocaleDateString(undefined, { dateStyle: "full" });

/** A new tab on the run's site. Its front page, since the run's own address may give a command. */
async function openSite({ url }: PastRun): Promise<number> {
  const { id = chrome.tabs.TAB_ID_NONE } = await chrome.tabs.create({ url: new URL(url).origin });
  while ((await chrome.tabs.get(id)).status !== "complete")
    await new Promise((resolve) => setTimeout(resolve, 100));
  return id;
}

/** During a search it deletes only the runs that were found. */
function Clear({ search, disabled, clear }: { search: string; disabled: boolean; clear(): void }) {
  const [name, question] = search
    ? ["Delete these runs", "Delete every run found?"]
    : ["Clear history", "Delete every run?"];
  const [asked, setAsked] = useState(false);
  const press = () => {
    if (asked) clear();
    setAsked(!asked);
  };
  return (
    <button
      type="button"
      class={asked ? "danger" : ""}
      disabled={disabled}
      onClick={press}
      onBlur={() => setAsked(false)}
    >
      {asked ? question : name}
    </button>
  );
}

function HistoryPage() {
  const [history, setHistory] = useState<History | null>(null);
  const [search, setSearch] = useState("");
  const [error, setError] = useState("");
  const latest = useRef(0);
  const { host, runs: views } = useWorkerState();
  const runs = history?.runs ?? [];
  const fail = (failure: Error) => setError(failure.message);

  const read = (earlier: PastRun[] = []) => {
    const request = ++latest.current;
    askHost<History>({ method: "read_history", search, before: earlier.at(-1)?.id }).then((page) => {
      if (request !== latest.current) return;
      setHistory({ ...page, runs: [...earlier, ...(page.runs ?? [])] });
      setError("");
    }, fail);
  };
  const change = (call: { method: string; [field: string]: unknown }) =>
    askHost(call).then(() => read(), fail);
  const clear = () => change({ method: "clear_history", search });
  const remove = ({ id }: PastRun) =>
    askHost({ method: "clear_history", id }).then(
      () => setHistory((now) => now && { ...now, runs: now.runs?.filter((run) => run.id !== id) }),
      fail,
    );
  const undo = (run: PastRun) =>
    openSite(run)
      .then((tab_id) => askHost<RunResult>({ method: "undo_run", id: run.id, tab_id }))
      .then(({ status, reason }) => status === "error" && setError(reason), fail);
  useEffect(
    () => read(),
    [search, host.state, views.map(({ tabId, phase }) => phase === "ended" && tabId).join()],
  );

  return (
    <>
      <header>
        <Logo size={34} />
        <h1>Tabhand history</h1>
      </header>
      <main>
        <section aria-label="Settings">
          <Choice
            title="Keep a history of runs"
            detail="The last 500, for 90 days, on this computer only. Passwords, codes and keys are left out, and so are incognito tabs."
            checked={history?.on ?? false}
            onChange={(on) => change({ method: "switch_history", on })}
          />
          <div class="row">
            <input
              type="search"
              class="grow"
              aria-label="Search the history"
              placeholder="Search goals, sites, steps and values"
              onInput={(event) => setSearch(event.currentTarget.value.trim())}
            />
            <Clear
              search={search}
              disabled={!runs.length && (!!search || !history?.unreadable)}
              clear={clear}
            />
          </div>
          <div role="alert">
            {error && (
              <Note tone="bad">
                <Advice text={error} />
              </Note>
            )}
          </div>
          {!!history?.unreadable && (
            <Note tone="warn">
              Runs that are damaged, or from a newer Tabhand, were skipped: {history.unreadable}.
            </Note>
          )}
        </section>
        {[...Map.groupBy(runs, dayOf)].map(([day, ofDay]) => (
          <section key={day} class="day" aria-label={day}>
            <h2>{day}</h2>
            {ofDay.map((run) => (
              <RunEntry
                key={run.id}
                run={run}
                remove={() => remove(run)}
                undo={history?.undoable?.includes(run.id) ? () => undo(run) : undefined}
              />
            ))}
          </section>
        ))}
        <p role="status" class="muted empty">
          {history && !runs.length && (search ? "No run has those words." : "No runs yet.")}
        </p>
        {history?.more && (
          <button type="button" onClick={() => read(runs)}>
            Show older runs
          </button>
        )}
      </main>
    </>
  );
}

render(<HistoryPage />, document.body);
