/** Hands the goal's box to the worker, which keeps it when the popup closes, and takes it back on opening. */

import type { RefObject } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { MASK } from "../../shared/redact";
import { askWorker, queryWorker } from "../worker-link";

/** Returns the function to call with each new text. */
export function useDraft(
  tabId: number,
  box: RefObject<HTMLTextAreaElement | null>,
  restore: (text: string) => void,
): (text: string) => void {
  const isTouched = useRef(false);
  const isFresh = useRef(false);
  useEffect(() => {
    queryWorker<string>({ method: "read_draft", tabId }).then(
      (text) => {
        isFresh.current = !!text && !isTouched.current;
        if (isFresh.current) restore(text);
      },
      () => {},
    );
  }, [tabId]);
  // A secret that was left out is selected, so that typing puts it back.
  useLayoutEffect(() => {
    const at = box.current?.value.indexOf(MASK) ?? -1;
    if (isFresh.current && at >= 0) box.current?.setSelectionRange(at, at + MASK.length);
    if (box.current?.value) isFresh.current = false;
  });
  return (text) => {
    isTouched.current = true;
    void askWorker({ method: "note_draft", tabId, text });
  };
}
