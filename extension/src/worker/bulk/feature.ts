import type { CoverRecords, NextRecord } from "../../shared/protocol.gen";
import type { Feature } from "../feature";
import type { Run } from "../run/run";
import { runNamed } from "../run/runs";
import { coverItems } from "./items";
import { coverLoading } from "./loading";
import { coverRecords, nextRecord } from "./records";

function inRun<Call extends { run: string }>(work: (run: Run, call: Call) => unknown) {
  return (call: Call) => {
    const run = runNamed(call.run);
    return run.exclusively(async () => work(run, call));
  };
}

export const bulk: Feature = {
  calls: {
    cover_items: inRun(coverItems),
    cover_loading: inRun(coverLoading),
    cover_records: inRun<CoverRecords>(coverRecords),
    next_record: inRun<NextRecord>(nextRecord),
  },
};
