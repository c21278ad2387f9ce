import type { CarryValue, CloseTabs, ListTabs, UseTab } from "../../shared/protocol.gen";
import { lastReadOf } from "../answers/reading";
import type { Feature } from "../feature";
import { Refusal } from "../refusal";
import { runNamed } from "../run/runs";
import { closeTabs, useTab } from "./handling";
import { listTabs } from "./listing";

/** The card names a value's source, so the host's word for it is checked against what was read there. */
async function carryValue({ run: name, tab_id, value, typed }: CarryValue): Promise<object> {
  const run = runNamed(name);
  const read = lastReadOf(run, tab_id);
  const stands = read && value && JSON.stringify(read.content).includes(JSON.stringify(value).slice(1, -1));
  if (!stands || (typed !== value && !/^[\d.:-]{1,24}$/.test(typed))) {
    throw new Refusal("bad_request", "That value was not read in that tab.");
  }
  run.copied.set(typed, read.origin);
  return {};
}

export const tabs: Feature = {
  calls: {
    list_tabs: async ({ run }: ListTabs) => ({ tabs: await listTabs(run ? runNamed(run) : null) }),
    carry_value: carryValue,

    async use_tab(call: UseTab) {
      const run = runNamed(call.run);
      return run.exclusively(() => useTab(run, call));
    },

    async close_tabs(call: CloseTabs) {
      const run = runNamed(call.run);
      return run.exclusively(() => closeTabs(run, call));
    },
  },
};
