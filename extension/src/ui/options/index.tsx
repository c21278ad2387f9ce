import { render } from "preact";
import { useEffect, useState } from "preact/hooks";
import { writePreferences } from "../../shared/preferences";
import { readStored } from "../../shared/storage";
import "../single-press";
import "../theme.css";
import "../page.css";
import { Logo, Note } from "../parts";
import { usePreferences, useShortcut } from "../worker-link";
import { Choice } from "./choice";
import { Deciding } from "./deciding";
import { Details } from "./details";
import { Learned } from "./learned";
import { Maps } from "./maps";
import { Readers } from "./readers";
import { Routines } from "./routines";
import { Sites } from "./sites";
import { Writer } from "./writer";

function Input({ trusted }: { trusted: boolean }) {
  const [open, stop] = [useShortcut("_execute_action"), useShortcut("stop")];
  return (
    <section aria-labelledby="input">
      <h2 id="input">Input</h2>
      <Choice
        title="Use real mouse and key input"
        detail="The browser shows a debugging bar during a run. Without it Tabhand simulates events, which some sites ignore."
        checked={trusted}
        onChange={(trustedInput) => writePreferences({ trustedInput })}
      />
      <div class="row">
        <p class="grow">
          Open Tabhand <kbd>{open || "not set"}</kbd> · Stop every run <kbd>{stop || "not set"}</kbd>
        </p>
        <button type="button" onClick={() => chrome.tabs.create({ url: "chrome://extensions/shortcuts" })}>
          Change keys
        </button>
      </div>
    </section>
  );
}

function Options() {
  const { sites, trustedInput } = usePreferences();
  const [problem, setProblem] = useState("");
  useEffect(() => void readStored([]).catch((error: Error) => setProblem(error.message)), []);
  return (
    <>
      <header>
        <Logo size={34} />
        <h1>Tabhand options</h1>
      </header>
      <main>
        {problem && (
          <div role="alert">
            <Note tone="bad">{problem}</Note>
          </div>
        )}
        <Sites sites={sites} />
        <Routines />
        <Details />
        <Learned />
        <Maps />
        <Readers />
        <Deciding />
        <Writer />
        <Input trusted={trustedInput} />
      </main>
    </>
  );
}

render(<Options />, document.body);
