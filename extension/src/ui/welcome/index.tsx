/** Opens on first load: what is still missing, and a first goal. */

import { type ComponentChildren, render } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { HostStatus } from "../../shared/panel";
import { siteName } from "../../shared/sites";
import "../single-press";
import "../theme.css";
import "../page.css";
import { Advice, Logo, Note } from "../parts";
import { askWorker, useShortcut, useWorkerState } from "../worker-link";

const FIRST_GOAL = "scroll to the bottom";

function Check({ passed, children }: { passed: boolean | null; children: ComponentChildren }) {
  return (
    <li>
      <Note tone={passed === null ? "plain" : passed ? "good" : "bad"}>{children}</Note>
    </li>
  );
}

function Checks({ host }: { host: HostStatus }) {
  const hostText = {
    connecting: "Looking for the host program…",
    ready: `The host program answers (version ${host.version}).`,
    down: host.problem,
  }[host.state];
  const modelProblem =
    host.problem || (host.model === "missing" && "The model is missing: run `tabhand install`.");
  return (
    <section aria-labelledby="setup">
      <h2 id="setup">Set-up</h2>
      <ul class="list" aria-live="polite">
        <Check passed>The extension is loaded.</Check>
        <Check passed={host.state === "connecting" ? null : host.state === "ready"}>
          <Advice text={hostText} />
        </Check>
        {host.state === "ready" ? (
          <Check passed={!modelProblem}>
            <Advice text={modelProblem || "The model is on this computer."} />
          </Check>
        ) : (
          <Check passed={null}>The model is checked once the host answers.</Check>
        )}
      </ul>
    </section>
  );
}

function useOpenPages(): chrome.tabs.Tab[] {
  const [tabs, setTabs] = useState<chrome.tabs.Tab[]>([]);
  useEffect(() => {
    const list = async () => {
      if (document.hidden) return;
      const pages = await chrome.tabs.query({ url: ["http://*/*", "https://*/*"] });
      setTabs(pages.sort((a, b) => (b.lastAccessed ?? 0) - (a.lastAccessed ?? 0)));
    };
    void list();
    document.addEventListener("visibilitychange", list);
    return () => document.removeEventListener("visibilitychange", list);
  }, []);
  return tabs;
}

function FirstGoal({ ready }: { ready: boolean }) {
  const tabs = useOpenPages();
  const keys = useShortcut("_execute_action");
  const [error, setError] = useState<string | null>(null);
  const start = async (event: Event) => {
    event.preventDefault();
    const fields = new FormData(event.target as HTMLFormElement);
    const tabId = Number(fields.get("tab"));
    const refusal = await askWorker({ method: "start", goal: String(fields.get("goal")), tabId });
    setError(refusal ?? (await askWorker({ method: "show_card", tabId })));
  };
  return (
    <section aria-labelledby="first">
      <h2 id="first">Your first goal</h2>
      <p>
        On any site,{" "}
        {keys && (
          <>
            press <kbd>{keys}</kbd> or{" "}
          </>
        )}
        click Tabhand in the toolbar, and say what you want done: <i>search for kettles</i>,{" "}
        <i>turn off email notifications</i>, <i>open my latest invoice</i>.
      </p>
      {tabs.length ? (
        <form class="row" onSubmit={start}>
          <input type="text" class="grow" name="goal" aria-label="First goal" defaultValue={FIRST_GOAL} />
          <select class="grow" name="tab" aria-label="Tab">
            {tabs.map(({ id, title, url = "" }) => (
              <option key={id} value={id}>
                {title || siteName(url)}
              </option>
            ))}
          </select>
          <button type="submit" class="primary" disabled={!ready}>
            Try it
          </button>
        </form>
      ) : (
        <Note>
          <Advice
            text={
              ready
                ? `Open a site and try “${FIRST_GOAL}”, or run \`tabhand demo\` for a practice shop.`
                : `Once the host answers, open a site and try “${FIRST_GOAL}”.`
            }
          />
        </Note>
      )}
      <div role="alert">{error && <Note tone="bad">{error}</Note>}</div>
    </section>
  );
}

function Welcome() {
  const { host } = useWorkerState();
  return (
    <>
      <header>
        <Logo size={44} />
        <div>
          <h1>Welcome to Tabhand</h1>
          <p class="muted">You say what to do. A local model finds the way. You approve.</p>
        </div>
      </header>
      <main>
        <Checks host={host} />
        <FirstGoal ready={host.state === "ready"} />
        <section aria-labelledby="charge">
          <h2 id="charge">You stay in charge</h2>
          <p>
            Nothing happens until you approve a card in the page. Whatever sends, pays or deletes always gets
            a card of its own, and Tabhand never types a password or shows one to the model.
          </p>
          <div>
            <button type="button" onClick={() => chrome.runtime.openOptionsPage()}>
              Block sites in the options
            </button>
          </div>
        </section>
      </main>
    </>
  );
}

render(<Welcome />, document.body);
