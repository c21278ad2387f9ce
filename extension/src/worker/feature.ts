import type { HostLink } from "./host/link";
import type { Run } from "./run/run";
import { runNamed } from "./run/runs";

/** What one folder of the worker adds to the core. */
export interface Feature {
  /** The host's requests that it answers, by method. Their fields are untrusted. */
  calls: Record<string, (call: never) => Promise<unknown>>;
  /** Runs as the worker starts, so that Chrome wakes it for the listeners added here. */
  start?(host: HostLink): void;
}

/** Answers a request about a run, one at a time. */
export function inRun<Call extends { run: string }>(work: (run: Run, call: Call) => unknown) {
  return (call: Call) => {
    const run = runNamed(call.run);
    return run.exclusively(async () => work(run, call));
  };
}
