/** The lines of a card that the user may strike out or edit. */

import type { ChangeLine } from "../../shared/card";
import { Icon } from "../parts";

interface Striking {
  struck: number[];
  strike(at: number): void;
}

export function Strike({
  at,
  text,
  struck,
  strike,
  disabled,
}: Striking & { at: number; text: string; disabled?: boolean }) {
  const isStruck = struck.includes(at);
  return (
    <button
      type="button"
      class="strike quiet"
      title={isStruck ? "Put it back" : "Strike out"}
      aria-label={`Strike out ${at + 1}: ${text}`}
      aria-pressed={isStruck}
      disabled={disabled}
      onClick={() => strike(at)}
    >
      <Icon name={isStruck ? "undo" : "cross"} />
    </button>
  );
}

interface ChangesProps extends Striking {
  changes: ChangeLine[];
  edits: Record<number, string>;
  edit(at: number, value: string): void;
}

export function Changes({ changes, edits, edit, ...striking }: ChangesProps) {
  return (
    <ol aria-label="Changes">
      {changes.map(({ name, old, value, canEdit, canStrike }, at) => {
        const isStruck = striking.struck.includes(at);
        return (
          <li key={at} class={isStruck ? "change struck" : "change"}>
            <span class="number">{at + 1}</span>
            <span class="terms">
              <bdi class="field">{name}</bdi>
              {old && <bdi class="old">{old}</bdi>} {old && "→ "}
              {at in edits && !isStruck ? (
                <textarea
                  aria-label={`New value of ${name}`}
                  class="value"
                  value={edits[at]}
                  ref={(box) => void (box && !box.dataset.begun && begin(box))}
                  onInput={(event) => edit(at, event.currentTarget.value)}
                />
              ) : (
                <bdi class="value">{value || "(empty)"}</bdi>
              )}
            </span>
            {canEdit && !isStruck && !(at in edits) && (
              <button
                type="button"
                class="edit quiet"
                title="Edit"
                aria-label={`Edit ${name}`}
                onClick={() => edit(at, value)}
              >
                <Icon name="pencil" />
              </button>
            )}
            <Strike at={at} text={`${name}: ${value}`} disabled={!canStrike} {...striking} />
          </li>
        );
      })}
    </ol>
  );
}

function begin(box: HTMLTextAreaElement): void {
  box.dataset.begun = "yes";
  queueMicrotask(() => {
    box.focus();
    box.select();
  });
}
