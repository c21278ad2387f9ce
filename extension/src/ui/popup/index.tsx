import { render } from "preact";
import "../single-press";
import "../theme.css";
import { askWorker } from "../worker-link";
import "./popup.css";
import "./routines.css";
import "./panel.css";
import { fileWindow } from "./file-window";
import { Popup } from "./popup";
import { isSidePanel } from "./side-panel";

/** The tab under the popup. Opened as a tab of its own, the popup serves the web page last looked at. */
async function targetTab(): Promise<chrome.tabs.Tab | undefined> {
  if (fileWindow) return chrome.tabs.get(fileWindow.tabId).catch(() => undefined);
  const [active] = await chrome.tabs.query({ active: true, currentWindow: true });
  if (active && !active.url?.startsWith(location.origin + location.pathname)) return active;
  const pages = await chrome.tabs.query({ url: ["http://*/*", "https://*/*"] });
  return pages.sort((a, b) => (b.lastAccessed ?? 0) - (a.lastAccessed ?? 0))[0] ?? active;
}

async function draw(): Promise<void> {
  const tab = await targetTab();
  render(
    <Popup tab={{ id: tab?.id ?? chrome.tabs.TAB_ID_NONE, url: tab?.url ?? "", windowId: tab?.windowId }} />,
    document.body,
  );
}

// The model loads while the user types.
void askWorker({ method: "warm" });
void draw();
chrome.tabs.onUpdated.addListener((_, change) => change.url && draw());
if (isSidePanel) chrome.tabs.onActivated.addListener(draw);
// A tab that a run opens to read a change back is the newest for a moment.
chrome.tabs.onRemoved.addListener(draw);
