import { useState } from "preact/hooks";
import type { RoutineInfo, RoutineText } from "../../shared/protocol.gen";
import { Advice, Note } from "../parts";
import { askHost, encoded, useRoutines } from "../worker-link";

type Attempt = (work: () => Promise<unknown>) => Promise<boolean>;

async function download(name: string): Promise<void> {
  const { text } = await askHost<RoutineText>({ method: "export_routine", name });
  const href = URL.createObjectURL(new Blob([text], { type: "application/yaml" }));
  Object.assign(document.createElement("a"), { href, download: `${name}.yaml` }).click();
  URL.revokeObjectURL(href);
}

function Routine({ routine, attempt }: { routine: RoutineInfo; attempt: Attempt }) {
  const { name, problem, start, path } = routine;
  const [mode, setMode] = useState<"plain" | "rename" | "delete">("plain");
  const [to, setTo] = useState(name);
  const button = (label: string, act: () => unknown) => (
    <button key={label} type="button" aria-label={`${label} ${name}`} onClick={act}>
      {label}
    </button>
  );
  const rename = async (event: Event) => {
    event.preventDefault();
    if (await attempt(() => askHost({ method: "rename_routine", name, to }))) setMode("plain");
  };
  if (mode === "rename") {
    return (
      <form class="row" onSubmit={rename}>
        <input
          type="text"
          class="grow"
          aria-label={`New name for ${name}`}
          ref={(box) => box?.focus()}
          value={to}
          onInput={(event) => setTo(event.currentTarget.value)}
        />
        <button type="submit">Rename</button>
        {button("Keep", () => setMode("plain"))}
      </form>
    );
  }
  return (
    <div class="row">
      <span class="grow" title={path}>
        {mode === "delete" ? `Delete “${name}” for good?` : name}
        <small>{problem ? <Advice text={problem} /> : start}</small>
      </span>
      {mode === "plain" && button("Export", () => attempt(() => download(name)))}
      {mode === "plain" ? button("Rename", () => setMode("rename")) : button("Keep", () => setMode("plain"))}
      {button("Delete", () =>
        mode === "delete" ? attempt(() => askHost({ method: "delete_routine", name })) : setMode("delete"),
      )}
    </div>
  );
}

export function Routines() {
  const [routines, reload] = useRoutines();
  const [error, setError] = useState("");
  const attempt: Attempt = async (work) => {
    const failure = await work().then(
      () => "",
      ({ message }: Error) => message,
    );
    setError(failure);
    reload();
    return !failure;
  };
  const add = async (input: HTMLInputElement) => {
    const file = input.files?.[0];
    const name = file?.name.replace(/\.ya?ml$/i, "");
    if (file)
      await attempt(async () => askHost({ method: "import_routine", name, file: await encoded(file) }));
    input.value = "";
  };
  return (
    <section aria-labelledby="routines">
      <h2 id="routines">Routines</h2>
      <small>
        Save a run or record one in the popup. Each is a YAML file that you may edit; it holds the values that
        were typed, but no passwords.
      </small>
      {!!routines?.length && (
        <ul class="list">
          {routines.map((routine) => (
            <li key={routine.name}>
              <Routine routine={routine} attempt={attempt} />
            </li>
          ))}
        </ul>
      )}
      <div>
        <button
          type="button"
          onClick={({ currentTarget }) => (currentTarget.nextSibling as HTMLElement).click()}
        >
          Import a routine
        </button>
        <input type="file" hidden accept=".yaml,.yml" onChange={(event) => add(event.currentTarget)} />
      </div>
      <div role="alert">
        {error && (
          <Note tone="bad">
            <Advice text={error} />
          </Note>
        )}
      </div>
    </section>
  );
}
