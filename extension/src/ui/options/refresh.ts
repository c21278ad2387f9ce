import { useEffect } from "preact/hooks";
import { useWorkerState } from "../worker-link";

/** Runs in other tabs change what the host has stored, so ask again whenever this page is returned to. */
export function useRefresh(refresh: () => void): void {
  const { host } = useWorkerState();
  useEffect(() => {
    if (host.state !== "ready") return;
    refresh();
    addEventListener("focus", refresh);
    return () => removeEventListener("focus", refresh);
  }, [host.state]);
}
