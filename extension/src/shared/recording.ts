export type RecordingApi = object;
