/** Hands an export to the user: as a download, or on the clipboard. Neither passes through a web page. */

import { type Handing, XLSX } from "../../shared/answers";
import type { Deliver, Delivered } from "../../shared/protocol.gen";
import { Refusal } from "../refusal";
import type { Run } from "../run/run";
import { abortable, sleep } from "../waiting";

const TYPES = new Map([
  ["csv", "text/csv"],
  ["json", "application/json"],
  ["xlsx", XLSX],
  ["clipboard", "text/plain"],
]);
const MAX_LENGTH = 30_000_000;
const POLL_MS = 50;

const pending = new WeakMap<Run, string>();
/** An extension has one offscreen page, so its uses take turns. */
let turn: Promise<unknown> = Promise.resolve();

function offscreen<T>(handing: Handing, use: (reply: string) => Promise<T>): Promise<T> {
  const work = async () => {
    await chrome.offscreen.closeDocument().catch(() => {});
    await chrome.offscreen.createDocument({
      url: "offscreen.html",
      reasons: ["CLIPBOARD", "BLOBS"],
      justification: "Hand the user the export that they asked for",
    });
    try {
      return await use(await chrome.runtime.sendMessage(handing));
    } finally {
      await chrome.offscreen.closeDocument().catch(() => {});
    }
  };
  const result = turn.then(work);
  turn = result.catch(() => {});
  return result;
}

/** Letters and digits only, so that a page's title can name no folder and no other kind of file. */
function fileName(name: string, ending: string): string {
  const stem = [...(name.match(/[\p{L}\p{N}_]+/gu) ?? []).join("-")].slice(0, 60).join("");
  return `${/^(con|prn|aux|nul|com\d|lpt\d)?$/i.test(stem) ? "table" : stem}.${ending}`;
}

async function download(run: Run, url: string, filename: string): Promise<Delivered> {
  const { incognito } = await chrome.tabs.get(run.tabId);
  const refused = (why: string) => new Refusal("internal", `The browser did not save the file (${why}).`);
  const started = chrome.downloads.download({ url, filename, conflictAction: "uniquify" }).catch((error) => {
    throw refused(error.message);
  });
  const id = await abortable(started, run.signal);
  try {
    // The browser may be asking the user where to save it.
    for (; ; await abortable(sleep(POLL_MS), run.signal)) {
      const [item] = await chrome.downloads.search({ id });
      if (item?.state === "complete") return { path: item.filename };
      if (item?.state !== "in_progress") throw refused(item?.error ?? "it was removed");
    }
  } finally {
    if (run.signal.aborted) await chrome.downloads.cancel(id).catch(() => {});
    if (incognito) await chrome.downloads.erase({ id });
  }
}

export async function deliver(run: Run, { to, name, part, more }: Deliver): Promise<Delivered> {
  const type = TYPES.get(to);
  const text = (pending.get(run) ?? "") + String(part);
  pending.delete(run);
  if (!type)
    throw new Refusal("bad_request", "An export is CSV, JSON or a workbook, or goes to the clipboard.");
  if (text.length > MAX_LENGTH) throw new Refusal("bad_request", "The export is too large to hand over.");
  if (more) {
    pending.set(run, text);
    return {};
  }
  if (to !== "clipboard") {
    return offscreen({ handing: "link", text, type }, (url) =>
      download(run, url, fileName(String(name ?? ""), to)),
    );
  }
  return offscreen({ handing: "copy", text, type }, async (copied) => {
    if (!copied) throw new Refusal("internal", "The browser refused to write to the clipboard.");
    return {};
  });
}
