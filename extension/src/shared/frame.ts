import type { ActApi } from "./act";
import type { CardApi } from "./card";
import type { SeeApi } from "./see";

/** All that the worker may call in a frame. */
export type FrameApi = SeeApi & ActApi & CardApi;
