import type { RecordingApi } from "../../shared/recording";
import { Recorder } from "./recorder";

let recorder: Recorder | null = null;

export const recordingApi: RecordingApi = {
  startRecording(recording) {
    if (recorder?.name === recording) return;
    recorder?.stop();
    recorder = new Recorder(recording);
  },
  stopRecording() {
    const unfinished = recorder?.stop() ?? null;
    recorder = null;
    return unfinished;
  },
};
