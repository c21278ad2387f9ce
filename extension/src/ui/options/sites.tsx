import { useState } from "preact/hooks";
import { setSiteRule } from "../../shared/preferences";
import { parsePattern, type SiteRule, type SiteRules } from "../../shared/sites";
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

export function Sites({ sites }: { sites: SiteRules }) {
  const [text, setText] = useState("");
  const [rule, setRule] = useState<SiteRule>("block");
  const [error, setError] = useState<string | null>(null);
  const store = (pattern: string, rule: SiteRule | null) =>
    setSiteRule(pattern, rule).then(
      () => setError(null),
      (failure: Error) => setError(`The rule could not be saved: ${failure.message}`),
    );
  const add = (event: Event) => {
    event.preventDefault();
    const pattern = parsePattern(text, rule);
    if (!pattern)
      return setError("That is not a site. Write it as example.com, *.example.com or http://localhost:8000.");
    setText("");
    void store(pattern, rule);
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
              <span class="grow">{pattern}</span>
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
