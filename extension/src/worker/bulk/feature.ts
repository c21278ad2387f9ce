import type { CoverRecords, NextRecord } from "../../shared/protocol.gen";
import { type Feature, inRun } from "../feature";
import { coverItems } from "./items";
import { coverRecords, nextRecord } from "./records";

export const bulk: Feature = {
  calls: {
    cover_items: inRun(coverItems),
    cover_records: inRun<CoverRecords>(coverRecords),
    next_record: inRun<NextRecord>(nextRecord),
  },
};
