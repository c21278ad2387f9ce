import type { PastRun, PastStep } from "../../shared/protocol.gen";
import { originOf, siteName } from "../../shared/sites";
import type { Tone } from "../parts";

const PHASES = ["observe", "decide", "act", "settle"] as const;
const TONES: Partial<Record<PastRun["status"], Tone>> = {
  done: "good",
  blocked: "warn",
  needs_user: "warn",
  limit: "warn",
  error: "bad",
};

const percent = (share: number) => (share < 0.005 ? "<1%" : `${Math.round(share * 100)}%`);
const duration = (ms: number) => (ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`);

function StepEntry({ step }: { step: PastStep }) {
  const { summary, decided_by, probability, ms, runners_up = [] } = step;
  return (
    <li>
      <bdi>{summary}</bdi>
      <small>
        Chosen by {decided_by}
        {probability != null && `, ${percent(probability)} sure`}
        {runners_up.length > 0 && ". Runners-up: "}
        {runners_up.map(({ label, probability }, at) => (
          <span key={at}>
            {at > 0 && ", "}“<bdi>{label}</bdi>” {percent(probability)}
          </span>
        ))}
      </small>
      <small>{PHASES.map((phase) => `${phase} ${duration(ms[phase])}`).join(" · ")}</small>
    </li>
  );
}

export function RunEntry({ run, remove, undo }: { run: PastRun; remove(): void; undo?: () => void }) {
  const { steps = [], omitted = 0, status } = run;
  const count = steps.length + omitted;
  const facts = [
    new Date(run.at * 1000).toLocaleTimeString(undefined, { timeStyle: "short" }),
    siteName(originOf(run.url) ?? ""),
    count > 0 && `${count} ${count > 1 ? "steps" : "step"}`,
    run.agent && `asked for by ${run.agent}`,
  ];
  return (
    <details>
      <summary>
        <span class="grow">
          {run.withheld ? (
            <i>Not kept: this goal may have held a secret</i>
          ) : (
            <bdi class="goal">{run.goal}</bdi>
          )}
          <small>{facts.filter(Boolean).join(" · ")}</small>
        </span>
        <span class={`status note ${TONES[status] ?? "plain"}`}>{status.replace("_", " ")}</span>
      </summary>
      <div class="story">
        {run.meant && run.meant !== run.goal && (
          <p>
            Read as “<bdi>{run.meant}</bdi>”
          </p>
        )}
        {steps.length > 0 && (
          <ol aria-label="Steps">
            {steps.map((step, at) => (
              <StepEntry key={at} step={step} />
            ))}
          </ol>
        )}
        {omitted > 0 && <small>The {omitted} later steps were not kept.</small>}
        {run.reason && <p>{run.reason}</p>}
        <div class="row">
          <small class="grow">
            Began on <bdi>{run.title}</bdi> ({run.url})
          </small>
          {undo && (
            <button type="button" onClick={undo}>
              Undo
            </button>
          )}
          <button type="button" onClick={remove}>
            Delete this run
          </button>
        </div>
      </div>
    </details>
  );
}
