import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { type HostStatus, type Preference, remoteEndpoint } from "../../shared/panel";
import { setSiteRule } from "../../shared/preferences";
import { originOf, ruleFor, type SiteRules, siteName } from "../../shared/sites";
import { Advice, Icon, Logo, Note } from "../parts";
import { askHost, askWorker, usePreferences, useRoutines, useWorkerState } from "../worker-link";
import { useDraft } from "./draft";
import { fileWindow, isToolbarPopup } from "./file-window";
import { type Offer, offerId, offersFor, Preview, usePreview } from "./preview";
import { Recent, useRecent } from "./recent";
import { RoutineForm } from "./routine-form";
import { Recorder, RoutineList, Saved, SaveRun } from "./routines";
import { RunProgress, StopButton } from "./run-view";
import { canOpenSidePanel, openSidePanel } from "./side-panel";

function HostLight({ host }: { host: HostStatus }) {
  const trouble = host.state === "down" || host.problem !== "";
  const [tone, text] = trouble
    ? ["bad", "Not ready"]
    : host.state === "ready"
      ? ["good", "Ready"]
      : ["plain", "Connecting…"];
  return <span class={`light ${tone}`}>{text}</span>;
}

function SiteChoice({ origin, sites }: { origin: string | null; sites: SiteRules }) {
  if (!origin) return <footer class="muted">Tabhand works on ordinary web pages. Open one to begin.</footer>;
  const rule = ruleFor(sites, origin);
  const site = <b>{siteName(origin)}</b>;
  if (rule === "block") return <footer>You have blocked {site} in the options.</footer>;
  if (rule === "ask") return <footer>Every step on {site} asks, as set in the options.</footer>;
  if (rule && !sites[origin])
    return <footer>Harmless steps on {site} need no card, as set in the options.</footer>;
  return (
    <footer>
      <label>
        <input
          type="checkbox"
          checked={rule === "allow"}
          onChange={() => setSiteRule(origin, rule ? null : "allow")}
        />
        <span>Skip cards for harmless steps on {site}</span>
      </label>
    </footer>
  );
}

function Header({ host, windowId }: { host: HostStatus; windowId?: number }) {
  const openHistory = () => chrome.tabs.create({ url: "history.html" });
  return (
    <header>
      <Logo size={22} />
      <h1>Tabhand</h1>
      <HostLight host={host} />
      {canOpenSidePanel && windowId !== undefined && (
        <button
          type="button"
          class="quiet"
          aria-label="Side panel"
          title="Side panel, for long work"
          onClick={() => openSidePanel(windowId)}
        >
          <Icon name="panel" />
        </button>
      )}
      <button type="button" class="quiet" aria-label="History" title="History" onClick={openHistory}>
        <Icon name="clock" />
      </button>
      <button
        type="button"
        class="quiet"
        aria-label="Options"
        title="Options"
        onClick={() => chrome.runtime.openOptionsPage()}
      >
        <Icon name="sliders" />
      </button>
    </header>
  );
}

