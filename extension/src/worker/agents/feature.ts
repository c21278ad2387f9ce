import type { Screened, ScreenTexts } from "../../shared/protocol.gen";
import type { Feature } from "../feature";
import { mayHoldSecret } from "../goal-privacy";
import { admitAgent, readableTabs } from "./gate";

async function screenTexts({ texts }: ScreenTexts): Promise<Screened> {
  return { secret: texts.map((text) => mayHoldSecret(String(text))) };
}

export const agents: Feature = {
  calls: { admit_agent: admitAgent, agent_tabs: readableTabs, screen_texts: screenTexts },
};
