/** The side panel is the popup's own screen, with room for tables. It stays open, and follows the active tab. */

export const isSidePanel = location.pathname === "/panel.html";

/** Chrome opens it only while it is handling the user's gesture, so the window must be known beforehand. */
export function openSidePanel(windowId: number): void {
  void chrome.sidePanel.open({ windowId }).then(() => close());
}

/** Some browsers built on Chromium have no side panel. */
export const canOpenSidePanel = !isSidePanel && "sidePanel" in chrome;
