import { useState } from "preact/hooks";
import { ENDING_TITLES, type RunView } from "../../shared/panel";
import type { Items, RunResult } from "../../shared/protocol.gen";
import { Advice, Icon, Note, type Tone } from "../parts";
import { askWorker, useShortcut } from "../worker-link";
import { AnswerTable } from "./answer-table";
import { RowList } from "./row-list";
import { isSidePanel } from "./side-panel";

const TONES: Record<RunResult["status"], Tone> = {
  done: "good",
  unverified: "plain",
  blocked: "warn",
  needs_user: "warn",
  denied: "plain",
  stopped: "plain",
  limit: "warn",
  error: "bad",
};

const SHORT_ANSWER = 60;

/** A long answer scrolls, and so must be reachable by keyboard. */
function focusableIfScrolling(box: HTMLElement | null): void {
  if (box && (box.scrollHeight > box.clientHeight || box.scrollWidth > box.clientWidth)) box.tabIndex = 0;
}

function Answer({ text }: { text: string }) {
  const [copied, setCopied] = useState(false);
  const copy = () => navigator.clipboard.writeText(text).then(() => setCopied(true));
  const isShort = text.length <= SHORT_ANSWER && !text.includes("\n");
  return (
    <div class="answer">
      <p class={isShort ? "short" : ""} dir="auto" ref={focusableIfScrolling}>
        {text}
      </p>
      <button type="button" class="small" onClick={copy}>
        {copied ? "Copied" : "Copy"}
      </button>
    </div>
  );
}

type Retry = (line: number, redo: boolean) => void;

function Rows({
  rows: { total, ended, troubles },
  retry,
}: {
  rows: NonNullable<RunView["rows"]>;
  retry?: Retry;
}) {
  return (
    <>
      <div class="now">
        <progress class="grow" aria-label="Rows" max={total} value={ended} />
        <span>
          {ended} of {total} tried
        </span>
      </div>
      {troubles.length > 0 && <RowList label="Rows to look at" rows={troubles} retry={retry} />}
    </>
  );
}

function Ending({ result }: { result: NonNullable<RunView["result"]> }) {
  return (
    <Note tone={TONES[result.status] ?? "bad"}>
      <b>{ENDING_TITLES[result.status] ?? ENDING_TITLES.error}</b>
      {result.answer && <Answer key={result.answer} text={result.answer} />}
      {/* Other reasons quote the page, whose backticks must not pass for commands of ours. */}
      <p>{result.status === "error" ? <Advice text={result.reason} /> : result.reason}</p>
    </Note>
  );
}

function Now({ run }: { run: RunView }) {
  const showCard = () =>
    askWorker({ method: "show_card", tabId: run.tabId }).then(() => isSidePanel || close());
  if (run.phase === "waiting") {
    return (
      <div class="now waiting">
        <Icon name="clock" />
        <p>
          <b>Waiting for you</b>
          <br />
          {run.current}
        </p>
        <button type="button" onClick={showCard}>
          Show card
        </button>
      </div>
    );
  }
  return (
    <div class="now">
      <span class="spinner" />
      <p>{run.current || (run.phase === "starting" ? "Starting…" : "Reading the page…")}</p>
    </div>
  );
}

export function StopButton({ tabId }: { tabId: number }) {
  const keys = useShortcut("stop");
  return (
    <button type="button" class="with-icon" title={keys} onClick={() => askWorker({ method: "stop", tabId })}>
      <Icon name="stop" /> Stop
    </button>
  );
}

function ItemProgress({ items: { total, ended, troubles = [] } }: { items: Items }) {
  return (
    <>
      <div class="now">
        <progress class="grow" aria-label="Items" max={total} value={ended} />
        <span>
          {ended} of {total} tried
        </span>
      </div>
      {troubles.length > 0 && (
        <ul class="rows" aria-label="Items to look at" ref={focusableIfScrolling}>
          {troubles.map((line) => (
            <li key={line}>{line}</li>
          ))}
        </ul>
      )}
    </>
  );
}

interface Goals {
  start(goal: string): void;
  /** Puts the start of a goal into the box. */
  fill(goal: string): void;
}

function FollowUps({ run, start, fill }: Goals & { run: RunView }) {
  const { items, result, canUndo, goal, table } = run;
  // A job reads its list afresh, so running it again takes only the rows that are left.
  const hasRest =
    items && result?.status !== "done" && (items.ended < items.total || !!items.troubles?.length);
  const offers: [unknown, string, () => void][] = [
    [canUndo, "Undo", () => start("undo that")],
    [hasRest, "Retry the rest", () => start(goal)],
    [isSidePanel && table, "Export the list", () => start("export this table")],
    [isSidePanel && goal && canUndo, "The same for…", () => fill("same for ")],
  ];
  return (
    <div class="follow-ups">
      {offers.map(
        ([isOffered, name, press]) =>
          !!isOffered && (
            <button key={name} type="button" class="small" onClick={press}>
              {name}
            </button>
          ),
      )}
    </div>
  );
}

export function RunProgress({ run, retry, ...goals }: Goals & { run: RunView; retry: Retry }) {
  const scrollToEnd = (list: HTMLElement | null) => {
    list?.scrollTo(0, list.scrollHeight);
    focusableIfScrolling(list);
  };
  return (
    <section class="run" aria-label="This run">
      {run.goal && <h2 title={run.goal}>{run.goal}</h2>}
      {run.notices.map((notice) => (
        <Note key={notice} tone="warn">
          {notice}
        </Note>
      ))}
      {run.rows && <Rows rows={run.rows} retry={run.result ? retry : undefined} />}
      {run.items && <ItemProgress items={run.items} />}
      {run.steps.length > 0 && (
        <ol class="steps" aria-label="Steps" ref={scrollToEnd}>
          {run.steps.map((step) => (
            <li key={step}>{step}</li>
          ))}
        </ol>
      )}
      <div role="status" id="run-status">
        {run.result ? <Ending result={run.result} /> : <Now run={run} />}
      </div>
      {isSidePanel && run.result && run.table && <AnswerTable key={run.goal} table={run.table} />}
      {run.result && <FollowUps run={run} {...goals} />}
    </section>
  );
}
