import type { RunView } from "../../shared/panel";
import type { RunResult } from "../../shared/protocol.gen";
import { Advice, Icon, Note, type Tone } from "../parts";
import { askWorker, useShortcut } from "../worker-link";

const ENDINGS: Record<RunResult["status"], [title: string, tone: Tone]> = {
  done: ["Done", "good"],
  unverified: ["Finished, but unverified", "plain"],
  blocked: ["Blocked", "warn"],
  needs_user: ["Needs you", "warn"],
  denied: ["Denied", "plain"],
  stopped: ["Stopped", "plain"],
  limit: ["Reached its limit", "warn"],
  error: ["Error", "bad"],
};

function Ending({ result }: { result: NonNullable<RunView["result"]> }) {
  const [title, tone] = ENDINGS[result.status] ?? ENDINGS.error;
  return (
    <Note tone={tone}>
      <b>{title}</b>
      {result.answer && <p class="answer">{result.answer}</p>}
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

export function RunProgress({ run }: { run: RunView }) {
  const scrollToEnd = (list: HTMLElement | null) => {
    list?.scrollTo(0, list.scrollHeight);
    if (list && list.scrollHeight > list.clientHeight) list.tabIndex = 0;
  };
  return (
    <section class="run" aria-label="This run">
      {run.goal && <h2 title={run.goal}>{run.goal}</h2>}
      {run.notices.map((notice) => (
        <Note key={notice} tone="warn">
          {notice}
        </Note>
      ))}
      {run.steps.length > 0 && (
        <ol class="steps" aria-label="Steps" ref={scrollToEnd}>
          {run.steps.map((step) => (
            <li key={step}>{step}</li>
          ))}
        </ol>
      )}
      <div role="status">{run.result ? <Ending result={run.result} /> : <Now run={run} />}</div>
    </section>
  );
}
