/** Opens the page's file chooser and waits for the user, who alone picks the file. */

import { surfaceOf } from "../see/identity";
import { Failed, type Hand } from "./hand";
import { isShown } from "./reach";

const USER_PATIENCE_MS = 120_000;
const POLL_MS = 100;

export async function upload(hand: Hand, element: Element): Promise<string | undefined> {
  let chooser = element instanceof HTMLInputElement && element.type === "file" ? element : null;
  let verdict = "";
  const options = { capture: true, signal: hand.signal };
  const hear = (event: Event) => {
    const [source] = event.composedPath();
    if (!(source instanceof HTMLInputElement) || source.type !== "file") return;
    chooser = source;
    if (event.type !== "click") verdict = event.type;
    // The page may empty the input as soon as it has the files.
    if (event.type === "change") hand.report([...(source.files ?? [])].map(({ name }) => name).join(", "));
  };
  const root = element.getRootNode() === document ? window : element.getRootNode();
  for (const type of ["click", "change", "cancel"]) root.addEventListener(type, hear, options);

  // Chrome opens a chooser only just after a real gesture, such as the press on Approve.
  const real = isShown(element) && (await hand.pointAt(surfaceOf(element))).real;
  if (!real) await hand.need({ kind: "activate" });
  if (!real && !navigator.userActivation.isActive) {
    throw new Failed("Chrome opens a file chooser only for a real click. Click it yourself.");
  }
  await hand.click(surfaceOf(element));
  if (!chooser) await hand.settle();
  if (!chooser) return "No file chooser was seen to open.";
  for (let waited = 0; !verdict && waited < USER_PATIENCE_MS; waited += POLL_MS) {
    await hand.need({ kind: "pause", ms: POLL_MS, forUser: true });
  }
  if (verdict !== "change") throw new Failed("No file was chosen.");
  return undefined;
}
