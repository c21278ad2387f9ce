/** The rows of a file that need a look, each of which can be run alone. */

import type { RowResult } from "../../shared/protocol.gen";

const STATES: Record<RowResult["state"], string> = {
  done: "done",
  unverified: "no proof",
  failed: "refused",
  unknown: "outcome unknown",
  pending: "to run",
};

interface Props {
  label: string;
  rows: RowResult[];
  /** `redo`: although the row may have been saved. Left out while no row can be started. */
  retry?(line: number, redo: boolean): void;
}

export function RowList({ label, rows, retry }: Props) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a pane that scrolls must be reachable by keyboard
    <ul class="rows" aria-label={label} tabIndex={0}>
      {rows.map(({ line, label, state, reason }) => {
        const verb = state === "pending" ? "Only" : state === "failed" ? "Retry" : "Redo";
        return (
          <li key={line}>
            <p class="grow">
              <b>
                Line {line}, <bdi>{label}</bdi>: {STATES[state]}.
              </b>{" "}
              {reason}
            </p>
            {retry && (
              <button
                type="button"
                class="small"
                aria-label={`${verb} line ${line}`}
                title={
                  verb === "Redo" ? "Check the site first: this row may be there already." : "This row alone"
                }
                onClick={() => retry(line, verb === "Redo")}
              >
                {verb === "Only" ? "Only this" : verb}
              </button>
            )}
          </li>
        );
      })}
    </ul>
  );
}
