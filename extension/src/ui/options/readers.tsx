import { useEffect, useState } from "preact/hooks";
import { type ReaderGrants, revoke, watchGrants } from "../../shared/readers";
import { siteName } from "../../shared/sites";
import { Note } from "../parts";

export function Readers() {
  const [grants, setGrants] = useState<ReaderGrants>({});
  const [error, setError] = useState("");
  useEffect(() => watchGrants(setGrants), []);
  const withdraw = (origins: string[]) =>
    revoke(origins).then(
      () => setError(""),
      (failure: Error) => setError(`The grant could not be revoked: ${failure.message}`),
    );
  const entries = Object.entries(grants).sort(([a], [b]) => a.localeCompare(b));

  return (
    <section aria-labelledby="readers">
      <h2 id="readers">Other agents</h2>
      <small>
        A program connected through <code>tabhand mcp</code> may send what it reads to a cloud model, so it
        reads only sites that you have granted in a card. A blocked site is never read.{" "}
        {!entries.length && "You have granted none."}
      </small>
      {entries.length > 0 && (
        <ul class="list">
          {entries.map(([origin, { agent, at, frames }]) => (
            <li class="row" key={origin}>
              <span class="grow">
                {siteName(origin)}
                <small>
                  Asked for by <bdi>{agent}</bdi> on{" "}
                  {new Date(at).toLocaleDateString(undefined, { dateStyle: "medium" })}
                  {frames.length > 0 && `, with its frames from ${frames.map(siteName).join(", ")}`}
                </small>
              </span>
              <button
                type="button"
                aria-label={`Revoke ${siteName(origin)}`}
                onClick={() => withdraw([origin])}
              >
                Revoke
              </button>
            </li>
          ))}
        </ul>
      )}
      {entries.length > 1 && (
        <div>
          <button type="button" onClick={() => withdraw(Object.keys(grants))}>
            Revoke all
          </button>
        </div>
      )}
      {error && (
        <div role="alert">
          <Note tone="bad">{error}</Note>
        </div>
      )}
    </section>
  );
}
