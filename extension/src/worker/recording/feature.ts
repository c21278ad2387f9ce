import type { Feature } from "../feature";

export const recording: Feature = { calls: {} };
