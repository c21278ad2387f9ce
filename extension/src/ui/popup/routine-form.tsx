/** One routine, about to be run: its fields, or a file of rows. */

import { useId, useState } from "preact/hooks";
import type { Parameter, RoutineInfo, RowList, RowResult } from "../../shared/protocol.gen";
import { Advice, Icon, Note } from "../parts";
import { askHost, encoded } from "../worker-link";

interface Sheet extends RowList {
  name: string;
  csv: string;
}

const count = (rows: unknown[]) => `${rows.length} ${rows.length === 1 ? "row" : "rows"}`;

function Field({ field, value, set }: { field: Parameter; value?: string; set(text: string): void }) {
  const shared = {
    id: useId(),
    dir: "auto" as const,
    placeholder: field.follows ? `As ${field.follows}` : "",
    value: value ?? field.default ?? "",
    onInput: (event: Event) => set((event.currentTarget as HTMLInputElement).value),
  };
  return (
    <label class="field" for={shared.id}>
      <span>{field.name}</span>
      {field.default?.includes("\n") ? <textarea rows={2} {...shared} /> : <input type="text" {...shared} />}
    </label>
  );
}

function Again({
  rows,
  text,
  redo,
  set,
}: {
  rows: RowResult[];
  text: string;
  redo: number[];
  set(lines: number[]): void;
}) {
  const lines = rows.map(({ line }) => line);
  const isOn = lines.some((line) => redo.includes(line));
  const toggle = () => set(isOn ? redo.filter((line) => !lines.includes(line)) : [...redo, ...lines]);
  return rows.length ? (
    <label class="tick">
      <input type="checkbox" checked={isOn} onChange={toggle} />
      <span>
        Also redo {count(rows)} {text}
      </span>
    </label>
  ) : null;
}

interface Props {
  routine: RoutineInfo;
  run(call: { values?: Record<string, string>; csv?: string; redo?: number[] }): void;
  back(): void;
}

export function RoutineForm({ routine, run, back }: Props) {
  const { name, parameters = [], steps = [] } = routine;
  const [values, setValues] = useState<Record<string, string>>({});
  const [sheet, setSheet] = useState<Sheet | null>(null);
  const [redo, setRedo] = useState<number[]>([]);
  const [error, setError] = useState(routine.problem);
  const rows = sheet?.rows ?? [];
  const toDo = rows.filter(({ state, line }) => state === "pending" || redo.includes(line));

  const load = async (input: HTMLInputElement) => {
    const file = input.files?.[0];
    if (!file) return;
    setSheet(null);
    setRedo([]);
    try {
      const csv = await encoded(file);
      setSheet({ ...(await askHost<RowList>({ method: "preview_rows", name, csv })), name: file.name, csv });
      setError("");
    } catch (failure) {
      setError((failure as Error).message);
    }
    input.value = "";
  };
  const submit = (event: Event) => {
    event.preventDefault();
    run(sheet ? { csv: sheet.csv, redo } : { values });
  };

  return (
    <form class="stack" aria-label={name} onSubmit={submit}>
      <div class="spread">
        <h2 class="title">{name}</h2>
        <button type="button" class="quiet small" onClick={back}>
          Back
        </button>
      </div>
      {steps.length > 0 && (
        <details>
          <summary class="muted hint">
            {steps.length} {steps.length === 1 ? "step" : "steps"}
          </summary>
          <ol class="steps whole">
            {steps.map((step) => (
              <li key={step}>{step}</li>
            ))}
          </ol>
        </details>
      )}
      {!sheet &&
        parameters.map((field) => (
          <Field
            key={field.name}
            field={field}
            value={Object.hasOwn(values, field.name) ? values[field.name] : undefined}
            set={(text) => setValues({ ...values, [field.name]: text })}
          />
        ))}
      {sheet && (
        <>
          <Note>
            <b>{sheet.name}</b> has {count(rows)}.
            {sheet.notices?.map((notice) => (
              <p key={notice}>{notice}</p>
            ))}
          </Note>
          <Again
            rows={rows.filter(({ state }) => state === "done" || state === "unverified")}
            text="done earlier"
            redo={redo}
            set={setRedo}
          />
          <Again
            rows={rows.filter(({ state }) => state === "unknown")}
            text="of unknown outcome"
            redo={redo}
            set={setRedo}
          />
        </>
      )}
      <div role="alert" class="alerts">
        {error && (
          <Note tone="bad">
            <Advice text={error} />
          </Note>
        )}
      </div>
      {!routine.problem && (
        <div class="spread">
          {parameters.length > 0 ? (
            <label class="file">
              <input
                type="file"
                class="unseen"
                accept=".csv,.tsv,.txt"
                onChange={(event) => load(event.currentTarget)}
              />
              {sheet ? "Choose another file" : "Rows from a CSV file"}
            </label>
          ) : (
            <span />
          )}
          <button type="submit" class="primary with-icon" disabled={sheet !== null && !toDo.length}>
            Run {sheet && count(toDo)} <Icon name="arrow" />
          </button>
        </div>
      )}
    </form>
  );
}
