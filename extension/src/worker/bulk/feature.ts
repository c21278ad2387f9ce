import type { CoverItems, CoverRecords, NextRecord } from "../../shared/protocol.gen";
import { onlyReads } from "../consent/read-only";
import { type Feature, inRun } from "../feature";
import { coverItems } from "./items";
import { coverRecords, nextRecord } from "./records";

const REFUSED = onlyReads("a job that changes many records");

export const bulk: Feature = {
  calls: {
    cover_items: inRun<CoverItems>((run, call) => (run.readOnly ? REFUSED : coverItems(run, call))),
    cover_records: inRun<CoverRecords>((run, call) => (run.readOnly ? REFUSED : coverRecords(run, call))),
    next_record: inRun<NextRecord>(nextRecord),
  },
};
