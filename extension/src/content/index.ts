import type { FrameApi } from "../shared/frame";
import { actApi } from "./act/api";
import { answersApi } from "./answers/api";
import { bindingApi } from "./bind/api";
import { cardApi } from "./card/api";
import { listsApi } from "./lists/api";
import { pixelsApi } from "./pixels/api";
import { recordingApi } from "./recording/api";
import { secretsApi } from "./secrets/api";
import { seeApi } from "./see/api";

const api: FrameApi = {
  ...seeApi,
  ...secretsApi,
  ...actApi,
  ...bindingApi,
  ...cardApi,
  ...answersApi,
  ...listsApi,
  ...pixelsApi,
  ...recordingApi,
};
Object.assign(globalThis, { tabhand: api });
