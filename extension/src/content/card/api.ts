import { type CardApi, MOUNT_PORT } from "../../shared/card";
import { elementOf } from "../see/registry";
import { announce } from "./announce";
import { tellGate } from "./gate";
import { Highlights } from "./highlight";
import { canHoldCard, Holder } from "./holder";
import { Pointing } from "./pointing";
import { awaitsButton, wiringOf } from "./wiring";

interface Shown {
  token: string;
  port: chrome.runtime.Port;
  holder?: Holder;
  highlights?: Highlights;
  pointing?: Pointing;
}

let shown: Shown | null = null;

function removeCard(): void {
  shown?.port.disconnect();
  shown?.pointing?.end();
  shown?.highlights?.remove();
  shown?.holder?.remove();
  shown = null;
  removeEventListener("pagehide", removeCard);
}

/** What is shown lives no longer than a port to the worker, so a worker that dies leaves no card behind. */
function showing(token: string): Shown {
  if (shown?.token === token) return shown;
  removeCard();
  const port = chrome.runtime.connect({ name: MOUNT_PORT + token });
  port.onDisconnect.addListener(() => {
    void chrome.runtime.lastError;
    if (shown?.port === port) removeCard();
    // If the worker died, this starts it again, and it reports the run's end.
    chrome.runtime.sendMessage("wake").catch(() => {});
  });
  addEventListener("pagehide", removeCard);
  shown = { token, port };
  return shown;
}

export const cardApi: CardApi = {
  mountCard(mount) {
    if (!canHoldCard()) return null;
    const current = showing(mount.token);
    current.holder?.remove();
    current.holder = new Holder(mount);
    return { width: current.holder.width, pixelRatio: devicePixelRatio };
  },

  awaitPointing(token) {
    const current = showing(token);
    current.pointing ??= new Pointing();
    return current.pointing.chosen;
  },

  placeCard: (token, height) => (shown?.token === token && shown.holder?.place(height)) || 0,

  highlight(token, marks, reveal) {
    const current = showing(token);
    const found = marks.flatMap(({ node, number, area }) => {
      const target = area ?? elementOf(node);
      return target ? [{ target, number }] : [];
    });
    current.highlights?.remove();
    current.highlights = new Highlights(found, reveal);
    return { boxes: current.highlights.boxes(), scrolled: current.highlights.scrolled };
  },

  removeCard(token) {
    if (shown?.token === token) removeCard();
  },

  announce,

  tellGate,

  wiring(nodes, forStep) {
    const forms = new Map();
    return nodes.map((node) => {
      const element = elementOf(node);
      const wiring = element && wiringOf(element, forms);
      return wiring && forStep ? { ...wiring, awaitsButton: awaitsButton(element) } : (wiring ?? null);
    });
  },
};
