/** The host's requests about controls that are only pixels. */

import { PAINTED, pointNode, type Subject } from "../../shared/pixels";
import type {
  ActResult,
  AddTexts,
  ClickText,
  Effect,
  Pictures,
  Shot,
  TextsAdded,
} from "../../shared/protocol.gen";
import { originOf } from "../../shared/sites";
import { actOnArea } from "../consent/areas";
import { CHANGED } from "../consent/endings";
import { describe } from "../consent/wording";
import type { Feature } from "../feature";
import { FrameGone } from "../frames";
import { Refusal } from "../refusal";
import type { Reading, Run } from "../run/run";
import { runNamed } from "../run/runs";
import { admit, currentRules } from "../run/tabs";
import { abortable, within } from "../waiting";
import { asBase64, type Capture, capture, captureAgain, looksTheSame, NoCapture } from "./capture";
import { type Label, labelsOf, recordLines, sightingOf, withLabels } from "./targets";
import { viewOf } from "./views";

const LOOK_MS = 30_000;

/** Each goes with its reading, so nothing of a screenshot outlasts the step. */
const captures = new WeakMap<Reading, Capture>();
const labelled = new WeakMap<Reading, Map<number, Label>>();

/** Undefined if the page went away, or a dialog of its own holds it up. */
async function whileThere<T>(run: Run, work: () => Promise<T>): Promise<T | undefined> {
  if (run.driver.dialog !== null) return undefined;
  return abortable(within(LOOK_MS, work()), run.signal).catch((error) => {
    if (error instanceof FrameGone) return undefined;
    throw error;
  });
}

async function findPictures(run: Run, reading: Reading): Promise<Pictures> {
  const view = await whileThere(run, () => viewOf(reading, run.driver.cdp, false));
  if (!view?.width || !view.height) return {};
  const filled = view.pictures.reduce((sum, { bare, box }) => sum + (bare ? box.width * box.height : 0), 0);
  const share = Math.min(1, filled / (view.width * view.height));
  return { count: view.pictures.length, share, canvas: view.hasCanvas };
}

async function capturePictures(run: Run, reading: Reading, subject: Subject): Promise<Shot> {
  if (reading.snapshot.page.obstacle || labelled.has(reading)) return {};
  try {
    const taken = await whileThere(run, () => capture(run, reading, subject));
    if (!taken) return {};
    // Nothing in a figure can become a target.
    if (subject === "controls") captures.set(reading, taken);
    for (const { origin } of taken.pictures) run.originsRead.add(origin);
    return { png: await asBase64(taken), scale: taken.scale };
  } catch (error) {
    if (error instanceof NoCapture) return { problem: error.message };
    throw error;
  }
}

async function addTexts(run: Run, reading: Reading, { texts }: AddTexts): Promise<TextsAdded> {
  const { snapshot, tabId, documentId, origin } = reading;
  const taken = captures.get(reading);
  if (!taken || labelled.has(reading) || !Array.isArray(texts)) {
    throw new Refusal("bad_request", "Text can be added only once, and only for the latest capture.");
  }
  const labels = await whileThere(run, () => labelsOf(tabId, taken, texts));
  const first = (snapshot.page.elements?.length ?? 0) + 1;
  labelled.set(reading, new Map(labels?.map((label, at) => [first + at, label])));
  if (!labels) return { page: snapshot.page, human_check: labels === null };
  const page = withLabels(snapshot.page, labels, origin);
  // In our own copy they offer nothing, so a question can show them but no plain `act` can reach them.
  const elements = page.elements?.map((each) =>
    each.node?.startsWith(PAINTED) ? { ...each, operations: [] } : each,
  );
  snapshot.page = { ...page, elements };
  labels.forEach(({ text, picture }, at) => {
    const identity = { role: "button", name: text, row: "" };
    snapshot.targets.set(first + at, { frameId: 0, documentId, node: "", origin: picture.origin, identity });
  });
  return { page };
}

async function clickText(run: Run, reading: Reading, call: ClickText): Promise<ActResult> {
  const { snapshot } = reading;
  if (snapshot.page.table !== call.table) return CHANGED;
  const action = { operation: call.action?.operation, index: call.action?.index ?? 0 };
  const [taken, labels] = [captures.get(reading), labelled.get(reading)];
  const [label, target] = [labels?.get(action.index), snapshot.targets.get(action.index)];
  if (!taken || !labels || !label || !target || !["click", "double_click"].includes(action.operation)) {
    return {
      verdict: "refused",
      detail: "The extension refused the step: it is no click on text in a picture.",
    };
  }
  const watched = recordLines([...labels.values()]).find((line) => line.includes(label)) ?? [label];
  const isUnchanged = async () => {
    const now = await whileThere(run, () => captureAgain(run, reading, taken));
    return !!now && watched.every(({ area }) => looksTheSame(taken, now, area));
  };
  // Text on a moving background could never pass the check, and the user should not be asked in vain.
  if (!(await isUnchanged())) return CHANGED;
  const { frameId, documentId, origin } = label.picture;
  const aimed = { ...target, frameId, documentId, node: pointNode(sightingOf(label)) };
  return actOnArea(run, reading, {
    line: describe(snapshot.page, action),
    area: label.area,
    frames: origin === reading.origin ? [] : [originOf(origin) ?? "null"],
    isUnchanged,
    perform: () =>
      run.driver
        .perform({ page: snapshot.page, targets: new Map([[action.index, aimed]]) }, action)
        .catch((): Effect => ({ outcome: "unknown", detail: "The step was cut off." })),
  });
}

function onReading<Call extends { run: string }>(
  serve: (run: Run, reading: Reading, call: Call) => unknown,
  ifSpent?: Pictures | ActResult,
) {
  return (call: Call) => {
    const run = runNamed(call.run);
    return run.exclusively(async () => {
      const { reading } = run;
      if (!reading && ifSpent) return ifSpent;
      if (!reading)
        throw new Refusal("bad_request", "Pictures belong to a table, and the last one is spent.");
      admit(reading.origin, await currentRules());
      return serve(run, reading, call);
    });
  };
}

export const pixels: Feature = {
  calls: {
    find_pictures: onReading(findPictures, {}),
    capture_pictures: onReading((run, reading) => capturePictures(run, reading, "controls")),
    capture_figures: onReading((run, reading) => capturePictures(run, reading, "figures")),
    add_texts: onReading(addTexts),
    click_text: onReading(clickText, CHANGED),
  },
};
