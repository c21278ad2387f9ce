import { useState } from "preact/hooks";
import {
  type CardAnswer,
  type CardView,
  type Fact,
  type Line,
  MAX_DRAFT_LENGTH,
  type ReadingLine,
} from "../../shared/card";
import { siteName } from "../../shared/sites";
import { Logo, Note } from "../parts";
import type { Readiness } from "./arming";
import { Changes, Strike } from "./changes";

export interface CardProps {
  view: CardView;
  readiness: Readiness;
  answer(answer: CardAnswer): void;
  /** Like `answer`, for a button that counts only while the card is armed. */
  approve(answer: CardAnswer, click: MouseEvent): void;
  /** Given when the card is in a window of its own. */
  showTab?: () => void;
}

function Sentence({ line }: { line: Line }) {
  return (
    <span class="line">
      <span class="sentence">
        {line.phrases.map(({ text, kind }) =>
          kind ? (
            <bdi key={text} class={kind}>
              {text}
            </bdi>
          ) : (
            text
          ),
        )}
      </span>{" "}
      {line.context && <bdi class="context">{line.context}</bdi>}
      {line.replaces && (
        <span class="context">
          Replaces <bdi class="old">{line.replaces}</bdi>
        </span>
      )}
    </span>
  );
}

const sharedContext = (lines: Line[]): string =>
  lines.every(({ context }) => context === lines[0]?.context) ? (lines[0]?.context ?? "") : "";

function Heading({ view, struck }: { view: CardView; struck: number[] }) {
  if (view.kind !== "approve") {
    return (
      <h1 id="question" class="question">
        {view.text}
      </h1>
    );
  }
  const { lines } = view;
  const count = struck.length ? `${lines.length - struck.length} of ${lines.length}` : lines.length;
  const whole = { phrases: [{ text: `Fill in ${count} fields` }], context: sharedContext(lines) };
  return (
    <h1 id="question">
      <Sentence line={(lines.length === 1 && lines[0]) || whole} />
    </h1>
  );
}

function Fills({ lines, struck, strike }: { lines: Line[]; struck: number[]; strike(at: number): void }) {
  const isShared = sharedContext(lines) !== "";
  return (
    <ol>
      {lines.map((line, at) => (
        <li key={line} class={struck.includes(at) ? "fill struck" : "fill"}>
          <span class="number">{at + 1}</span> <Sentence line={isShared ? { ...line, context: "" } : line} />
          <Strike
            at={at}
            text={line.phrases.map(({ text }) => text).join("")}
            struck={struck}
            strike={strike}
          />
        </li>
      ))}
    </ol>
  );
}

/** Readings of a goal often differ only in which step stands under which. */
function Outline({ lines }: { lines: ReadingLine[] }) {
  return (
    <span class="line">
      {lines.map((line) => (
        <span key={line} class="step" style={{ "--depth": line.depth }}>
          <bdi>{line.text}</bdi>
        </span>
      ))}
    </span>
  );
}

function Candidates({ lines, answer }: { lines: Line[]; answer: CardProps["answer"] }) {
  return (
    <ol>
      {lines.map((line, position) => (
        <li key={line}>
          <button type="button" class="candidate" onClick={() => answer({ choice: "pick", position })}>
            <span class="number">{position + 1}</span>{" "}
            {line.outline ? <Outline lines={line.outline} /> : <Sentence line={line} />}
          </button>
        </li>
      ))}
    </ol>
  );
}

function Items({ lines }: { lines: Line[] }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a pane that scrolls must be reachable by keyboard
    <ol class="items" tabIndex={0} aria-labelledby="question">
      {lines.map((line, at) => (
        <li key={line}>
          <span class="count">{at + 1}</span> <Sentence line={line} />
        </li>
      ))}
    </ol>
  );
}

function Facts({ facts }: { facts: Fact[] }) {
  return facts.map(({ label, lines }) => (
    <section key={label} class="fact" aria-label={label}>
      <h2>{label}</h2>
      <ul tabIndex={lines.length > 4 ? 0 : undefined}>
        {lines.map((line) => (
          <li key={line}>
            <Sentence line={line} />
          </li>
        ))}
      </ul>
    </section>
  ));
}

/** The host wrote this, so it stands apart from the step, below it and in smaller type. */
function Reading({ lines }: { lines: ReadingLine[] }) {
  return (
    <section class="reading" aria-labelledby="reading">
      <h2 id="reading">Your goal was read as</h2>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a pane that scrolls must be reachable by keyboard */}
      <ul tabIndex={0} aria-labelledby="reading">
        {lines.map((line) => (
          <li key={line} class="step" style={{ "--depth": line.depth }}>
            <bdi>{line.text}</bdi>
          </li>
        ))}
      </ul>
    </section>
  );
}

function Approvals({
  view,
  readiness,
  approve,
  draft,
  struck,
  edits,
}: CardProps & { draft: string; struck: number[]; edits: Record<number, string> }) {
  const drafted = view.kind === "draft";
  const answer: CardAnswer = drafted
    ? { choice: "value", text: draft }
    : { choice: "approve", struck, edits };
  const isEmpty = drafted
    ? !draft
    : view.kind === "approve" && struck.length === (view.changes?.length || view.lines.length);
  const state = {
    disabled: readiness === "disarmed" || isEmpty,
    "aria-disabled": readiness === "hasty" || undefined,
  };
  return (
    <>
      <button type="button" class="approves primary" {...state} onClick={(click) => approve(answer, click)}>
        Approve
      </button>
      {view.kind === "approve" && view.offerRun && (
        <button
          type="button"
          class="approves"
          {...state}
          aria-describedby="run-terms"
          onClick={(click) => approve({ choice: "approve_run", struck, edits }, click)}
        >
          Approve run
        </button>
      )}
    </>
  );
}

