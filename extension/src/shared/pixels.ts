export type PixelsApi = object;
