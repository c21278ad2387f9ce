/**
 * The toolbar's popup closes when a file dialog opens, and the chosen file is lost with it. So a file is chosen
 * in the same screen, opened as a window.
 */

const SIZE = { width: 400, height: 560 };
const address = new URLSearchParams(location.search);

/** What this window was opened for, or null in the toolbar's popup. */
export const fileWindow = address.has("routine")
  ? { routine: address.get("routine") ?? "", tabId: Number(address.get("tab")) }
  : null;

export function isToolbarPopup(): boolean {
  return chrome.extension.getViews({ type: "popup" }).includes(window);
}

export async function openFileWindow(routine: string, tabId: number): Promise<void> {
  const url = `popup.html?${new URLSearchParams({ routine, tab: String(tabId) })}`;
  // Without the focus, so that the popup lives to pass on the user's click.
  const ready = Promise.withResolvers<void>();
  new BroadcastChannel("file-window").onmessage = () => ready.resolve();
  await chrome.windows.create({
    url,
    type: "popup",
    focused: false,
    ...SIZE,
    left: Math.max(screenX, 0),
    top: Math.max(screenY, 0),
  });
  await ready.promise;
  await chrome.runtime.sendMessage("choose-file").catch(() => {});
  close();
}

/** A dialog opens only on a user's gesture, which an extension's message carries over from the popup. */
export function openDialogOnArrival(input: HTMLInputElement): void {
  const focus = () => chrome.windows.update(chrome.windows.WINDOW_ID_CURRENT, { focused: true });
  chrome.runtime.onMessage.addListener(function open(message, { url }) {
    if (message !== "choose-file" || url !== chrome.runtime.getURL("popup.html")) return;
    chrome.runtime.onMessage.removeListener(open);
    void focus().then(() => input.click());
  });
  new BroadcastChannel("file-window").postMessage("ready");
}