export function Popup({ tab }: { tab: { id: number; url: string; windowId?: number } }) {
  const { host, runs, settings, recording } = useWorkerState();
  const { sites } = usePreferences();
  const [recentGoals, clearRecent] = useRecent();
  const [routines, reloadRoutines] = useRoutines();
  const [goal, setGoal] = useState("");
  const [refusal, setRefusal] = useState<string | null>(null);
  const [picked, setPicked] = useState(fileWindow?.routine ?? "");
  const [savedAs, setSavedAs] = useState("");
  const box = useRef<HTMLTextAreaElement>(null);
  const noteDraft = useDraft(tab.id, box, setGoal);
  const run = runs.findLast(({ tabId }) => tabId === tab.id);
  const running = run !== undefined && !run.result;
  const elsewhere = runs.filter((other) => other !== run && !other.result);
  const remote = remoteEndpoint(settings);
  const problem = host.problem !== refusal && host.problem !== run?.result?.reason && host.problem;
  const routine = routines?.find(({ name }) => name === picked);
  const isHome = !routine && !recording;
  const seen = usePreview(tab, goal, isHome && !running && (!run || !!goal));
  const offers =
    isHome && !running ? offersFor(goal, seen, recentGoals, routines?.map(({ name }) => name) ?? []) : [];
  const [active, setActive] = useState(-1);
  // The host keeps only the last run of all.
  const canSave =
    run === runs.at(-1) &&
    !!run?.steps.length &&
    !run.rows &&
    /^(done|unverified)$/.test(run.result?.status ?? "");

  useLayoutEffect(() => void (isHome && box.current?.focus()), [isHome]);
  useEffect(() => {
    if (run?.result && !run.seen) void askWorker({ method: "seen", tabId: tab.id });
    if (running) setSavedAs("");
  }, [run, tab.id]);

  // The popup would lie over a tall card, and keep the keyboard from it. One that was opened over a card stays.
  const phase = useRef(run?.phase);
  useLayoutEffect(() => {
    const cardCame = run?.phase === "waiting" && phase.current && phase.current !== "waiting";
    if (cardCame && isHome && !goal && isToolbarPopup()) close();
    phase.current = run?.phase;
  }, [run?.phase]);

  const fill = (text: string) => {
    setGoal(text);
    setActive(-1);
    noteDraft(text);
    setRefusal(null);
    box.current?.focus();
  };
  const startGoal = async (text: string, preference?: Preference) => {
    // The second of two quick Enters has nothing to start.
    if (!text && running) return;
    fill("");
    const error = await askWorker({ method: "start", goal: text, tabId: tab.id, preference });
    if (error) fill(text);
    setRefusal(error);
  };
  const start = (event: Event) => {
    event.preventDefault();
    return startGoal(box.current?.value ?? "");
  };
  const take = ({ kind, text, preference }: Offer) => {
    if (preference) void startGoal(box.current?.value ?? "", preference);
    else if (kind === "Routine") setPicked(text);
    else fill(text);
  };
  /** Whether the key was for the suggestions. */
  const steers = ({ key, shiftKey }: KeyboardEvent): boolean => {
    const offer = offers[active];
    const isAtEnd = !goal.slice(box.current?.selectionEnd).includes("\n");
    if (key === "ArrowDown" && offers.length && isAtEnd) setActive((active + 1) % offers.length);
    else if (key === "ArrowUp" && offer) setActive(active - 1);
    else if (offer && !shiftKey && (key === "Enter" || (key === "Tab" && !offer.preference))) take(offer);
    else return false;
    return true;
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.isComposing) return;
    if (steers(event)) return event.preventDefault();
    if (event.key === "Enter" && !event.shiftKey) void start(event);
    // As in a shell, Up in the empty box steps back through earlier goals.
    const typed = [...new Set([run?.goal || [], recentGoals].flat())];
    const earlier = typed[typed.indexOf(goal) + 1];
    if (event.key === "ArrowUp" && earlier && (!goal || typed.includes(goal))) {
      event.preventDefault();
      fill(earlier);
    }
  };
  const launch = (method: "run_routine" | "retry_row", call: object) => {
    setPicked("");
    setRefusal(null);
    askHost({ method, tab_id: tab.id, ...call }).catch((error: Error) => setRefusal(error.message));
    // The cards appear in the tab, which this window may hide.
    if (fileWindow) void askWorker({ method: "show_card", tabId: tab.id });
  };
  const record = async () => {
    setSavedAs("");
    setRefusal(await askWorker({ method: "record", tabId: tab.id }));
  };
  const saving = {
    routines: routines ?? [],
    saved: (name: string) => {
      setSavedAs(name);
      reloadRoutines();
    },
  };

  return (
    <>
      <Header host={host} windowId={tab.windowId} />
      <main>
        {routine && !recording && (
          <RoutineForm
            routine={routine}
            tabId={tab.id}
            run={(call) => launch("run_routine", { name: picked, ...call })}
            back={() => setPicked("")}
          />
        )}
        {(isHome || recording) && (
          <form class="goal" onSubmit={start}>
            <textarea
              ref={box}
              aria-label="Goal"
              aria-describedby="run-status"
              aria-autocomplete="list"
              aria-controls={offers.length ? "offers" : undefined}
              aria-activedescendant={offers[active] && offerId(active)}
              placeholder="What should be done on this page?"
              rows={2}
              dir="auto"
              value={goal}
              onInput={(event) => fill(event.currentTarget.value)}
              onKeyDown={onKeyDown}
            />
            <div class="spread">
              <span class="muted hint">
                {settings?.allow_remote_endpoint ? "" : "Nothing leaves this computer"}
              </span>
              {running ? (
                <StopButton tabId={tab.id} />
              ) : (
                <button type="submit" class="primary with-icon">
                  Run <Icon name="arrow" />
                </button>
              )}
            </div>
          </form>
        )}
        {isHome && !running && <Preview seen={seen} offers={offers} active={active} take={take} />}
        <div role="alert" class="alerts">
          {remote && <Note tone="warn">Page text leaves this machine: it is sent to {remote}.</Note>}
          {[problem, refusal !== run?.result?.reason && refusal].map(
            (text) =>
              text && (
                <Note key={text} tone="bad">
                  <Advice text={text} />
                </Note>
              ),
          )}
        </div>
        {recording && <Recorder recording={recording} {...saving} />}
        {isHome && run && (
          <RunProgress
            run={run}
            retry={(line, redo) => launch("retry_row", { line, redo })}
            start={startGoal}
            fill={fill}
          />
        )}
        {isHome && (savedAs ? <Saved name={savedAs} /> : canSave && <SaveRun {...saving} />)}
        {elsewhere.map((other) => (
          <section key={other.tabId} class="spread elsewhere">
            <button
              type="button"
              class="quiet"
              onClick={() => askWorker({ method: "show_card", tabId: other.tabId })}
            >
              {other.phase === "waiting" ? "Waiting for you in another tab" : "Working in another tab"}:{" "}
              {other.goal}
            </button>
            <StopButton tabId={other.tabId} />
          </section>
        ))}
        {isHome && !running && !seen?.reading.length && (!run || recentGoals.length > 0) && (
          <Recent goals={recentGoals} pick={fill} clear={clearRecent} />
        )}
        {isHome && !running && routines && (
          <RoutineList routines={routines} origin={originOf(tab.url)} pick={setPicked} record={record} />
        )}
      </main>
      <SiteChoice origin={originOf(tab.url)} sites={sites} />
    </>
  );
}
