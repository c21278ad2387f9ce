import type { Deliver, MarkAnswer, ReadContent } from "../../shared/protocol.gen";
import type { Feature } from "../feature";
import { callAllFrames } from "../frames";

import { runNamed } from "../run/runs";
import { currentRules } from "../run/tabs";
import { within } from "../waiting";
import { deliver } from "./delivery";
import { readContent } from "./reading";

const MARK_MS = 3000;

export const answers: Feature = {
  calls: {
    async read_content({ run: name, tab_id, words }: ReadContent) {
      const run = runNamed(name);
      const wanted = Array.isArray(words) ? words.map(String) : [];
      return run.exclusively(() => readContent(run, tab_id ?? run.tabId, wanted));
    },

    async mark_answer({ run: name, quotes, stay }: MarkAnswer) {
      const run = runNamed(name);
      await currentRules();
      // The answer stands even if the page has moved on.
      await run.exclusively(() =>
        within(MARK_MS, callAllFrames(run.tabId, "markAnswer", quotes, stay === true)).catch(() => {}),
      );
      return {};
    },

    async deliver(call: Deliver) {
      const run = runNamed(call.run);
      return run.exclusively(() => deliver(run, call));
    },
  },
};
