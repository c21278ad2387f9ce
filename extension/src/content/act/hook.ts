/** Talks to the hook in the page's own world (worker/act/page-hook.ts). Without it, every answer is no. */

import { HOOK_COMMAND } from "../../shared/act";

function ask(command: string): boolean {
  return !dispatchEvent(new CustomEvent(HOOK_COMMAND, { detail: command, cancelable: true }));
}

export const hook = {
  /** Timers up to this long that follow from an input count as work to wait for. 0 stops the counting. */
  arm: (longestMs: number) => void ask(`arm ${longestMs}`),
  /** For an input that the hook does not listen to, such as a hover or a scroll. */
  noteCause: () => void ask("cause"),
  /** Whether the code now running follows from an input. */
  isCaused: () => ask("caused"),
  hasPending: () => ask("poll"),
  remove: () => void ask("remove"),
};
