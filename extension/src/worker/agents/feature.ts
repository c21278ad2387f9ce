import type { Screened, ScreenTexts } from "../../shared/protocol.gen";
import { redactText } from "../../shared/redact";
import type { Feature } from "../feature";
import { mayHoldSecret } from "../goal-privacy";
import { admitAgent, readableTabs } from "./gate";

async function screenTexts({ texts, by_words = true }: ScreenTexts): Promise<Screened> {
  const isMasked = (text: string) => redactText(text, null) !== text;
  return { secret: texts.map(String).map(by_words ? mayHoldSecret : isMasked) };
}

export const agents: Feature = {
  calls: { admit_agent: admitAgent, agent_tabs: readableTabs, screen_texts: screenTexts },
};
