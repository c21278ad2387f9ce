import { useEffect, useState } from "preact/hooks";
import { type PanelCall, type PanelState, remoteEndpoint } from "../../shared/panel";
import type { ModelInfo } from "../../shared/protocol.gen";
import { Advice, Note } from "../parts";
import { askWorker, useWorkerState } from "../worker-link";
import { Choice } from "./choice";
import { useSettings } from "./settings";

const DECIDERS = [
  [
    "auto",
    "Automatic",
    "The built-in model takes the steps it is sure of, and Laya, if installed, the rest.",
  ],
  ["builtin", "Built-in model only", "Small and quick on any computer."],
  ["laya", "Laya only", "Laya takes every step. Best on Apple Silicon or a GPU."],
] as const;

function megabytes(bytes: number): string {
  return Math.round(bytes / 1e6).toLocaleString("en");
}

function Download({ model, pull, start }: { model: ModelInfo; pull: PanelState["pull"]; start(): void }) {
  if (pull?.name === model.name) {
    const { done_bytes: done, total_bytes: total } = pull;
    return (
      <div>
        <progress
          aria-label={`Downloading ${model.name}`}
          max={total || 1}
          value={total ? done : undefined}
        />
        <small>{total ? `${megabytes(done)} of ${megabytes(total)} MB` : "Starting…"}</small>
      </div>
    );
  }
  if (model.downloaded) return <small>Downloaded</small>;
  return (
    <button type="button" aria-label={`Download ${model.name}`} disabled={pull !== null} onClick={start}>
      Download
    </button>
  );
}

function OtherModel({ current, use }: { current: string; use(model: string): void }) {
  const [text, setText] = useState("");
  useEffect(() => setText(current), [current]);
  const submit = (event: Event) => {
    event.preventDefault();
    if (text.trim()) use(text.trim());
  };
  return (
    <form class="row" onSubmit={submit}>
      <input
        type="text"
        class="grow"
        aria-label="Another model"
        placeholder="Or a Hugging Face repo, a folder, or a System One URL"
        value={text}
        onInput={(event) => setText(event.currentTarget.value)}
      />
      <button type="submit" disabled={!text.trim() || text.trim() === current}>
        {current && text.trim() === current ? "In use" : "Use"}
      </button>
    </form>
  );
}

export function Deciding() {
  const { host, models, pull } = useWorkerState();
  const [error, setError] = useState<string | null>(null);
  const [shown, save] = useSettings(setError);
  const ask = (call: PanelCall) => askWorker(call).then(setError);
  const connected = host.state === "ready";
  useEffect(() => {
    if (connected) void askWorker({ method: "list_models" }).then(setError);
  }, [connected]);

  const { decider = "auto", model = "v19s", allow_remote_endpoint = false } = shown ?? {};
  const named = models?.models ?? [];
  const remote = remoteEndpoint(shown);
  const problem = host.state === "down" ? host.problem : error;

  return (
    <section aria-labelledby="deciding">
      <h2 id="deciding">Deciding</h2>
      <fieldset disabled={!shown}>
        <legend>Who chooses each step</legend>
        {DECIDERS.map(([value, title, detail]) => (
          <Choice
            key={value}
            group="decider"
            title={title}
            detail={detail}
            checked={shown !== null && decider === value}
            onChange={() => save({ decider: value })}
          />
        ))}
      </fieldset>
      <fieldset disabled={!shown}>
        <legend>Laya model</legend>
        {models && !models.runtime && (
          <Note>
            <Advice text="Checkpoints need a Laya runtime, and none is installed. Install Tabhand with its `torch` or `mlx` extra." />
          </Note>
        )}
        {named.map((each) => (
          <div class="row" key={each.name}>
            <Choice
              group="model"
              title={each.name}
              detail={each.description}
              checked={model === each.name}
              onChange={() => save({ model: each.name })}
            />
            <Download model={each} pull={pull} start={() => ask({ method: "pull_model", name: each.name })} />
          </div>
        ))}
        <OtherModel
          current={!models || named.some(({ name }) => name === model) ? "" : model}
          use={(other) => save({ model: other })}
        />
        <Choice
          title="Allow an endpoint on another machine"
          detail="Page text will leave this machine. The popup says so during every such run."
          checked={allow_remote_endpoint}
          onChange={(allowed) => save({ allow_remote_endpoint: allowed })}
        />
      </fieldset>
      {remote && <Note tone="warn">Page text leaves this machine: it is sent to {remote}.</Note>}
      <div role="alert">
        {problem && (
          <Note tone="bad">
            <Advice text={problem} />
          </Note>
        )}
      </div>
    </section>
  );
}
