import type { ReadBack, TakeWrites } from "../../shared/protocol.gen";
import type { Feature } from "../feature";
import { runNamed } from "../run/runs";
import { readBack } from "./read-back";

export const proof: Feature = {
  calls: {
    take_writes: async ({ run }: TakeWrites) => runNamed(run).driver.writes.take(),
    read_back(call: ReadBack) {
      const run = runNamed(call.run);
      return run.exclusively(() => readBack(run, call));
    },
  },
};
