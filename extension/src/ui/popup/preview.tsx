/** Under the goal's box: how the goal is read, what it would touch first, and what else could be meant. */

import { useEffect, useRef, useState } from "preact/hooks";
import type { Preference, PreviewView } from "../../shared/panel";
import { askWorker, queryWorker, useWorkerState } from "../worker-link";
import "./preview.css";

/** Shorter than the gap between two keys of all but the quickest typists. */
const PAUSE_MS = 40;
const OWN_MATCHES = 2;

export interface Offer {
  kind: "Instead" | "Or" | "Complete" | "Recent" | "Routine" | "Try";
  text: string;
  context?: string;
  /** An offer with this starts the run. Any other fills the box, or opens its routine. */
  preference?: Preference;
}

type Seen = PreviewView & { goal: string };

/** One request at a time, and then only for the latest text. */
export function usePreview(tab: { id: number; url: string }, goal: string, isWanted: boolean): Seen | null {
  const [seen, setSeen] = useState<Seen | null>(null);
  const queue = useRef<Promise<unknown>>(Promise.resolve());
  const isReady = useWorkerState().host.state === "ready" && isWanted;
  useEffect(() => {
    if (!isReady) return setSeen(null);
    let isLatest = true;
    const ask = async () => {
      if (!isLatest) return;
      const view = await queryWorker<PreviewView>({ method: "preview", tabId: tab.id, goal }).catch(
        () => null,
      );
      if (isLatest) setSeen(view && { ...view, goal });
    };
    const timer = setTimeout(() => {
      queue.current = queue.current.then(ask);
    }, PAUSE_MS);
    return () => {
      isLatest = false;
      clearTimeout(timer);
    };
  }, [tab.id, tab.url, goal, isReady]);
  return seen && !seen.goal.trim() === !goal.trim() ? seen : null;
}

export function offersFor(goal: string, seen: Seen | null, recent: string[], routines: string[]): Offer[] {
  const typed = goal.trim().toLowerCase();
  const matching = (texts: string[]) =>
    texts.filter((text) => typed.length > 1 && text.toLowerCase().includes(typed)).slice(0, OWN_MATCHES);
  const { others = [], rivals = [], completions = [], nodes = [] } = seen ?? {};
  const offers: Offer[] = [
    ...completions.map((text): Offer => ({ kind: typed ? "Complete" : "Try", text })),
    ...rivals.map(
      (reading): Offer => ({ kind: "Or", text: reading.replace(/\n\s*/g, " · "), preference: { reading } }),
    ),
    ...others.map(
      ({ node, text, context }): Offer => ({
        kind: "Instead",
        text,
        context,
        preference: { of: nodes[0], instead: node },
      }),
    ),
    ...matching(routines).map((text): Offer => ({ kind: "Routine", text })),
    ...matching(recent.filter((text) => text !== goal.trim())).map(
      (text): Offer => ({ kind: "Recent", text }),
    ),
  ];
  // What was offered for an earlier text must not start this one.
  return seen?.goal === goal
    ? offers
    : offers.map(({ preference, ...offer }) => (preference ? { ...offer, preference: {} } : offer));
}

export const offerId = (at: number): string => `offer-${at}`;

interface Props {
  seen: Seen | null;
  offers: Offer[];
  active: number;
  take(offer: Offer): void;
}

export function Preview({ seen, offers, active, take }: Props) {
  const instead = offers[active]?.preference?.instead;
  useEffect(() => {
    if (seen?.others.length)
      void askWorker({ method: "outline", nodes: instead ? [instead] : (seen.nodes ?? []) });
  }, [instead]);
  return (
    <div class="preview" data-for={seen?.goal}>
      <div aria-live="polite" class="foresight">
        {seen?.reading.map((line, at) => (
          <p key={at} class="read" style={{ "--depth": line.search(/\S/) / 2 }}>
            <bdi>{line.trim()}</bdi>
          </p>
        ))}
        {!!seen?.loose.length && (
          <p class="loose">
            Not understood:{" "}
            {seen.loose.map((word) => (
              <mark key={word}>{word}</mark>
            ))}
          </p>
        )}
        {seen?.step && (
          <p class="aim">
            First: <bdi>{seen.step}</bdi>
          </p>
        )}
        {seen?.rows && <p class="aim">Matches {seen.rows}</p>}
      </div>
      {offers.length > 0 && (
        <div role="listbox" id="offers" aria-label="Suggestions" class="offers">
          {offers.map((offer, at) => (
            // biome-ignore lint/a11y/useKeyWithClickEvents: the text box keeps the focus and takes the keys
            <div
              key={at}
              id={offerId(at)}
              role="option"
              tabIndex={-1}
              aria-selected={at === active}
              onClick={() => take(offer)}
            >
              <small>{offer.kind}</small>
              <bdi>
                {offer.text}
                {offer.kind === "Try" && offer.text.endsWith(" ") && "…"}
                {offer.context && <span class="muted"> · {offer.context}</span>}
              </bdi>
            </div>
          ))}
        </div>
      )}
    </div>
  );
}
