import { useState } from "preact/hooks";
import type { Settings } from "../../shared/protocol.gen";
import { askWorker, useWorkerState } from "../worker-link";

/** The host's settings, and a way to change some. What is being saved shows at once. */
export function useSettings(
  onOutcome: (problem: string | null) => void,
): [Settings | null, (changes: Settings) => Promise<void>] {
  const { settings } = useWorkerState();
  const [saving, setSaving] = useState<Settings | null>(null);
  const shown = saving ?? settings;
  const save = async (changes: Settings) => {
    const changed = { ...shown, ...changes };
    setSaving(changed);
    onOutcome(await askWorker({ method: "write_settings", settings: changed }));
    setSaving((latest) => (latest === changed ? null : latest));
  };
  return [shown, save];
}
