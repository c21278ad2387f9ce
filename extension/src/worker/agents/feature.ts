import type { Feature } from "../feature";

export const agents: Feature = { calls: {} };
