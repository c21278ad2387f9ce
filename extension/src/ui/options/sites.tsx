import { useState } from "preact/hooks";
import { setSiteRule, writePreferences } from "../../shared/preferences";
import { overruledBy, type SiteRule, type SiteRules, withSites } from "../../shared/sites";
import { Icon, Note } from "../parts";

const RULES: Record<SiteRule, string> = { allow: "Allow", ask: "Always ask", block: "Block" };

function RulePicker({ label, rule, pick }: { label: string; rule: SiteRule; pick(rule: SiteRule): void }) {
  return (
    <select aria-label={label} value={rule} onChange={(event) => pick(event.currentTarget.value as SiteRule)}>
      {Object.entries(RULES).map(([value, name]) => (
        <option key={value} value={value}>
          {name}
        </option>
      ))}
    </select>
  );
}

function Overruled({ by }: { by?: string }) {
  return by ? <small>No effect: the rule for {by} is stricter.</small> : null;
}

export function Sites({ sites }: { sites: SiteRules }) {
  const [text, setText] = useState("");
  const [rule, setRule] = useState<SiteRule>("block");
  const [error, setError] = useState<string | null>(null);
  const report = (saving: Promise<void>) =>
    saving.then(
      () => setError(null),
      (failure: Error) => setError(`The rule could not be saved: ${failure.message}`),
    );
  const store = (pattern: string, rule: SiteRule | null) => report(setSiteRule(pattern, rule));
  const add = (event: Event) => {
    event.preventDefault();
    try {
      void report(writePreferences({ sites: withSites(sites, text, rule) }).then(() => setText("")));
    } catch (flaw) {
      setError((flaw as Error).message);
    }
  };
  const entries = Object.entries(sites).sort(([a], [b]) => a.localeCompare(b));

  return (
    <section aria-labelledby="sites">
      <h2 id="sites">Sites</h2>
      <small>
        <b>Allow</b> lets harmless steps go without a card; sending, paying and deleting still ask.{" "}
        <b>Always ask</b> shows a card for every step. <b>Block</b> keeps Tabhand from reading or touching the
        site, also in frames. The strictest rule that fits wins.
      </small>
      {entries.length > 0 && (
        <ul class="list">
          {entries.map(([pattern, current]) => (
            <li class="row" key={pattern}>
              <span class="grow">
                {pattern}
                <Overruled by={overruledBy(sites, pattern, current)} />
              </span>
              <RulePicker
                label={`Rule for ${pattern}`}
                rule={current}
                pick={(next) => store(pattern, next)}
              />
              <button
                type="button"
                class="quiet"
                aria-label={`Remove ${pattern}`}
                onClick={() => store(pattern, null)}
              >
                <Icon name="cross" />
              </button>
            </li>
          ))}
        </ul>
      )}
      <form class="row" onSubmit={add}>
        <input
          type="text"
          class="grow"
          aria-label="Site"
          placeholder="bank.example"
          spellcheck={false}
          value={text}
          onInput={(event) => setText(event.currentTarget.value)}
        />
        <RulePicker label="Rule" rule={rule} pick={setRule} />
        <button type="submit">Add</button>
      </form>
      <div role="alert">{error && <Note tone="bad">{error}</Note>}</div>
    </section>
  );
}
