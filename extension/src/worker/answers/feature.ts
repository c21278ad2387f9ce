import type { Feature } from "../feature";

export const answers: Feature = { calls: {} };
