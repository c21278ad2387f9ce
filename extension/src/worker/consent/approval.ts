/** The only way from a host's request to input in a page: check it, weigh it, get consent, then act. */

import { OPERATIONS } from "../../shared/operations.gen";
import type { Act, Action, ActResult, Effect, Element, Page } from "../../shared/protocol.gen";
import { originOf, ruleFor, type SiteRules, siteName } from "../../shared/sites";
import { FrameGone } from "../frames";
import type { Reading, Run } from "../run/run";
import { currentRules, siteBlocked } from "../run/tabs";
import { abortable } from "../waiting";
import { Binding, lapseBefore } from "./binding";
import { amendedCover, amendmentsOf, changeLine } from "./commit";
import { CONFIRMS, confirmationCover, mayAskAgain } from "./confirmation";
import { askToPoint } from "./correction";
import { planDates } from "./dates";
import { CHANGED, withheld } from "./endings";
import { WriteWatch } from "./held-writes";
import { onlyPrepares } from "./preparing";
import { ANSWER_MS, clearOfCards, prompt, spotOf } from "./prompt";
import { changesField, onlyReads } from "./read-only";
import { elementAt, flawIn, openersOf } from "./requests";
import { CARRIES_TEXT, needsHolding, riskOf } from "./risk";
import { KNOWN_LANGUAGES } from "./risk-words";
import { SHOW_THIS_STEP, watchUser } from "./showing";
import { readWiring } from "./verdicts";
import { asText, describe, factsOf } from "./wording";

/** What a card, or a standing grant, is asked to cover. */
interface Proposal {
  reading: Reading;
  actions: Action[];
  /** The elements that it names, and those that must be opened to reach them. */
  elements: Element[];
  /** The tab's origin first, then those of the elements' frames. */
  origins: string[];
  /** The actions that the user struck out of its card. */
  struck?: Action[];
}

function propose(reading: Reading, actions: Action[]): Proposal {
  const { page, targets } = reading.snapshot;
  const named = actions
    .flatMap(({ index, to_index }) => [index, to_index])
    .flatMap((index) => elementAt(page, index) ?? []);
  const elements = named.flatMap((element) => [...openersOf(page, element), element]);
  const frames = elements.map(({ index }) => targets.get(index)?.origin ?? "null");
  const origins = [...new Set([reading.origin, ...frames.map((origin) => originOf(origin) ?? "null")])];
  return { reading, actions, elements, origins };
}

/** Text that the user did not write may have been read on another site. */
function carriesText(run: Run, page: Page, { operation, index, value, value_kind }: Action): boolean {
  if (OPERATIONS[operation].risk !== "fills" || run.originsRead.size < 2) return false;
  const text = (value ?? "").toLowerCase();
  // The host writes dates and times afresh, so they never stand in the goal as typed.
  if (value_kind && value_kind !== "text" && /^[\d:T -]{4,19}$/.test(value ?? "")) return false;
  const options = elementAt(page, index)?.options?.map(({ label }) => label) ?? [];
  return ![...run.said, ...options].some((own) => own.toLowerCase().includes(text));
}

function copyWarning(run: Run, { origins }: Proposal, { value }: Action): string | null {
  const source = value ? run.copied.get(value) : undefined;
  return source ? `This text is copied from ${siteName(source)} to ${siteName(origins.at(-1) ?? "")}.` : null;
}

/** Many pages declare no language, or their template's. The rule must know when it can't read one. */
async function withLanguage(page: Page): Promise<Page> {
  const { isReliable, languages } = await chrome.i18n.detectLanguage(page.text?.slice(0, 2000) ?? "");
  const language = languages[0]?.language;
  return isReliable && language && !KNOWN_LANGUAGES.includes(language.slice(0, 2))
    ? { ...page, language }
    : page;
}

/** Why the steps are consequential, if they are, and whether Approve run covers them all the same. */
async function weigh(run: Run, proposal: Proposal): Promise<{ warning: string | null; prepares: boolean }> {
  const [wiring, page] = await Promise.all([
    readWiring(proposal.reading.tabId, proposal.reading.snapshot, proposal.elements, true),
    withLanguage(proposal.reading.snapshot.page),
  ]);
  const { actions } = proposal;
  const carried = actions.map(
    (action) => copyWarning(run, proposal, action) ?? (carriesText(run, page, action) ? CARRIES_TEXT : null),
  );
  const risks = actions.map((action) => riskOf(page, action, wiring));
  const prepares =
    !!run.driver.cdp &&
    actions.every((action, at) => !carried[at] && (!risks[at] || onlyPrepares(run, page, action, wiring)));
  return { warning: [...carried, ...risks].find((warning) => warning !== null) ?? null, prepares };
}

/** A blocked site is neither worked in nor opened. */
function blockedOrigin(
  { reading, actions, elements, origins }: Proposal,
  rules: SiteRules,
): string | undefined {
  const addresses = [
    ...actions.map(({ operation, value }) => (operation === "open_url" ? value : null)),
    ...elements.map(({ href }) => href),
  ];
  const base = reading.origin;
  const destinations = addresses.flatMap(
    (to) => (to && URL.canParse(to, base) && originOf(new URL(to, base).href)) || [],
  );
  return [...origins, ...destinations].find((origin) => ruleFor(rules, origin) === "block");
}

