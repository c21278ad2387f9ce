import type { Action, Effect, Page } from "../../shared/protocol.gen";

export type Cdp = <T = unknown>(method: string, params?: Record<string, unknown>) => Promise<T>;

interface Snapshot {
  page: Page;
  targets: ReadonlyMap<number, unknown>;
}

/** One run's hold on its tab: input, settling and the tabs that its clicks open. */
export class TabDriver {
  /** Null while the debugger is not attached. */
  cdp: Cdp | null = null;
  /** The text of the page's own pending alert, confirm or prompt. Only the user answers it. */
  dialog: string | null = null;

  private constructor(public tabId: number) {}

  static async open(tabId: number, _options: { trusted: boolean; signal: AbortSignal }): Promise<TabDriver> {
    return new TabDriver(tabId);
  }

  async perform(_snapshot: Snapshot, action: Action): Promise<Effect | { stale: string }> {
    return { outcome: "failed", detail: `Tabhand cannot ${action.operation} yet.` };
  }

  async ready(): Promise<void> {}

  async close(): Promise<void> {}
}
