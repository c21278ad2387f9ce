import type { ActApi } from "./act";
import type { AnswersApi } from "./answers";
import type { BindingApi } from "./binding";
import type { CardApi } from "./card";
import type { ListsApi } from "./lists";
import type { PixelsApi } from "./pixels";
import type { RecordingApi } from "./recording";
import type { SeeApi } from "./see";
import type { SecretsApi } from "./typed-secrets";

/** All that the worker may call in a frame. */
export type FrameApi = SeeApi &
  SecretsApi &
  ActApi &
  BindingApi &
  CardApi &
  AnswersApi &
  ListsApi &
  PixelsApi &
  RecordingApi;
