/** Tells the worker what secret fields hold, before anything else leaves the frame. */

import type { SecretsApi, TypedSecret } from "../../shared/typed-secrets";

const told = new Set<string>();
let telling: Promise<unknown> = Promise.resolve();

export function tellSecret(value: string): void {
  // After the extension was reloaded, this script has no worker.
  if (!value || told.has(value) || !chrome.runtime?.id) return;
  told.add(value);
  const message: TypedSecret = { typedSecret: value };
  telling = Promise.allSettled([telling, chrome.runtime.sendMessage(message)]);
}

export const secretsApi: SecretsApi = { secretsTold: () => telling };
