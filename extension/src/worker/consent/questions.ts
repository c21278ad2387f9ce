/** Cards that ask the user to choose, to give a value, or to take over for a moment. They grant nothing. */

import { type CardView, type Line, MAX_DRAFT_LENGTH } from "../../shared/card";
import type { Answer, Page, Question } from "../../shared/protocol.gen";
import { originOf } from "../../shared/sites";
import { Refusal } from "../refusal";
import type { Reading, Run } from "../run/run";
import type { Target } from "../see/observe";
import { sleep } from "../waiting";
import { holdOf } from "../writes/hold";
import type { Cover } from "./cover";
import { ANSWER_MS, HAND_OVER_MS, type Outcome, prompt, spotOf } from "./prompt";
import { elementAt } from "./requests";
import { isMultiline } from "./risk";
import { watchUser } from "./showing";
import type { Card } from "./surface";
import { asText, describeCandidate } from "./wording";

const WATCH_MS = 500;
const MAX_TEXT = 1000;

function badQuestion(flaw: string): Refusal {
  return new Refusal("bad_request", `The extension refused the question: ${flaw}.`);
}

function secretFields(page: Page): string[] {
  const fields = page.elements?.filter(({ secret, state = "ready" }) => secret && state === "ready") ?? [];
  return fields.map(({ node }) => node ?? "");
}

/** A test for the obstacle being gone, or null where only the user can say so. */
function obstacleGone(run: Run, reading: Reading | null): (() => Promise<boolean>) | null {
  if (run.reportedDialog || run.driver.dialog !== null) return async () => run.driver.dialog === null;
  if (!reading) return null;
  const before = reading.snapshot.page;
  if (!before.obstacle && !secretFields(before).length) return null;
  return async () => {
    const page = (await run.read([]))?.snapshot.page;
    return page !== undefined && (before.obstacle ? !page.obstacle : !secretFields(page).length);
  };
}

async function handOver(run: Run, card: Card, reading: Reading | null): Promise<Outcome> {
  // What the user sends while they have the page is theirs. A dialog is still part of the step that raised it.
  if (run.driver.dialog === null) holdOf(run.signal).rest();
  const over = new AbortController();
  const signal = AbortSignal.any([run.signal, over.signal]);
  const isGone = obstacleGone(run, reading);
  const watch = async () => {
    do await sleep(WATCH_MS);
    while (!signal.aborted && !(await isGone?.()));
  };
  // If the page can no longer be read, the host's next look at it will say why.
  if (isGone) void Promise.allSettled([watch()]).then(() => over.abort());
  const outcome = await prompt(card, HAND_OVER_MS, signal, run.signal).finally(() => over.abort());
  return ["withdrawn", "navigated"].includes(outcome.choice) ? { choice: "continue" } : outcome;
}

/** The one field that a draft is meant for. */
function draftField({ reading }: Run, { kind, draft, candidates = [] }: Question): Target | undefined {
  const isForOne = kind === "value" && draft && candidates.length === 1;
  return isForOne ? reading?.snapshot.targets.get(candidates[0] as number) : undefined;
}

/** The user has just read and approved the text, so typing it there needs no second card. */
function draftCover(site: string, field: Target, text: string): Cover {
  let spent = false;
  return {
    origins: [site, originOf(field.origin) ?? "null"],
    leadsOn: () => false,
    spend(page, [action, ...others]) {
      const element = elementAt(page, action?.index);
      const breaksLine = /[\r\n]/.test(action?.value ?? "") && !(element && isMultiline(element));
      const types =
        action?.operation === "type" && action.value?.trim() === text && !action.enter && !breaksLine;
      if (spent || others.length || !types || element?.node !== field.node) return false;
      spent = true;
      return true;
    },
  };
}

async function cardFor(run: Run, question: Question): Promise<Card> {
  const { reading, tabId } = run;
  const { kind, candidates = [] } = question;
  const text = String(question.text).slice(0, MAX_TEXT);
  if (candidates.length && reading?.snapshot.page.table !== question.table) {
    throw badQuestion("its table is not the latest");
  }
  if (candidates.length > (reading?.snapshot.page.elements?.length ?? 0)) {
    throw badQuestion("it names more elements than were offered");
  }
  const shown = candidates.map((index, at) => {
    const element = reading && elementAt(reading.snapshot.page, index);
    if (!element) throw badQuestion("it names an element that was not offered");
    return {
      line: describeCandidate(reading.snapshot.page, element),
      spots: spotOf(reading, element, kind === "choose" ? at + 1 : null),
      element,
    };
  });
  if (kind === "choose" && !shown.length) throw badQuestion("it offers nothing to choose");
  if (kind === "value" && shown.some(({ element }) => element.secret))
    throw badQuestion("it asks for a secret");

  const frame = await chrome.webNavigation.getFrame({ tabId, frameId: 0 });
  const frames = [...new Set(shown.flatMap(({ element }) => element.frame_origin || []))];
  const common = { goal: run.goal, site: originOf(frame?.url ?? "") ?? "", frames, text };
  const draft = kind === "value" ? String(question.draft ?? "").slice(0, MAX_DRAFT_LENGTH) : "";
  const field = draftField(run, question);
  const terms = field
    ? `Approve types this into ${asText([shown[0]?.line as Line])}. Nothing else is done.`
    : "";
  let view: CardView;
  if (kind === "choose") view = { kind, lines: shown.map(({ line }) => line), ...common };
  else view = draft ? { kind: "draft", draft, terms, ...common } : { kind, ...common };
  const documentId = run.driver.dialog === null ? (reading?.documentId ?? frame?.documentId ?? null) : null;
  return { tabId, documentId, view, spots: shown.flatMap(({ spots }) => spots) };
}

export async function askUser(run: Run, question: Question): Promise<Answer> {
  if (question?.kind === "show") {
    const { verdict, shown, waited_ms } = await watchUser(run, String(question.text).slice(0, MAX_TEXT));
    return {
      verdict: verdict === "shown" ? "answered" : verdict === "denied" ? verdict : "unanswered",
      shown,
      waited_ms,
    };
  }
  if (!["choose", "value", "hand_over"].includes(question?.kind)) throw badQuestion("its kind is unknown");
  const card = await cardFor(run, question);
  const { instead } = run.preference;
  const page = run.reading?.snapshot.page;
  const preferred = page && question.candidates?.find((index) => elementAt(page, index)?.node === instead);
  run.preference = { reading: run.preference.reading };
  if (instead && preferred && question.kind === "choose") return { verdict: "answered", index: preferred };
  const field = draftField(run, question);
  const asked = performance.now();
  run.show("waiting", String(question.text).slice(0, MAX_TEXT));
  const outcome =
    question.kind === "hand_over"
      ? await handOver(run, card, run.reading)
      : await prompt(card, ANSWER_MS, run.signal);
  run.signal.throwIfAborted();
  const waited_ms = Math.round(performance.now() - asked);
  switch (outcome.choice) {
    case "continue":
      return { verdict: "answered", waited_ms };
    case "pick":
      return { verdict: "answered", index: question.candidates?.[outcome.position], waited_ms };
    case "value":
      run.said.push(outcome.text);
      if (field) run.cover = draftCover(card.view.site, field, outcome.text);
      return { verdict: "answered", text: outcome.text, waited_ms };
    default:
      await run.halt(new Refusal("stopped", "The question was not answered, which ends the run."));
      return { verdict: outcome.choice === "deny" ? "denied" : "unanswered", waited_ms };
  }
}
