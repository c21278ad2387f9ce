import type { FrameReading, SeeApi } from "../../shared/see";
import { frameLayout } from "./frames";
import { knownShadowRoots, latestSurvey } from "./latest";
import { learnListeners } from "./listeners";
import { noticesOf, readFrame } from "./reading";
import { secretsVersion } from "./secrets";
import type { Survey } from "./survey";

const readings = new WeakMap<Survey, { key: string; reading: FrameReading }>();

export const seeApi: SeeApi = {
  read(words, listeners) {
    if (listeners) learnListeners(listeners);
    const survey = latestSurvey(words);
    const key = `${secretsVersion()} ${words}`;
    const known = readings.get(survey);
    const reading = known?.key === key ? known.reading : readFrame(survey, words);
    readings.set(survey, { key, reading });
    return { ...reading, notices: noticesOf(survey) };
  },
  frameLayout: () => frameLayout(knownShadowRoots()),
};
