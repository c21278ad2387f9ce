import { useState } from "preact/hooks";
import type { ForgetLessons, Lessons, Likeness, ListLessons } from "../../shared/protocol.gen";
import { siteName } from "../../shared/sites";
import { Note } from "../parts";
import { askHost } from "../worker-link";
import { useRefresh } from "./refresh";

const CONTEXT_LENGTH = 60;

function Described({ element: { name, hint, role, row, place } }: { element: Likeness }) {
  const context = [...(row || place || "")];
  const short = context.slice(0, CONTEXT_LENGTH).join("") + (context.length > CONTEXT_LENGTH ? "…" : "");
  return (
    <bdi>
      {name || hint ? `“${name || hint}”` : `an unnamed ${role}`}
      {short && ` (${short})`}
    </bdi>
  );
}

export function Learned() {
  const [{ lessons = [], problem = "" }, setLearned] = useState<Lessons>({});
  const ask = (call: ListLessons | ForgetLessons) =>
    askHost<Lessons, typeof call>(call).then(
      (learned) => setLearned(learned ?? {}),
      (failure: Error) => setLearned((known) => ({ ...known, problem: failure.message })),
    );
  const forget = (ids: string[]) => ask({ method: "forget_lessons", ids });
  useRefresh(() => void ask({ method: "list_lessons" }));

  return (
    <section aria-labelledby="learned">
      <h2 id="learned">Learned from your corrections</h2>
      <small>
        Press Not this one on a card and point at the right element, and the same or a similar goal on that
        site takes it from then on. {!lessons.length && "Nothing has been learned yet."}
      </small>
      {lessons.length > 0 && (
        <ul class="list">
          {lessons.map(({ id, site, goal, right, wrong }) => (
            <li class="row" key={id}>
              <span class="grow">
                <bdi>{goal}</bdi>
                <small>
                  On {siteName(site)}: <Described element={right} />, not <Described element={wrong} />
                </small>
              </span>
              <button type="button" aria-label={`Forget “${goal}”`} onClick={() => forget([id])}>
                Forget
              </button>
            </li>
          ))}
        </ul>
      )}
      {lessons.length > 1 && (
        <div>
          <button type="button" onClick={() => forget(lessons.map(({ id }) => id))}>
            Forget all
          </button>
        </div>
      )}
      {problem && <Note tone="warn">{problem}</Note>}
    </section>
  );
}
