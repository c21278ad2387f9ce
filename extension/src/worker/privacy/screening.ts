/** The one rule for what may be stored: it takes the secrets out of some texts, and keeps the rest. */

import type { StoredText } from "../../shared/protocol.gen";
import { MASK, redactText, secretPattern, wellFormed } from "../../shared/redact";
import { namesSecret } from "../../shared/secret-names";
import { statedSecrets } from "../../shared/stated-secrets";
import { GoalSecrets } from "./goal-secrets";

/** A long value is quoted only in part, up to an ellipsis. */
function beginnings(texts: string[], secrets: string[]): string[] {
  const cut = texts.flatMap((text) => text.match(/[^\s“]{4,}(?=…)/g) ?? []);
  return cut.filter((part) => secrets.some((secret) => secret.startsWith(part)));
}

/** A secret that one text gives away is masked in all of them. `known` are the run's own. */
export function screened(stored: StoredText[], known: string[] = []): string[] {
  const texts = stored.map(({ text }) => String(text));
  const isSecretField = ({ text, field }: StoredText) => !!text && namesSecret(String(field ?? ""));
  const secrets = [
    ...known,
    ...stored.filter(isSecretField).map(({ text }) => text),
    ...texts.flatMap(statedSecrets),
  ];
  const pattern = secretPattern(
    [...secrets, ...beginnings(texts, secrets)].filter((secret) => !secret.includes("redacted")),
  );
  return stored.map((each, at) =>
    isSecretField(each) ? MASK : wellFormed(redactText(texts[at] ?? "", pattern)),
  );
}

/** For a goal that has no run, so that only its own words can tell what is secret. */
export function screenedGoal(text: string): string {
  return screened([{ text }], new GoalSecrets(text).secrets(true))[0] ?? "";
}
