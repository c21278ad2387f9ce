/**
 * One card covers a walk: scrolling its list, and working the pager that the content script found for it.
 * A control that can do more than those the card named gets a new card.
 */

import type { Line } from "../../shared/card";
import type { Look, Move, Offer } from "../../shared/lists";
import type { ActResult } from "../../shared/protocol.gen";
import { ruleFor } from "../../shared/sites";
import { approveList } from "../consent/lists";
import { addressWarns } from "../consent/risk";
import { warns } from "../consent/risk-words";
import type { Spot } from "../consent/surface";
import { plain, sentence } from "../consent/wording";
import type { Run } from "../run/run";
import { currentRules } from "../run/tabs";

const MAX_MOVES = 5000;
const POSTS = "This pager sends a form to the site for each page.";
const UNSURE = "Little on the page shows that this control only turns pages.";

/** On the list's own page, only a field that gives a command counts: a search may be for any word. */
function commandsIn(destination: string): string {
  const fields = [...new URLSearchParams(destination.replace(/^[^?]*/, ""))];
  const giving = fields.filter(([name]) => /^(action|do|cmd|command|op|_method)$/i.test(name));
  return String(new URLSearchParams(giving));
}

/** A name or an address that speaks of another deed is no pager's, however the page lays it out. */
export function withoutSuspects(look: Look): Look {
  const { view } = look;
  const isSuspect = ({ name, destination }: Offer) =>
    warns(name) ||
    addressWarns(
      destination.startsWith(`${look.path}?`) || destination === look.path
        ? commandsIn(destination)
        : destination,
    );
  const suspects = Object.values(look.offers).filter(isSuspect);
  if (!view || !suspects.length) return look;
  const offers = Object.fromEntries(Object.entries(look.offers).filter(([, offer]) => !isSuspect(offer)));
  const isLeft = (move: string) =>
    !/^(next|previous|first|page|size|more)$/.test(move) ||
    Object.keys(offers).some((key) => key.startsWith(move));
  const { moves = [], numbers = [] } = view.pager ?? {};
  const pager = {
    ...view.pager,
    moves: moves.filter(isLeft),
    numbers: numbers.filter((number) => `page ${number}` in offers),
    doubt: suspects[0]?.name || "›",
  };
  return { ...look, offers, view: { ...view, pager } };
}

export function lineFor(move: Move, offer: Offer | undefined): Line {
  const name = offer?.name
    ? { text: plain(offer.name, 60), kind: "name" as const }
    : { text: "the highlighted arrow" };
  if (move === "size" && !offer?.name) return { phrases: sentence`Show more rows to a page`, context: "" };
  if (move === "size") return { phrases: sentence`Show ${name} rows to a page`, context: "" };
  if (move === "page") return { phrases: sentence`Turn the pages by their numbers`, context: "" };
  if (offer) return { phrases: sentence`Click ${name}`, context: "" };
  if (move === "unfold" || move === "fold")
    return { phrases: sentence`Open its closed branches`, context: "" };
  return {
    phrases: move === "address" ? sentence`Open the list again` : sentence`Scroll the list`,
    context: "",
  };
}

/** A link only loads a page, so it is allowed wherever a script is. Forms are told apart by where they post. */
function powerOf(offer: Offer | undefined, move: Move): string {
  if (offer?.wiring === "post") return `post ${offer.destination.replace(/\?.*/, "").replace(/\d+/g, "0")}`;
  return move === "unfold" ? "unfold" : offer?.wiring === "script" ? "script" : "look";
}

export class WalkConsent {
  /** The writes that the user has approved for this list, as `holdingWrites` keeps them. */
  readonly writes = new Set<string>();
  private readonly powers = new Set<string>();
  private left = MAX_MOVES;

  constructor(
    private readonly run: Run,
    private readonly origins: string[],
  ) {}

  async covers(look: Look, move: Move, offer: Offer | undefined): Promise<boolean> {
    const power = powerOf(offer, move);
    if (this.powers.has(power) && this.left-- > 0) return true;
    const rules = await currentRules();
    const isGranted = (origin: string) =>
      ruleFor(rules, origin) !== "ask" &&
      (this.run.granted.has(origin) || ruleFor(rules, origin) === "allow");
    const isHarmless =
      power === "look" || (power === "script" && (!!look.view?.pager?.is_sure || move === "more"));
    return isHarmless && this.origins.every(isGranted);
  }

  /** Null if the user approves. */
  async ask(
    look: Look,
    move: Move,
    offer: Offer | undefined,
    frame: Pick<Spot, "frameId" | "documentId">,
  ): Promise<ActResult | null> {
    const { offers, view } = look;
    const keys = ["next", "previous", "more"].filter((key) => key in offers);
    const numbered = Object.keys(offers).find((key) => key.startsWith("page "));
    const named: [Move, Offer | undefined][] = [
      ...keys.map((key): [Move, Offer | undefined] => [key as Move, offers[key]]),
      ...(numbered ? [["page", offers[numbered]] as [Move, Offer | undefined]] : []),
      [move, offer],
    ];
    const lines = new Map(
      named.map(([each, its]) => lineFor(each, its)).map((line) => [JSON.stringify(line), line]),
    );
    const posts = named.some(([, its]) => its?.wiring === "post");
    const isUnsure = offer?.wiring === "script" && move !== "more" && !view?.pager?.is_sure;
    const title = view?.sheet.title ? `“${plain(view.sheet.title, 60)}”` : "this list";
    const controls = new Set(named.flatMap(([, its]) => its?.node ?? []));
    const refusal = await approveList(this.run, {
      heading: `Go through all of ${title}`,
      lines: [...lines.values()],
      terms: "As often as it takes to reach the end of the list, and to come back.",
      warning: posts ? POSTS : isUnsure ? UNSURE : null,
      frames: this.origins.slice(1),
      spots: [...controls].map((node) => ({ node, ...frame, number: null, box: null })),
    });
    if (refusal) return refusal;
    this.left = MAX_MOVES;
    for (const power of ["look", ...named.map(([each, its]) => powerOf(its, each))]) this.powers.add(power);
    return null;
  }

  /** A control that led away from the list, or failed, was perhaps no pager. It needs a new card. */
  withdraw(move: Move, offer: Offer): void {
    if (offer.wiring !== "link") this.powers.delete(powerOf(offer, move));
    if (offer.wiring !== "link") this.writes.clear();
  }
}
