/** Works a list's pager. The events are scripted, so they can reach nothing but the control that was found. */

import { strokeOf } from "../../shared/keys";
import { keyOf, type Move } from "../../shared/lists";
import { centreOf } from "../act/aim";
import { hook } from "../act/hook";
import { scrollPane } from "../act/scroll";
import { click, emit, focus, press } from "../act/synthetic";
import { elementOf } from "../see/registry";
import { fieldsOf } from "./controls";
import { changes, drawn, forget } from "./drawing";
import { beforeMove, closedBranches, latestSight } from "./look";
import { endClimb, paneOf, scrollOnward, scrollToTop } from "./scrolling";
import { chooseSize } from "./size-menu";

/** A page that takes this long to start on its next rows is still waited for. */
const TIMER_MS = 10_000;
const OBSERVED_FRAMES = 3;
const TWISTY =
  "[class*=expand i], [class*=toggle i], [class*=twist i], [class*=switcher i], [class*=caret i]";

let unfolded: Element[] = [];

/** The arrow keys are how ARIA has a branch opened and closed. Many trees answer only to a click. */
async function toggle(branch: Element, key: "ArrowRight" | "ArrowLeft"): Promise<void> {
  const before = branch.getAttribute("aria-expanded");
  const stroke = strokeOf(key);
  focus(branch);
  if (stroke && branch.matches(":focus")) press(stroke);
  await drawn();
  if (!branch.isConnected || branch.getAttribute("aria-expanded") !== before) return;
  const label =
    branch.role === "treeitem" && !branch.firstElementChild?.matches("a, input, button, [role=group]");
  const twisty = branch.querySelector(TWISTY) ?? (label ? (branch.firstElementChild ?? branch) : null);
  if (twisty) click(twisty, centreOf(twisty));
}

/** Observers hear of a scroll only after a frame. The timers that they set follow from it all the same. */
function creditFrames(frames: number): void {
  hook.noteCause();
  if (frames) requestAnimationFrame(() => creditFrames(frames - 1));
}

function choose(select: HTMLSelectElement, option: number): void {
  let isSent = false;
  const listening = new AbortController();
  const note = () => {
    isSent = true;
  };
  addEventListener("formdata", note, { capture: true, signal: listening.signal });
  select.selectedIndex = option;
  emit(select, "input", "change");
  listening.abort();
  // A list that waits for its own Go button has a form to itself.
  const [go, other] = fieldsOf(select.form, "button:not([type=button]), [type=submit]");
  if (
    go &&
    !other &&
    !isSent &&
    !select.getAttribute("onchange") &&
    /^\W*(go|ok|show|jump)?\W*$/i.test(go.textContent || go.value)
  )
    go.click();
}

export async function moveList(move: Move, number: number): Promise<boolean> {
  const { list, found } = latestSight() ?? {};
  if (!list || !found) return false;
  const key = keyOf(found.offers, move, number);
  const control = elementOf(found.offers[key]?.node ?? "");
  // Since it was judged, the page may have rewired it.
  if (key in found.offers && (!control || (await changes(0)))) return false;
  beforeMove(move === "more" || move === "down");
  hook.arm(TIMER_MS);
  if (move !== "up") endClimb();
  if (move === "up") await scrollToTop(list);
  else if (move === "down") await scrollOnward(list);
  else if (move === "scroll") scrollPane(paneOf(list), number);
  else if (move === "unfold") {
    const closed = closedBranches(list);
    unfolded.push(...closed);
    for (const branch of closed) await toggle(branch, "ArrowRight");
  } else if (move === "fold") {
    const open = unfolded.reverse().filter((branch) => branch.getAttribute("aria-expanded") === "true");
    unfolded = [];
    for (const branch of open) await toggle(branch, "ArrowLeft");
  } else if (control instanceof HTMLSelectElement) choose(control, found.options[key] ?? 0);
  else if (control && key === "size") await chooseSize(control, found.pager.size ?? 0, number);
  else if (control) click(control, centreOf(control));
  else return false;
  if (!control) forget();
  if (move === "up" || move === "down" || move === "scroll") creditFrames(OBSERVED_FRAMES);
  return true;
}
