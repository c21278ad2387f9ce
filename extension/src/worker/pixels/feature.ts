import type { Feature } from "../feature";

export const pixels: Feature = { calls: {} };
