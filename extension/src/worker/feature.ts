import type { HostLink } from "./host/link";

/** What one folder of the worker adds to the core. */
export interface Feature {
  /** The host's requests that it answers, by method. Their fields are untrusted. */
  calls: Record<string, (call: never) => Promise<unknown>>;
  /** Runs as the worker starts, so that Chrome wakes it for the listeners added here. */
  start?(host: HostLink): void;
}