/** The actions that the user struck out of an approved card, or else what to tell the host. */
async function seekApproval(
  run: Run,
  { reading, actions, origins }: Proposal,
  warning: string | null,
  offerRun: boolean,
  { stakes }: Binding,
  dates: Map<Action, string>,
  lasting: boolean,
): Promise<Action[] | ActResult> {
  const { page } = reading.snapshot;
  // A plain link or a search touches no record.
  const onlyLooks =
    !warning &&
    actions.every(({ operation, enter, checked }) => enter || (operation === "click" && checked == null));
  const touched = onlyLooks
    ? stakes.map((each) => each && { ...each, record: "", selection: [], unseen: 0, values: [] })
    : stakes;
  const lines = actions.map((action, at) => describe(page, action, touched[at], dates.get(action)));
  const changes = warning ? run.entered.sentBy(page, actions) : [];
  const bound = {
    facts: factsOf(
      touched,
      changes.map(({ name }) => name),
    ),
    changes: changes.map(changeLine),
    lapse: lapseBefore(run, actions),
    terms: warning && mayAskAgain(page, actions) ? CONFIRMS : "",
    lasting: lasting && warning !== null,
  };
  const spots = actions.flatMap(({ index, to_index }, at) =>
    [index, to_index]
      .flatMap((each) => elementAt(page, each) ?? [])
      .flatMap((element) => spotOf(reading, element, actions.length > 1 ? at + 1 : null)),
  );
  const where = { goal: run.goal, site: reading.origin, frames: origins.slice(1) };
  const offerCorrection = actions.length === 1 && actions[0]?.index != null && actions[0].to_index == null;
  const view = { kind: "approve", lines, warning, offerRun, offerCorrection, ...bound, ...where } as const;
  run.show("waiting", asText(lines));
  const { tabId, documentId } = reading;
  const outcome = await prompt({ tabId, documentId, view, spots }, ANSWER_MS, run.signal);
  const { choice } = outcome;
  run.signal.throwIfAborted();
  if (choice === "correct") return askToPoint(run, reading);
  if (choice === "approve_run") for (const origin of origins) run.granted.add(origin);
  if (choice === "show") return watchUser(run, SHOW_THIS_STEP);
  const amendments = "struck" in outcome ? amendmentsOf(changes, outcome) : [];
  if (amendments.length) {
    run.said.push(...amendments.flatMap(({ value }) => value ?? []));
    run.sequel = amendedCover(origins, page, amendments, actions[0] as Action);
    return { verdict: "amended", amendments };
  }
  if (bound.terms && choice.startsWith("approve"))
    run.sequel = confirmationCover(run, origins, reading, actions[0] as Action, stakes[0]);
  const struck = actions.filter(
    (_, at) => !changes.length && "struck" in outcome && outcome.struck?.includes(at),
  );
  for (const { index } of struck) run.struck.add(elementAt(page, index)?.node ?? "");
  return (await withheld(run, choice)) ?? struck;
}

async function perform(run: Run, proposal: Proposal, consequential: boolean): Promise<ActResult> {
  const watch = new WriteWatch(run, proposal.reading, !consequential);
  return watch.report(await takeSteps(run, proposal, watch));
}

async function takeSteps(
  run: Run,
  { reading, actions, struck }: Proposal,
  watch: WriteWatch,
): Promise<ActResult> {
  const { snapshot } = reading;
  const effects: Effect[] = [];
  if (!(await run.isCurrent(reading))) return CHANGED;
  for (const action of actions) {
    if (effects.length && run.signal.aborted) break;
    run.signal.throwIfAborted();
    if (struck?.includes(action)) {
      effects.push({ outcome: "struck", detail: "It was struck out of its card." });
      continue;
    }
    run.show("acting", asText([describe(snapshot.page, action)]));
    const result = await watch
      .during(action, () => clearOfCards(run.tabId, () => run.driver.perform(snapshot, action)))
      .catch((error): Effect => {
        if (!run.signal.aborted) console.error(error);
        return { outcome: "unknown", detail: "The step was cut off." };
      });
    if ("stale" in result) {
      const acted = effects.some(({ outcome }) => outcome !== "struck");
      return { verdict: acted ? "acted" : "stale", detail: result.stale, effects: acted ? effects : [] };
    }
    effects.push(result);
    run.entered.note(snapshot.page, action, result);
    if (result.outcome !== "done" || result.navigated || run.driver.dialog !== null) break;
  }
  const waited_ms = effects.reduce((sum, effect) => sum + (effect.waited_ms ?? 0), 0);
  return { verdict: "acted", effects, waited_ms };
}

