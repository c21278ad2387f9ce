/** One routine, about to be run: its fields, or a file of rows. */

import { useEffect, useId, useRef, useState } from "preact/hooks";
import type {
  Parameter,
  RowList as Preview,
  RoutineInfo,
  RowResult,
  RunRoutine,
} from "../../shared/protocol.gen";
import { Advice, Icon, Note } from "../parts";
import { askHost, encoded } from "../worker-link";
import { fileWindow, isToolbarPopup, openDialogOnArrival, openFileWindow } from "./file-window";
import { RowList } from "./row-list";

/** A chosen file. Until its `preview` is there, it is being read or could not be. */
interface Chosen {
  file: File;
  sheet: string;
  sheets: string[];
  csv?: string;
  preview?: Preview;
  error?: string;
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
  tabId: number;
  run(call: Pick<RunRoutine, "values" | "csv" | "sheet" | "redo" | "only">): void;
  back(): void;
}

export function RoutineForm({ routine, tabId, run, back }: Props) {
  const { name, parameters = [], steps = [] } = routine;
  const [values, setValues] = useState<Record<string, string>>({});
  const [chosen, setChosen] = useState<Chosen | null>(null);
  const [redo, setRedo] = useState<number[]>([]);
  const [waiting, setWaiting] = useState(false);
  // Set at once, unlike the state, so that a press just after the choice can't run the fields' values.
  const latest = useRef<Chosen | null>(null);
  const input = useRef<HTMLInputElement>(null);
  const error = routine.problem || chosen?.error;
  const isLoading = !!chosen && !chosen.preview && !chosen.error;
  const rows = chosen?.preview?.rows ?? [];
  const toDo = rows.filter(({ state, line }) => state === "pending" || redo.includes(line));
  const source = { csv: chosen?.csv, sheet: chosen?.sheet };

  const load = async (choice: Chosen) => {
    latest.current = choice;
    setChosen(choice);
    setRedo([]);
    const read = async () => {
      const csv = await encoded(choice.file);
      const preview = await askHost<Preview>({ method: "preview_rows", name, csv, sheet: choice.sheet });
      return { csv, preview, sheets: preview.sheets ?? choice.sheets };
    };
    const outcome = await read().catch((failure: Error) => ({ error: failure.message }));
    if (latest.current === choice) setChosen({ ...choice, ...outcome });
  };
  const take = (input: HTMLInputElement) => {
    const file = input.files?.[0];
    if (file) void load({ file, sheet: "", sheets: [] });
    input.value = "";
  };
  const choose = (event: Event) => {
    if (!isToolbarPopup()) return;
    event.preventDefault();
    void openFileWindow(name, tabId);
  };
  const submit = (event: Event) => {
    event.preventDefault();
    if (latest.current) setWaiting(true);
    else run({ values });
  };
  useEffect(() => {
    if (!waiting || isLoading) return;
    setWaiting(false);
    if (toDo.length) run({ ...source, redo });
  }, [waiting, isLoading]);
  useEffect(() => void (fileWindow && input.current && openDialogOnArrival(input.current)), []);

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
      {!chosen &&
        parameters.map((field) => (
          <Field
            key={field.name}
            field={field}
            value={Object.hasOwn(values, field.name) ? values[field.name] : undefined}
            set={(text) => setValues({ ...values, [field.name]: text })}
          />
        ))}
      {chosen && chosen.sheets.length > 0 && (
        <label class="field">
          <span>Sheet</span>
          <select
            value={chosen.sheet}
            onChange={({ currentTarget }) =>
              load({ file: chosen.file, sheets: chosen.sheets, sheet: currentTarget.value })
            }
          >
            <option value="" disabled>
              Which one has the rows?
            </option>
            {chosen.sheets.map((sheet) => (
              <option key={sheet}>{sheet}</option>
            ))}
          </select>
        </label>
      )}
      {isLoading && (
        <div class="now" role="status">
          <span class="spinner" />
          <p>
            Reading {chosen.file.name}…{waiting && " The run starts after that."}
          </p>
        </div>
      )}
      {chosen && rows.length > 0 && (
        <>
          <Note>
            <b>{chosen.file.name}</b> has {count(rows)}.
            {chosen.preview?.notices?.map((notice) => (
              <p key={notice}>{notice}</p>
            ))}
          </Note>
          <RowList
            label="Rows"
            rows={rows}
            retry={(line, again) => run({ ...source, only: [line], redo: again ? [line] : [] })}
          />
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
                ref={input}
                accept=".csv,.tsv,.txt,.xlsx,.xlsm,.ods"
                onClick={choose}
                onChange={(event) => take(event.currentTarget)}
              />
              {chosen ? "Choose another file" : "Rows from a CSV file or workbook"}
            </label>
          ) : (
            <span />
          )}
          <button type="submit" class="primary with-icon" disabled={!!chosen && !isLoading && !toDo.length}>
            Run {rows.length > 0 && count(toDo)} <Icon name="arrow" />
          </button>
        </div>
      )}
    </form>
  );
}
