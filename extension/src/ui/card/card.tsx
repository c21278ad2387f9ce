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

export interface CardProps {
  view: CardView;
  armed: boolean;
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

function Proposal({ lines }: { lines: Line[] }) {
  const [first] = lines;
  if (first && lines.length === 1) {
    return (
      <h1>
        <Sentence line={first} />
      </h1>
    );
  }
  const shared = lines.every(({ context }) => context === first?.context) ? (first?.context ?? "") : "";
  return (
    <>
      <h1>
        <Sentence line={{ phrases: [{ text: `Fill in ${lines.length} fields` }], context: shared }} />
      </h1>
      <ol>
        {lines.map((line, at) => (
          <li key={line}>
            <span class="number">{at + 1}</span> <Sentence line={shared ? { ...line, context: "" } : line} />
          </li>
        ))}
      </ol>
    </>
  );
}

function Candidates({ lines, answer }: { lines: Line[]; answer: CardProps["answer"] }) {
  return (
    <ol>
      {lines.map((line, position) => (
        <li key={line}>
          <button type="button" class="candidate" onClick={() => answer({ choice: "pick", position })}>
            <span class="number">{position + 1}</span> <Sentence line={line} />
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
          <li key={line} style={{ "--depth": line.depth }}>
            <bdi>{line.text}</bdi>
          </li>
        ))}
      </ul>
    </section>
  );
}

function Approvals({ view, armed, approve, draft }: CardProps & { draft: string }) {
  const drafted = view.kind === "draft";
  const answer: CardAnswer = drafted ? { choice: "value", text: draft } : { choice: "approve" };
  return (
    <>
      <button
        type="button"
        class="primary"
        disabled={!armed || (drafted && !draft)}
        onClick={(click) => approve(answer, click)}
      >
        Approve
      </button>
      {view.kind === "approve" && view.offerRun && (
        <button
          type="button"
          disabled={!armed}
          title="Also covers this run's later harmless steps on this site. Anything that sends, pays or deletes still asks."
          onClick={(click) => approve({ choice: "approve_run" }, click)}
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
      <span class="site">on {siteName(view.site)}</span>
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
  const sendValue = () => text.trim() && answer({ choice: "value", text: text.trim() });
  const frames = view.frames.map((origin) => (origin === "null" ? "an unknown site" : siteName(origin)));
  return (
    <main>
      <Site {...props} />
      <div class="scroller">
        <div class="content">
          {view.kind === "approve" ? (
            <Proposal lines={view.lines} />
          ) : (
            <h1 id="question" class="question">
              {view.text}
            </h1>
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
          {view.goal && (
            <p class="goal" title={view.goal}>
              Goal: <bdi>{view.goal}</bdi>
            </p>
          )}
          {!!view.reading?.length && <Reading lines={view.reading} />}
        </div>
      </div>
      <footer>
        {frames.length > 0 && <Note>Inside a frame from {frames.join(", ")}</Note>}
        {view.kind === "approve" && view.lapse && <Note>{view.lapse}</Note>}
        {"warning" in view && view.warning && <Note tone="warn">{view.warning}</Note>}
        <div class="buttons">
          {["approve", "list", "draft"].includes(view.kind) && <Approvals {...props} draft={text.trim()} />}
          {view.kind === "value" && (
            <button type="button" class="primary" disabled={!text.trim()} onClick={sendValue}>
              Answer
            </button>
          )}
          {view.kind === "hand_over" && (
            <button type="button" class="primary" onClick={() => answer({ choice: "continue" })}>
              Continue
            </button>
          )}
          <button type="button" class="deny" onClick={() => answer({ choice: "deny" })}>
            Deny
          </button>
        </div>
        {view.kind === "approve" && view.offerCorrection && (
          <button
            type="button"
            class="correct"
            title="Point at the right element instead"
            onClick={() => answer({ choice: "correct" })}
          >
            Not this one
          </button>
        )}
      </footer>
    </main>
  );
}