export async function actWithConsent(run: Run, { table, actions, lasting = false }: Act): Promise<ActResult> {
  const { reading } = run;
  if (!reading || reading.snapshot.page.table !== table || run.driver.dialog !== null) {
    return {
      verdict: "stale",
      detail: "The step cites a table that is not the latest, or was already used.",
    };
  }
  const flaw = flawIn(reading.snapshot.page, actions, [...run.said, ...run.addresses].join("\n"));
  if (flaw) return { verdict: "refused", detail: `The extension refused the step: ${flaw}.` };
  // A table serves one request, so no approval can be used twice.
  run.reading = null;

  const proposal = propose(reading, actions);
  const refusedBy = (rules: SiteRules): ActResult | null => {
    const blocked = blockedOrigin(proposal, rules);
    return blocked ? { verdict: "refused", detail: siteBlocked(blocked).message } : null;
  };
  const rules = await currentRules();
  const refusal = refusedBy(rules);
  if (refusal) return refusal;
  let weighed: Awaited<ReturnType<typeof weigh>>;
  try {
    weighed = await abortable(weigh(run, proposal), run.signal);
  } catch (error) {
    if (error instanceof FrameGone) return CHANGED;
    throw error;
  }
  const { warning, prepares } = weighed;
  const consequential = warning !== null;
  // It follows one approved step, and lapses with whatever comes next.
  const { sequel } = run;
  if (actions.some(({ operation }) => operation !== "wait")) run.sequel = null;
  const unheld = !run.driver.cdp && actions.some((action) => needsHolding(reading.snapshot.page, action));
  if (run.readOnly) {
    const { page } = reading.snapshot;
    const step = asText(actions.map((action) => describe(page, action)));
    if (actions.some((action) => changesField(page, action))) return onlyReads(`to change a field (${step})`);
    // Without the debugger, a write that the step sets off could not be stopped.
    if (consequential || unheld) return onlyReads(`a step that may change something (${step})`);
  }
  const alwaysAsk = proposal.origins.some((origin) => origin === "null" || ruleFor(rules, origin) === "ask");
  const granted = proposal.origins.every(
    (origin) => run.granted.has(origin) || ruleFor(rules, origin) === "allow",
  );
  const dates = await planDates(run, reading, actions);
  if ("verdict" in dates) return dates;
  const afterDates = (result: ActResult) => ({
    ...result,
    waited_ms: dates.waited_ms + (result.waited_ms ?? 0),
  });
  const pointed = run.takePreferred(proposal.elements.at(-1)?.node, actions);
  if (pointed) return { verdict: "corrected", pointed, consequential };
  const wasStruck = proposal.elements.some(({ node }) => node && run.struck.has(node));
  const cover = wasStruck ? null : run.cover;
  const isPlanned = prepares && !cover && proposal.origins.every((origin) => run.granted.has(origin));
  const needsNoCard =
    granted &&
    !alwaysAsk &&
    (!consequential || isPlanned) &&
    !unheld &&
    !wasStruck &&
    !lapseBefore(run, actions);
  // Its writes are held, whatever its shape.
  if (needsNoCard && !cover && !sequel) return afterDates(await perform(run, proposal, false));
  const binding = await Binding.of(run, reading, actions, !consequential);
  if (!binding) return CHANGED;
  const isSequel =
    sequel && !alwaysAsk && proposal.origins.every((origin) => sequel.origins.includes(origin));
  if (isSequel && sequel.spend(reading, actions, binding.stakes[0] ?? null)) {
    if (sequel.goesOn) run.sequel = sequel;
    return afterDates({
      consequential,
      ...((await binding.check(false)) ?? (await perform(run, proposal, consequential))),
    });
  }
  if (cover && proposal.origins.every((origin) => cover.origins.includes(origin))) {
    const { page } = reading.snapshot;
    const leadsOn =
      !consequential && !unheld && !alwaysAsk && actions.every((action) => cover.leadsOn(page, action));
    const covered = binding.fits(cover) && (cover.spend(page, actions) || leadsOn);
    if (covered) {
      const result = (await binding.check(false)) ?? (await perform(run, proposal, consequential));
      if (result.verdict === "stale") cover.refund?.();
      return afterDates({ consequential, ...result });
    }
  }
  if (needsNoCard) return afterDates(await perform(run, proposal, false));

  const asked = performance.now();
  const answer = await seekApproval(
    run,
    proposal,
    warning,
    !granted && !alwaysAsk,
    binding,
    dates.typed,
    lasting === true,
  );
  const [struck, unapproved] = Array.isArray(answer) ? [answer, null] : [[], answer];
  const waited = Math.round(performance.now() - asked);
  if (unapproved && unapproved.verdict !== "amended") run.sequel = null;
  if (!unapproved) cover?.approved?.(reading.snapshot.page, actions);
  // The user may have blocked the site while the card waited.
  const result =
    unapproved ??
    refusedBy(await currentRules()) ??
    (await binding.check(true)) ??
    (await perform(run, { ...proposal, struck }, consequential));
  if (result.verdict === "stale") run.sequel = null;
  return afterDates({ consequential, ...result, waited_ms: waited + (result.waited_ms ?? 0) });
}
