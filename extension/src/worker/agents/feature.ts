import type { Feature } from "../feature";
import { admitAgent, readableTabs } from "./gate";

export const agents: Feature = { calls: { admit_agent: admitAgent, agent_tabs: readableTabs } };
