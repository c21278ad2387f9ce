import type { FrameApi } from "../shared/frame";
import { actApi } from "./act/api";

const api: FrameApi = { ...actApi };
Object.assign(globalThis, { tabhand: api });
