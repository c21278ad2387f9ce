import { useState } from "preact/hooks";
import { ENDING_TITLES, type RunView } from "../../shared/panel";
import type { RunResult } from "../../shared/protocol.gen";
import { Advice, Icon, Note, type Tone } from "../parts";
import { askWorker, useShortcut } from "../worker-link";
import { RowList } from "./row-list";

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
  const showCard = () => askWorker({ method: "show_card", tabId: run.tabId }).then(() => close());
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

export function RunProgress({ run, retry }: { run: RunView; retry: Retry }) {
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
    </section>
  );
}
