/** How the site answered the writes that a run's steps set off. */

import type { ReplyMessage } from "../../shared/act";
import type { Write, Writes } from "../../shared/protocol.gen";
import { redactUrl } from "../../shared/redact";

const MAX_WRITES = 50;
/** Proxies commonly give up on an answer after half a minute. */
const PATIENCE_MS = 45_000;

interface Entry {
  url: string;
  write: Write;
  ended: boolean;
  /** Until when it is waited for. One that may be a long poll is not. */
  due: number;
}

export class WriteLog {
  /** The last answer that became the tab's page. `posted`: it answered a form, so it may only echo that. */
  document = { url: "", status: 0, fromCache: false, redirected: false, posted: false };
  private readonly entries = new Map<string, Entry>();

  constructor(private readonly tabId: number) {
    chrome.runtime.onMessage.addListener(this.onMessage);
  }

  close(): void {
    chrome.runtime.onMessage.removeListener(this.onMessage);
  }

  begin(id: string, method: string, url: string, navigates: boolean, caused: boolean): void {
    if (this.entries.has(id) || this.entries.size >= MAX_WRITES) return;
    const address = `${method} ${redactUrl(url.replace(/[?#].*/, ""))}`;
    this.entries.set(id, {
      url,
      write: { address, navigates },
      ended: false,
      due: caused ? performance.now() + PATIENCE_MS : 0,
    });
  }

  /** Only a write's first answer counts. What follows a redirect is a reading. */
  answer(id: string, status: number, redirect = ""): void {
    const entry = this.entries.get(id);
    if (!entry || entry.ended) return;
    Object.assign(entry.write, { status, redirect: redirect && redactUrl(redirect) });
    entry.ended = true;
  }

  take(): Writes {
    const ended = [...this.entries].filter(([, { ended, due }]) => ended || (due && due < performance.now()));
    for (const [id] of ended) this.entries.delete(id);
    return {
      ended: ended.map(([, { write }]) => write),
      pending: [...this.entries.values()].filter(({ due }) => due).length,
    };
  }

  private readonly onMessage = (
    message: Partial<ReplyMessage> | null,
    sender: chrome.runtime.MessageSender,
  ) => {
    const reply = message?.failedReply;
    if (sender.tab?.id !== this.tabId || !reply) return;
    const entry = [...this.entries.values()].findLast(({ url }) => url === reply.url);
    if (entry) Object.assign(entry.write, reply.signIn ? { sign_in: true } : { error: String(reply.error) });
  };
}
