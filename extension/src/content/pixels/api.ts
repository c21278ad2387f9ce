import type { PixelsApi } from "../../shared/pixels";

export const pixelsApi: PixelsApi = {};
