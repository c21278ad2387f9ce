/** One showing of a card, in the page or in a window. Its token admits one frame, once. */

import {
  type Box,
  type CardAnswer,
  type CardView,
  type FromCard,
  type Mark,
  type Pointed,
  type ToCard,
  WINDOW_WIDTH,
} from "../../shared/card";
import { callFrame } from "../frames";
import { bringForward } from "../run/tabs";
import { within } from "../waiting";

const LOAD_MS = 5000;
const REMOVE_MS = 2000;
const WINDOW = { width: WINDOW_WIDTH, height: 400 };

export interface Spot extends Mark {
  frameId: number;
  documentId: string;
  /** In the top frame's viewport, when the table was read. */
  box: Box | null;
}

export interface Card {
  tabId: number;
  /** The top document. Null while a dialog of the page's blocks it. */
  documentId: string | null;
  view: CardView;
  spots: Spot[];
  /** For a card that asks the user to point: the documents in which they may. */
  pointIn?: string[];
}

export interface SurfaceEvents {
  answer(answer: CardAnswer): void;
  pointed(pointed: Pointed): void;
  /** The card was removed, covered or never loaded; or its window was closed. */
  lost(): void;
}

export const leavesPageToUser = ({ kind }: CardView): boolean =>
  ["hand_over", "point", "show"].includes(kind);

const surfaces = new Map<string, Surface>();

export function surfaceFor(token: string): Surface | undefined {
  return surfaces.get(token);
}

export class Surface {
  private readonly token = crypto.randomUUID();
  private readonly documents = new Set<string>();
  private readonly ports: chrome.runtime.Port[] = [];
  private mounted: Promise<{ width: number; pixelRatio: number } | null> = Promise.resolve(null);
  private window: Promise<chrome.windows.Window | undefined> = Promise.resolve(undefined);
  private claimed = false;
  private loading: number | undefined;

  constructor(
    readonly kind: "page" | "window",
    private readonly card: Card,
    private readonly events: SurfaceEvents,
  ) {
    surfaces.set(this.token, this);
  }

  private get isOpen(): boolean {
    return surfaces.has(this.token);
  }

  /** A window takes the focus only from the tab that it is about. */
  async open(focused: boolean): Promise<void> {
    const { tabId, documentId, view } = this.card;
    this.listenForPointing();
    if (this.kind === "window") {
      // Not getURL: that gives the card's dynamic address, which loads only as a frame.
      const url = `${location.origin}/card.html#${this.token}`;
      this.window = chrome.windows.create({ url, type: "popup", focused, ...WINDOW });
      if (documentId) this.highlight().catch(() => {});
      await this.window;
      return;
    }
    const avoid = await this.highlight();
    if (!this.isOpen || !documentId) return;
    this.documents.add(documentId);
    this.loading = self.setTimeout(() => this.lose(), LOAD_MS);
    const mount = { token: this.token, mayBlock: !leavesPageToUser(view), avoid };
    this.mounted = callFrame({ tabId, documentId }, "mountCard", mount);
    if (!(await this.mounted)) this.lose();
  }

  /** What a frame draws lasts as long as this port. */
  keep(port: chrome.runtime.Port): void {
    this.ports.push(port);
  }

  /** The caller has checked that the port comes from the extension's own card page. */
  admit(port: chrome.runtime.Port): boolean {
    const framed = port.sender?.frameId !== 0;
    const inPlace = this.kind === "page" ? framed && port.sender?.tab?.id === this.card.tabId : !framed;
    if (this.claimed || !inPlace) return false;
    this.claimed = true;
    this.keep(port);
    clearTimeout(this.loading);
    const send = (message: ToCard) => this.isOpen && port.postMessage(message);
    port.onDisconnect.addListener(() => {
      void chrome.runtime.lastError;
      this.lose();
    });
    port.onMessage.addListener((message: FromCard) => this.receive(message, send).catch(() => this.lose()));
    this.mounted
      .then((frame) => {
        const size = { width: frame?.width ?? null, pixelRatio: frame?.pixelRatio ?? null };
        send({ type: "view", view: this.card.view, ...size });
      })
      .catch(() => this.lose());
    return true;
  }

  async bringForward(): Promise<void> {
    const id = (await this.window)?.id;
    if (id === undefined) await bringForward(this.card.tabId);
    else await chrome.windows.update(id, { focused: true });
  }

  /** Resolves once the page is rid of the card. No answer counts from the moment this is called. */
  async close(): Promise<void> {
    if (!surfaces.delete(this.token)) return;
    clearTimeout(this.loading);
    const { tabId } = this.card;
    const removals = [...this.documents].map((documentId) =>
      callFrame({ tabId, documentId }, "removeCard", this.token),
    );
    const closing = this.window.then((window) => (window?.id ? chrome.windows.remove(window.id) : undefined));
    for (const port of this.ports) port.disconnect();
    await within(REMOVE_MS, Promise.allSettled([...removals, closing]));
  }

  private listenForPointing(): void {
    const { tabId, pointIn = [] } = this.card;
    for (const documentId of pointIn) {
      this.documents.add(documentId);
      callFrame({ tabId, documentId }, "awaitPointing", this.token).then(
        (pointed) => pointed && this.isOpen && this.events.pointed(pointed),
        () => {},
      );
    }
  }

  private lose(): void {
    if (this.isOpen) this.events.lost();
  }

  private async receive(message: FromCard, send: (message: ToCard) => void): Promise<void> {
    if (!this.isOpen) return;
    if (message.type === "answer") this.events.answer(message.answer);
    if (message.type === "covered" && this.kind === "page") this.lose();
    if (message.type === "show_tab") await bringForward(this.card.tabId);
    const { tabId, documentId } = this.card;
    if (message.type === "size" && this.kind === "page" && documentId) {
      const height = await callFrame({ tabId, documentId }, "placeCard", this.token, message.height);
      send({ type: "placed", height });
    }
  }

  /** Returns where the targets are, for the card to keep clear of. */
  private async highlight(): Promise<Box[]> {
    const { tabId, spots } = this.card;
    const avoid: Box[] = [];
    for (const [documentId, inFrame] of Map.groupBy(spots, (spot) => spot.documentId)) {
      if (!this.isOpen) break;
      const reveal = this.documents.size === 0;
      this.documents.add(documentId);
      const marks = inFrame.map(({ node, number, area }) => ({ node, number, area }));
      const { boxes, scrolled } = await callFrame(
        { tabId, documentId },
        "highlight",
        this.token,
        marks,
        reveal,
      );
      // A target that had to be scrolled to is now in the middle, away from every corner.
      if (inFrame[0]?.frameId === 0) avoid.push(...boxes);
      else if (!scrolled) avoid.push(...inFrame.flatMap(({ box }) => box ?? []));
    }
    return avoid;
  }
}
