import type { FrameReading, SeeApi } from "../../shared/see";
import { frameLayout } from "./frames";
import { knownShadowRoots, latestSurvey } from "./latest";
import { learnListeners } from "./listeners";
import { expectPopups } from "./opened";
import { noticesOf, readFrame } from "./reading";
import { secretsVersion } from "./secrets";
import type { Survey } from "./survey";

const readings = new WeakMap<Survey, { key: string; reading: FrameReading }>();

export const seeApi: SeeApi = {
  read(words, listeners) {
    if (listeners) learnListeners(listeners);
    const survey = latestSurvey(words);
    expectPopups(false);
    const keyNow = () => `${secretsVersion()} ${words}`;
    let known = readings.get(survey);
    // Naming a field can show it to be secret, and then what was written before it is written again.
    for (let pass = 0; !known || (known.key !== keyNow() && pass < 2); pass++) {
      known = { key: keyNow(), reading: readFrame(survey, words) };
    }
    readings.set(survey, known);
    return { ...known.reading, notices: noticesOf(survey) };
  },
  frameLayout: () => frameLayout(knownShadowRoots()),
};