function Site({ view, showTab }: CardProps) {
  return (
    <header>
      <Logo size={18} />
      <b>Tabhand</b>
      <span id="site" class="site">
        on {siteName(view.site)}
      </span>
      {showTab && (
        <button type="button" onClick={showTab}>
          Show tab
        </button>
      )}
    </header>
  );
}

export function Card(props: CardProps) {
  const { view, answer } = props;
  const [text, setText] = useState(view.kind === "draft" ? view.draft : "");
  const [struck, setStruck] = useState<number[]>([]);
  const [edits, setEdits] = useState<Record<number, string>>({});
  const edit = (at: number, value: string) => setEdits((now) => ({ ...now, [at]: value }));
  const strike = (at: number) =>
    setStruck((now) => (now.includes(at) ? now.filter((other) => other !== at) : [...now, at]));
  const sendValue = () => text.trim() && answer({ choice: "value", text: text.trim() });
  const frames = view.frames.map((origin) => (origin === "null" ? "an unknown site" : siteName(origin)));
  return (
    <main tabIndex={-1} aria-label="Tabhand" aria-describedby="site question details notes">
      <Site {...props} />
      <div class="scroller">
        <div class="content">
          <div role="alert">
            <Heading view={view} struck={view.kind === "approve" && view.changes?.length ? [] : struck} />
          </div>
          <div id="details">
            {view.kind === "approve" && view.lines.length > 1 && (
              <Fills lines={view.lines} struck={struck} strike={strike} />
            )}
            {view.kind === "approve" && !!view.changes?.length && (
              <Changes changes={view.changes} struck={struck} strike={strike} edits={edits} edit={edit} />
            )}
            {view.kind === "approve" && <Facts facts={view.facts ?? []} />}
            {view.kind === "choose" && <Candidates lines={view.lines} answer={answer} />}
            {view.kind === "list" && view.lines.length > 0 && <Items lines={view.lines} />}
            {view.kind === "draft" && (
              <textarea
                aria-labelledby="question"
                rows={8}
                maxLength={MAX_DRAFT_LENGTH}
                value={text}
                onInput={(event) => setText(event.currentTarget.value)}
              />
            )}
            {"terms" in view && view.terms && <p class="context">{view.terms}</p>}
            {view.kind === "value" && (
              <input
                type="text"
                aria-labelledby="question"
                autocomplete="off"
                maxLength={4000}
                onInput={(event) => setText(event.currentTarget.value)}
                onKeyDown={(event) => event.key === "Enter" && !event.isComposing && sendValue()}
              />
            )}
            {view.kind === "point" && (
              <p class="context">That click only points: the page will not act on it.</p>
            )}
            {view.kind === "show" && (
              <p class="context">
                Go by hand to where it is, then press Continue. Tabhand watches what you click, and keeps the
                way for next time.
              </p>
            )}
            {view.goal && (
              <p class="goal" title={view.goal}>
                Goal: <bdi>{view.goal}</bdi>
              </p>
            )}
            {!!view.reading?.length && <Reading lines={view.reading} />}
          </div>
        </div>
      </div>
      <footer>
        <div id="notes" role="alert">
          {frames.length > 0 && <Note>Inside a frame from {frames.join(", ")}</Note>}
          {view.kind === "approve" && view.lapse && <Note>{view.lapse}</Note>}
          {"warning" in view && view.warning && (
            <Note tone="warn">
              {view.warning}
              {view.kind === "approve" && view.lasting && " Tabhand can't undo it."}
            </Note>
          )}
        </div>
        <div class="buttons">
          {["approve", "list", "draft"].includes(view.kind) && (
            <Approvals {...props} draft={text.trim()} struck={struck} edits={edits} />
          )}
          {view.kind === "value" && (
            <button type="button" class="primary" disabled={!text.trim()} onClick={sendValue}>
              Answer
            </button>
          )}
          {(view.kind === "hand_over" || view.kind === "show") && (
            <button type="button" class="primary" onClick={() => answer({ choice: "continue" })}>
              Continue
            </button>
          )}
          {view.kind === "choose" && <span class="keys" aria-hidden="true" />}
          <button type="button" class="deny" onClick={() => answer({ choice: "deny" })}>
            Deny
          </button>
        </div>
        {view.kind === "approve" && view.offerRun && (
          <small id="run-terms" class="run-terms">
            Approve run also lets it fill in fields and look through this site's pages and menus. Sending,
            paying and deleting still ask.
          </small>
        )}
        {view.kind === "approve" && view.offerCorrection && (
          <div class="corrections">
            <button
              type="button"
              class="correct"
              title="Point at the right element instead"
              onClick={() => answer({ choice: "correct" })}
            >
              Not this one
            </button>
            <button
              type="button"
              class="correct"
              title="Do this part by hand while Tabhand watches"
              onClick={() => answer({ choice: "show" })}
            >
              Show the way
            </button>
          </div>
        )}
      </footer>
    </main>
  );
}
