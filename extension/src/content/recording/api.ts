import type { RecordingApi } from "../../shared/recording";

export const recordingApi: RecordingApi = {};
