import { useState } from "preact/hooks";
import type { EraseMaps, ListMaps, MappedSite, MappedSites } from "../../shared/protocol.gen";
import { siteName } from "../../shared/sites";
import { Note } from "../parts";
import { askHost } from "../worker-link";
import { useRefresh } from "./refresh";

export function Maps() {
  const [sites, setSites] = useState<MappedSite[]>([]);
  const [problem, setProblem] = useState("");
  const ask = (call: ListMaps | EraseMaps) =>
    askHost<MappedSites, typeof call>(call).then(
      (answer) => {
        setSites(answer?.sites ?? []);
        setProblem("");
      },
      (failure: Error) => setProblem(failure.message),
    );
  useRefresh(() => void ask({ method: "list_maps" }));

  return (
    <section aria-labelledby="maps">
      <h2 id="maps">Site maps</h2>
      <small>
        Tabhand remembers where a site keeps its buttons and fields, so the next errand goes straight there. A
        map holds their labels, and no rows, values or addresses. {!sites.length && "No site has a map yet."}
      </small>
      {sites.length > 0 && (
        <ul class="list">
          {sites.map(({ origin, places }) => (
            <li class="row" key={origin}>
              <span class="grow">
                <bdi>{siteName(origin)}</bdi>
                <small>{places === 1 ? "1 page" : `${places} pages and menus`}</small>
              </span>
              <button
                type="button"
                aria-label={`Erase the map of ${siteName(origin)}`}
                onClick={() => ask({ method: "erase_maps", origins: [origin] })}
              >
                Erase
              </button>
            </li>
          ))}
        </ul>
      )}
      {sites.length > 1 && (
        <div>
          <button type="button" onClick={() => ask({ method: "erase_maps" })}>
            Erase all maps
          </button>
        </div>
      )}
      {problem && <Note tone="warn">{problem}</Note>}
    </section>
  );
}
