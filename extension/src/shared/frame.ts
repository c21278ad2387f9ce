import type { ActApi } from "./act";

/** All that the worker may call in a frame. */
export type FrameApi = ActApi;
