import { useState } from "preact/hooks";
import type { WriterServer, Writers } from "../../shared/protocol.gen";
import { Advice, Note } from "../parts";
import { askHost } from "../worker-link";
import { Choice } from "./choice";
import { useSettings } from "./settings";

const NONE_FOUND = "No server with a model was found. Start one and load a model, or give its address.";

export function Writer() {
  const [problem, setProblem] = useState<string | null>(null);
  const [settings, save] = useSettings(setProblem);
  const [found, setFound] = useState<WriterServer[]>([]);
  const [address, setAddress] = useState("");
  const [searching, setSearching] = useState(false);
  const { writer_url: url = "", writer_model: model = "" } = settings ?? {};

  // No port is asked until the user wants it.
  const search = async (event: Event) => {
    event.preventDefault();
    if (searching) return;
    setSearching(true);
    try {
      const { servers = [] } = await askHost<Writers>({ method: "find_writers", url: address.trim() });
      setFound(servers);
      setProblem(servers.some(({ models }) => models.length) ? null : NONE_FOUND);
    } catch (error) {
      setProblem((error as Error).message);
    }
    setSearching(false);
  };

  const isChosen = (each: { url: string; model: string }) => each.url === url && each.model === model;
  const offered = found.flatMap((server) => server.models.map((name) => ({ url: server.url, model: name })));
  if (url && !offered.some(isChosen)) offered.unshift({ url, model });

  return (
    <section aria-labelledby="writing">
      <h2 id="writing">Writing</h2>
      <p>
        A language model in Ollama, llama.cpp or LM Studio on this machine can plan open-ended goals, draft
        text and summarise a page. You approve each plan and can edit each draft.
      </p>
      <fieldset disabled={!settings}>
        <legend>Language model</legend>
        <Choice
          group="writer"
          title="Off"
          detail="Goals that need writing or judgement are declined."
          checked={settings !== null && !url}
          onChange={() => save({ writer_url: "", writer_model: "" })}
        />
        {offered.map((each) => (
          <Choice
            key={`${each.url} ${each.model}`}
            group="writer"
            title={each.model.replace(/^.*[\\/](?=.+\.gguf$)/, "")}
            detail={each.url}
            checked={isChosen(each)}
            onChange={() => save({ writer_url: each.url, writer_model: each.model })}
          />
        ))}
        <form class="row" onSubmit={search}>
          <input
            type="text"
            class="grow"
            aria-label="Server address"
            placeholder="Address, if not the usual port"
            value={address}
            onInput={(event) => setAddress(event.currentTarget.value)}
          />
          <button type="submit">{searching ? "Looking…" : "Find models"}</button>
        </form>
      </fieldset>
      <div role="alert">
        {problem && (
          <Note tone="bad">
            <Advice text={problem} />
          </Note>
        )}
      </div>
    </section>
  );
}
