import type { Feature } from "../feature";

export const bulk: Feature = { calls: {} };
