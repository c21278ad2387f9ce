/** Stands between the worker and the gate in the page's own world (worker/writes/page-gate.ts). */

import { isWrite } from "../../shared/write-rule";
import {
  GATE_COMMAND,
  GATE_QUESTION,
  type GateCommand,
  type GateMessage,
  type GateQuestion,
} from "../../shared/writes";

function onQuestion(event: Event): void {
  const heldWrite: GateQuestion = JSON.parse((event as CustomEvent).detail);
  if (!isWrite(heldWrite.request)) return;
  event.preventDefault();
  void chrome.runtime
    .sendMessage({ heldWrite } satisfies GateMessage)
    .catch(() => false)
    .then((allowed) => tellGate({ verb: "answer", id: heldWrite.id, allowed: allowed === true }));
}

/** False if the page has no gate. */
export function tellGate(command: GateCommand): boolean {
  addEventListener(GATE_QUESTION, onQuestion);
  return !dispatchEvent(new CustomEvent(GATE_COMMAND, { detail: JSON.stringify(command), cancelable: true }));
}
