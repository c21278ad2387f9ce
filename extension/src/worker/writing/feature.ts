import type { Feature } from "../feature";

export const writing: Feature = { calls: {} };
