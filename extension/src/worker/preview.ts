/** Shows what a goal would do while it is typed. It reads the tab and outlines in it, and can do nothing else. */

import type { PreviewView } from "../shared/panel";
import type { Action, Foresight, Sheet } from "../shared/protocol.gen";
import { elementAt } from "./consent/requests";
import { asText, describe, describeCandidate } from "./consent/wording";
import { callFrame } from "./frames";
import type { HostLink } from "./host/link";
import { isBusy } from "./run/runs";
import { admit, currentRules, findTab } from "./run/tabs";
import { observeTab, type Snapshot } from "./see/observe";
import { within } from "./waiting";

const READ_MS = 3000;
const MAX_MARKS = 100;
const EMPTY: PreviewView = {
  reading: [],
  rivals: [],
  loose: [],
  step: "",
  others: [],
  rows: "",
  completions: [],
};

interface Glance {
  name: string;
  tabId: number;
  url: string;
  incognito: boolean;
  snapshot: Snapshot;
}

const open = new Map<string, Previewer>();

export const previewerFor = (token: string): Previewer | undefined => open.get(token);

export function endPreviews(tabId: number): Promise<unknown> {
  return Promise.all([...open.values()].filter((each) => each.tabId === tabId).map((each) => each.end()));
}

/** One for each open popup or side panel. */
export class Previewer {
  private readonly token = crypto.randomUUID();
  private glance: Promise<Glance | null> | null = null;
  private ports: chrome.runtime.Port[] = [];
  private turn = 0;
  tabId: number = chrome.tabs.TAB_ID_NONE;

  constructor(private readonly host: HostLink) {}

  /** What a frame draws lasts as long as this port. */
  keep(port: chrome.runtime.Port): void {
    this.ports.push(port);
  }

  async show(tabId: number, goal: string): Promise<PreviewView> {
    const turn = ++this.turn;
    const glance = await this.glanceAt(tabId);
    const foresight = glance && (await this.ask(glance, goal, turn));
    if (!glance || !foresight || turn !== this.turn) return EMPTY;
    const { page } = glance.snapshot;
    const {
      actions = [],
      others = [],
      rows = [],
      row_count,
      loose = [],
      completions = [],
      rivals = [],
    } = foresight;
    const nodeOf = (index?: number | null) => elementAt(page, index)?.node ?? [];
    const nodes = [...actions.flatMap(({ index }) => nodeOf(index)), ...rows];
    void this.outline(nodes);
    const lines = (aimed: Action[]) => aimed.map((action) => describe(page, action));
    const [first] = actions;
    return {
      reading: foresight.reading?.split("\n").filter(Boolean) ?? [],
      rivals,
      loose,
      completions,
      step: first
        ? [asText(lines(actions)), actions.length === 1 && lines(actions)[0]?.context]
            .filter(Boolean)
            .join(" · ")
        : "",
      nodes,
      rows: row_count == null ? "" : `${rows.length} of the ${row_count} rows on this page`,
      others: others.flatMap((index) => {
        const element = elementAt(page, index);
        const line =
          element && (first ? describe(page, { ...first, index }) : describeCandidate(page, element));
        return element?.node && line
          ? [{ node: element.node, text: asText([line]), context: line.context }]
          : [];
      }),
    };
  }

  /** Only in the top frame, and without scrolling the page under the user. */
  async outline(nodes: string[]): Promise<void> {
    if (!nodes.length || isBusy(this.tabId)) return this.clear();
    open.set(this.token, this);
    const marks = nodes.slice(0, MAX_MARKS).map((node) => ({ node, number: null }));
    await callFrame({ tabId: this.tabId }, "highlight", this.token, marks, false).catch(() => {});
  }

  async end(): Promise<void> {
    const { glance } = this;
    this.turn++;
    this.glance = null;
    open.delete(this.token);
    await this.clear();
    void glance
      ?.then((held) => held && this.host.request({ method: "end_preview", glance: held.name }))
      .catch(() => {});
  }

  private async clear(): Promise<void> {
    if (!this.ports.length) return;
    for (const port of this.ports.splice(0)) port.disconnect();
    await within(
      READ_MS,
      callFrame({ tabId: this.tabId }, "removeCard", this.token).catch(() => {}),
    );
  }

  private async glanceAt(tabId: number): Promise<Glance | null> {
    const [tab, rules] = await Promise.all([findTab({ tab_id: tabId }), currentRules()]);
    const { url = "", incognito } = tab;
    // A blocked site stays unread.
    admit(url, rules);
    if (isBusy(tabId)) return null;
    const held = await this.glance;
    if (held?.tabId === tabId && held.url === url) return held;
    await this.clear();
    this.tabId = tabId;
    open.set(this.token, this);
    const name = crypto.randomUUID();
    const reading = within(
      READ_MS,
      observeTab(tabId, [], null).catch(() => undefined),
    );
    this.glance = reading.then((snapshot) => (snapshot ? { name, tabId, url, incognito, snapshot } : null));
    return this.glance;
  }

  private async ask(
    { name, tabId, incognito, snapshot }: Glance,
    goal: string,
    turn: number,
  ): Promise<Foresight | null> {
    const request = (more: object) =>
      this.host.request<Foresight>({ method: "preview", goal, glance: name, incognito, ...more });
    let foresight = await request({});
    if (foresight.needs === "page" && turn === this.turn) foresight = await request({ page: snapshot.page });
    if (foresight.needs !== "sheets" || turn !== this.turn) return foresight;
    const sheets: Sheet[] = (await callFrame({ tabId }, "readContent"))?.sheets ?? [];
    return request({ sheets });
  }
}
