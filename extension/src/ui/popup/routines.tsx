/** Routines in the popup: saving a run, recording by hand, and the list. */

import { useState } from "preact/hooks";
import type { RecordingView } from "../../shared/panel";
import type { RoutineInfo } from "../../shared/protocol.gen";
import { originOf, siteName } from "../../shared/sites";
import { Icon, Note } from "../parts";
import { askHost, askWorker } from "../worker-link";
import { Naming } from "./naming";

const SHOWN = 4;

interface Saving {
  routines: RoutineInfo[];
  saved(name: string): void;
}

export function SaveRun({ routines, saved }: Saving) {
  const [asking, setAsking] = useState(false);
  const save = (name: string) =>
    askHost<RoutineInfo>({ method: "save_routine", name }).then(
      (info) => {
        saved(info.name);
        return null;
      },
      (error: Error) => error.message,
    );
  if (asking) return <Naming routines={routines} save={save} leave={["Cancel", () => setAsking(false)]} />;
  return (
    <button type="button" class="small start" onClick={() => setAsking(true)}>
      Save as routine
    </button>
  );
}

export function Recorder({ recording, routines, saved }: Saving & { recording: RecordingView }) {
  const { steps, watching, name } = recording;
  const save = async (name: string) => {
    const error = await askWorker({ method: "save_recording", name });
    if (!error) saved(name.trim());
    return error;
  };
  return (
    <section class="stack" aria-label="Recording">
      <h2 class={watching ? "recording" : ""}>
        {watching ? "Recording" : "Recorded"}: {steps} {steps === 1 ? "step" : "steps"}
      </h2>
      <p class="muted hint">
        {watching && "Do the task in the page, then come back here to save it. "}Passwords are never recorded.
      </p>
      <Naming
        routines={routines}
        suggestion={name}
        save={save}
        leave={["Discard", () => void askWorker({ method: "discard_recording" })]}
      />
    </section>
  );
}

export function Saved({ name }: { name: string }) {
  return <Note tone="good">Saved the routine “{name}”.</Note>;
}

interface ListProps {
  routines: RoutineInfo[];
  origin: string | null;
  pick(name: string): void;
  record(): void;
}

/** This site's routines come first. */
export function RoutineList({ routines, origin, pick, record }: ListProps) {
  const [all, setAll] = useState(false);
  const isHere = ({ start }: RoutineInfo) => originOf(start ?? "") === origin;
  const sorted = routines.toSorted((a, b) => Number(isHere(b)) - Number(isHere(a)));
  return (
    <section class="recent" aria-label="Routines">
      <div class="spread">
        <h2>Routines</h2>
        <button type="button" class="quiet muted dot" disabled={!origin} onClick={record}>
          Record
        </button>
      </div>
      <ul>
        {sorted.slice(0, all ? undefined : SHOWN).map((routine) => (
          <li key={routine.name}>
            <button type="button" class="quiet" onClick={() => pick(routine.name)}>
              <Icon name={routine.problem ? "alert" : "arrow"} />
              <span class="grow">{routine.name}</span>
              {!isHere(routine) && (
                <span class="muted hint">{siteName(originOf(routine.start ?? "") ?? "")}</span>
              )}
            </button>
          </li>
        ))}
      </ul>
      {!all && sorted.length > SHOWN && (
        <button type="button" class="quiet muted" onClick={() => setAll(true)}>
          Show all {sorted.length}
        </button>
      )}
    </section>
  );
}
