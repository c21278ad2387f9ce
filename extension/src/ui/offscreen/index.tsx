/** The unseen page that lends the worker a clipboard and object URLs. */

import { type Handing, XLSX } from "../../shared/answers";

function copy(text: string): boolean {
  // `navigator.clipboard` needs the focus, which this page never has.
  const fill = (event: ClipboardEvent) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", fill, { once: true });
  return document.execCommand("copy");
}

chrome.runtime.onMessage.addListener(({ handing, text, type }: Handing, sender, reply) => {
  // A content script can send messages too, and always comes with its tab.
  if (sender.tab) return;
  if (handing === "copy") reply(copy(text) ? "copied" : "");
  if (handing !== "link") return;
  const data = type === XLSX ? Uint8Array.from(atob(text), (byte) => byte.charCodeAt(0)) : text;
  reply(URL.createObjectURL(new Blob([data], { type })));
});
