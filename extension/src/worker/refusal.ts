import type { Failure } from "../shared/protocol.gen";
import { UnreadableStorage } from "../shared/storage";

/** A failure that crosses the native port. Its message is one sentence for a person. */
export class Refusal extends Error {
  constructor(
    readonly code: Failure["code"],
    message: string,
  ) {
    super(message);
  }
}

/** Why a run that came to its own end refuses what follows. */
export const FINISHED = new Refusal("stopped", "The run has ended.");

export function failureOf(error: unknown): Failure {
  if (error instanceof Refusal) return { code: error.code, message: error.message };
  if (error instanceof UnreadableStorage) return { code: "internal", message: error.message };
  // Any other message may quote the page.
  const kind = error instanceof Error ? error.name : "unknown";
  console.error(error);
  return {
    code: "internal",
    message: `The extension hit a fault of its own (${kind}) and did nothing more.`,
  };
}
