import type { Feature } from "../feature";

export const tabs: Feature = { calls: {} };
