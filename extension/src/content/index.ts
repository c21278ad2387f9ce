import type { FrameApi } from "../shared/frame";
import { actApi } from "./act/api";
import { cardApi } from "./card/api";
import { seeApi } from "./see/api";

const api: FrameApi = { ...seeApi, ...actApi, ...cardApi };
Object.assign(globalThis, { tabhand: api });
