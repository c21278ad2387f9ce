import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { RoutineInfo } from "../../shared/protocol.gen";
import { Advice, Note } from "../parts";

interface Props {
  routines: RoutineInfo[];
  suggestion?: string;
  /** Resolves with what went wrong, or with null. */
  save(name: string): Promise<string | null>;
  leave: [label: string, act: () => void];
}

/** Asks for the name of a new routine. */
export function Naming({ routines, suggestion = "", save, leave: [label, leave] }: Props) {
  const [name, setName] = useState(suggestion);
  const [error, setError] = useState<string | null>(null);
  const box = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => box.current?.focus(), []);
  const isTaken = routines.some((other) => other.name.toLowerCase() === name.trim().toLowerCase());
  const submit = async (event: Event) => {
    event.preventDefault();
    setError(await save(name));
  };
  return (
    <form class="stack" onSubmit={submit}>
      <div class="spread">
        <input
          ref={box}
          type="text"
          class="grow"
          aria-label="Routine name"
          placeholder="Name it"
          dir="auto"
          required
          maxLength={80}
          value={name}
          onInput={(event) => setName(event.currentTarget.value)}
        />
        <button type="submit" class="primary">
          {isTaken ? "Replace" : "Save"}
        </button>
        <button type="button" class="quiet" onClick={leave}>
          {label}
        </button>
      </div>
      <div role="alert" class="alerts">
        {error && (
          <Note tone="bad">
            <Advice text={error} />
          </Note>
        )}
      </div>
    </form>
  );
}
