/** Wires the worker up. Listeners are added at once, since Chrome wakes a worker only for those. */

import { CARD_PORT, MOUNT_PORT } from "../shared/card";
import { PANEL_PORT } from "../shared/panel";
import type { ExtensionRequest, Pong } from "../shared/protocol.gen";
import { withReaderConsent } from "./agents/gate";
import { paintBadge } from "./badge";
import { serveFeature, startFeatures } from "./calls";
import { surfaceFor } from "./consent/surface";
import { HostLink, PROTOCOL_VERSION } from "./host/link";
import { refreshSettings, servePanel, stop } from "./panels";
import { endPreviews, previewerFor } from "./preview";
import { withoutCopies } from "./privacy/copies";
import { abandonRuns, begin, onTabClosed, serveRun } from "./run/runs";
import { onChange, restoreViews, state, update } from "./state";
import { onGateMessage } from "./writes/page-gate";

const PANELS = ["/popup.html", "/panel.html", "/options.html", "/welcome.html", "/history.html"];

let lastFocusedAt = 0;

async function pong(): Promise<Pong> {
  const window = await chrome.windows.getLastFocused().catch(() => null);
  const { version } = chrome.runtime.getManifest();
  return { protocol: PROTOCOL_VERSION, version, focused_at: window?.focused ? Date.now() : lastFocusedAt };
}

async function serveHost(call: ExtensionRequest["call"]): Promise<unknown> {
  switch (call?.method) {
    case "ping":
      return pong();
    case "begin":
      await recovered;
      refreshSettings(host).catch(() => {});
      return begin(call).then(async (tab) => {
        await endPreviews(tab.id);
        return tab;
      });
    case "pull_progress":
      return state.pull && update({ pull: call });
    case "understood":
    case "observe":
    case "act":
    case "ask":
    case "progress":
    case "finish":
      return serveRun(call);
    default:
      return serveFeature(call);
  }
}

/** The path of the extension's own page that a port comes from. A content script has its page's origin. */
function ownPage({ sender }: chrome.runtime.Port): string | null {
  return sender?.origin === location.origin && sender.url ? new URL(sender.url).pathname : null;
}

function admitPort(port: chrome.runtime.Port): boolean {
  const { name } = port;
  const page = ownPage(port);
  if (name === PANEL_PORT && PANELS.includes(page ?? "")) {
    servePanel(host, port);
    return true;
  }
  const token = name.slice(name.indexOf(":") + 1);
  const surface = surfaceFor(token);
  if (name.startsWith(CARD_PORT)) return page === "/card.html" && surface?.admit(port) === true;
  const drawer = name.startsWith(MOUNT_PORT) ? (surface ?? previewerFor(token)) : undefined;
  drawer?.keep(port);
  return drawer !== undefined;
}

/** A worker that died in a run leaves its debugger attached. Only our own sessions can be detached. */
async function recover(): Promise<void> {
  await restoreViews();
  await Promise.allSettled(state.runs.map(({ tabId }) => chrome.debugger.detach({ tabId })));
}

/** The page comes to the front for someone who has just loaded the extension, and interrupts nobody else. */
async function welcome(): Promise<void> {
  const [tab] = await chrome.tabs.query({ active: true, lastFocusedWindow: true });
  await chrome.tabs.create({ url: "welcome.html", active: /^\w+:\/\/extensions/.test(tab?.url ?? "") });
}

const host = new HostLink({
  serve: (call) => withReaderConsent(call, () => serveHost(call)).then(withoutCopies),
  status: (host) => update({ host }),
  lost: abandonRuns,
});
const recovered = recover().catch(console.error);
const wake = () => void host.connect();

// Site rules are no business of code that runs in a page's process. Older browsers can't be told so.
chrome.storage.local.setAccessLevel({ accessLevel: "TRUSTED_CONTEXTS" }).catch(() => {});
startFeatures(host);
onChange(() => paintBadge(state));
chrome.runtime.onConnect.addListener((port) => admitPort(port) || port.disconnect());
chrome.runtime.onMessage.addListener(onGateMessage);
chrome.commands.onCommand.addListener((command) => command === "stop" && stop(host, null));
chrome.tabs.onRemoved.addListener(onTabClosed);
let focused = false;
chrome.windows.onFocusChanged.addListener((windowId) => {
  const gained = windowId !== chrome.windows.WINDOW_ID_NONE;
  if (gained || focused) lastFocusedAt = Date.now();
  focused = gained;
});
chrome.runtime.onInstalled.addListener(({ reason }) => reason === "install" && welcome());

// The host starts with the browser, so that the command line can reach it, and comes back with the worker.
chrome.runtime.onStartup.addListener(wake);
chrome.runtime.onMessage.addListener(wake);
chrome.alarms.onAlarm.addListener(wake);
void chrome.alarms.create("wake", { periodInMinutes: 0.5 });
wake();
