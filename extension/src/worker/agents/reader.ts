/** Holds a run that another program started to the sites that the user lets programs read. */

import type { CardView, Phrase } from "../../shared/card";
import type { Admission } from "../../shared/protocol.gen";
import { grantFrames, grantSite, readGrants } from "../../shared/readers";
import { originOf, ruleFor, type SiteRules, siteName } from "../../shared/sites";
import { prompt } from "../consent/prompt";
import { asText } from "../consent/wording";
import { callAllFrames } from "../frames";
import { Refusal } from "../refusal";
import type { Run } from "../run/run";
import { admit, currentRules } from "../run/tabs";
import { within } from "../waiting";

const ANSWER_MS = 120_000;
const LAYOUT_MS = 2000;
const MAX_CARDS = 8;
const WARNING =
  "The program may send what it reads to a cloud model. Secrets are left out, and steps are confirmed as usual. " +
  "This holds for any connected program until you revoke it in the options.";

/** What is still to be granted: a site, or some of the frames in it. */
interface Need {
  site: string;
  frames: string[];
}

export class Reader {
  verdict: Admission["verdict"] = "granted";
  /** The sites that the run's tab has shown, whose grants cover their frames. */
  private readonly visited = new Set<string>();

  constructor(
    private readonly run: Run,
    private readonly agent: string,
  ) {}

  /** Resolves once all that the run has read, and all that its tab shows, is granted. */
  async clear(): Promise<void> {
    for (let cards = 0; cards < MAX_CARDS; cards++) {
      const need = await this.need();
      if (!need) return;
      await this.ask(need);
    }
    throw new Refusal("restricted_page", "The page keeps moving to other sites, so it was not read.");
  }

  private async need(): Promise<Need | null> {
    const [frames, rules, grants] = await Promise.all([
      chrome.webNavigation.getAllFrames({ tabId: this.run.tabId }),
      currentRules(),
      readGrants(),
    ]);
    // A tab between pages has nothing to read, and the check after the reading sees where it arrived.
    const url = frames?.find(({ frameId }) => frameId === 0)?.url ?? "";
    const site = originOf(url) && admit(url, rules);
    if (site && !grants[site]) return { site, frames: [] };
    if (site) this.visited.add(site);

    const framed = [...this.visited].flatMap((each) => grants[each]?.frames ?? []);
    const lacks = (origin: string) => !grants[origin] && !framed.includes(origin);
    const inner = (frames ?? []).filter(({ url }) => lacks(originOf(url) ?? site ?? ""));
    const shown = site && inner.length ? await this.shown(inner, rules) : [];
    if (site && shown.length) return { site, frames: shown };
    const left = [...this.run.originsRead].flatMap((origin) => originOf(origin) ?? []).find(lacks);
    return left ? { site: admit(left, rules), frames: [] } : null;
  }

  /** The origins of those frames that could be read. Hidden ones, such as trackers, never are. */
  private async shown(frames: { frameId: number; url: string }[], rules: SiteRules): Promise<string[]> {
    if (this.run.driver.dialog !== null) return [];
    const layouts = await within(LAYOUT_MS, callAllFrames(this.run.tabId, "frameLayout")).catch(() => null);
    const isHidden = (id: number) =>
      layouts?.some(({ frameId, result: { place } }) => frameId === id && place.width * place.height <= 1);
    const origins = frames.flatMap(({ frameId, url }) => (!isHidden(frameId) && originOf(url)) || []);
    return [...new Set(origins)].filter((origin) => ruleFor(rules, origin) !== "block");
  }

  private async ask({ site, frames }: Need): Promise<void> {
    const { run, agent } = this;
    const { tabId } = run;
    const what: Phrase[] = frames.length
      ? [{ text: " also read this site's frames from " }, { text: frames.map(siteName).join(", ") }]
      : [{ text: ` read your pages on ${siteName(site)}` }];
    const lines = [
      { phrases: [{ text: "Let " }, { text: agent, kind: "name" } as const, ...what], context: "" },
    ];
    const common = { goal: run.goal, site, frames: [] };
    const view: CardView = { kind: "approve", lines, warning: WARNING, offerRun: false, ...common };
    const top = await chrome.webNavigation.getFrame({ tabId, frameId: 0 });
    const documentId = run.driver.dialog === null ? (top?.documentId ?? null) : null;
    run.show("waiting", asText(lines));
    const { choice } = await prompt({ tabId, documentId, view, spots: [] }, ANSWER_MS, run.signal);
    run.signal.throwIfAborted();
    if (choice === "navigated") return;
    if (choice === "approve") return frames.length ? grantFrames(site, frames) : grantSite(site, agent);
    this.verdict = choice === "deny" ? "denied" : "unanswered";
    await run.halt(new Refusal("stopped", "Reading was not granted, which ends the run."));
    run.signal.throwIfAborted();
  }
}
