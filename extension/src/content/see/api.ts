import type { SeeApi } from "../../shared/see";
import { focusedElement } from "./flat";
import { frameLayout } from "./frames";
import { learnListeners } from "./listeners";
import { readFrame } from "./reading";
import { Survey } from "./survey";
import { watch } from "./watch";

let shadowRoots: ShadowRoot[] = [];

export const seeApi: SeeApi = {
  read(words, listeners) {
    if (listeners) learnListeners(listeners);
    const focused = focusedElement();
    const survey = new Survey(words, focused ? [focused] : []);
    shadowRoots = survey.tree.shadowRoots;
    watch(shadowRoots);
    return readFrame(survey, words);
  },
  frameLayout: () => frameLayout(shadowRoots),
};
