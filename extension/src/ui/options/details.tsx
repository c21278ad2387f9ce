import { useEffect, useState } from "preact/hooks";
import type { Detail, Details as Saved } from "../../shared/protocol.gen";
import { Advice, Icon, Note } from "../parts";
import { askHost, useWorkerState } from "../worker-link";
import { otherNamesOf } from "./countries";

const STANDARD: [kind: Detail["kind"], label: string][] = [
  ["given-name", "First name"],
  ["family-name", "Last name"],
  ["email", "Email"],
  ["tel", "Phone"],
  ["address-line1", "Street address"],
  ["address-line2", "Address line 2"],
  ["postal-code", "Postcode"],
  ["address-level2", "City"],
  ["address-level1", "State or region"],
  ["country", "Country"],
  ["organization", "Company"],
  ["organization-title", "Job title"],
  ["bday", "Date of birth"],
  ["url", "Website"],
];

function editable({ details = [] }: Saved): Detail[] {
  const standard = STANDARD.map(([kind, label]) => ({
    kind,
    label,
    value: details.find((detail) => detail.kind === kind)?.value ?? "",
  }));
  return [...standard, ...details.filter(({ kind }) => kind === "other")];
}

interface EntryProps {
  detail: Detail;
  edit(changes: Partial<Detail> | null): void;
}

function Standard({ detail: { kind, label, value }, edit }: EntryProps) {
  return (
    <label>
      <small>{label}</small>
      <input
        {...(kind === "bday" ? { type: "date" } : { type: "text" })}
        maxLength={1000}
        spellcheck={false}
        value={value}
        onInput={(event) => edit({ value: event.currentTarget.value })}
      />
    </label>
  );
}

function Own({ detail: { label, value }, edit }: EntryProps) {
  const name = label || "the new detail";
  return (
    <div class="row wide">
      <input
        type="text"
        class="grow"
        aria-label="Name of the detail"
        placeholder="Customer number"
        maxLength={80}
        value={label}
        onInput={(event) => edit({ label: event.currentTarget.value })}
      />
      <input
        type="text"
        class="grow"
        aria-label={`Value of ${name}`}
        maxLength={1000}
        spellcheck={false}
        value={value}
        onInput={(event) => edit({ value: event.currentTarget.value })}
      />
      <button type="button" class="quiet" aria-label={`Remove ${name}`} onClick={() => edit(null)}>
        <Icon name="cross" />
      </button>
    </div>
  );
}

export function Details() {
  const [details, setDetails] = useState<Detail[] | null>(null);
  const [error, setError] = useState("");
  const [news, setNews] = useState("");
  const { host } = useWorkerState();
  const show = (saved: Saved) => {
    setDetails(editable(saved));
    setError(saved.problem ?? "");
  };
  const fail = (failure: Error) => setError(failure.message);
  useEffect(() => {
    if (!details && host.state === "ready") askHost<Saved>({ method: "read_details" }).then(show, fail);
  }, [host.state]);

  const change = (next: Detail[]) => {
    setDetails(next);
    setNews("Not saved yet");
  };
  const save = (event: Event) => {
    event.preventDefault();
    const named = details?.map((each) =>
      each.kind === "country" ? { ...each, also: otherNamesOf(each.value) } : each,
    );
    askHost<Saved>({ method: "write_details", details: named }).then((saved) => {
      show(saved);
      setNews("Saved");
    }, fail);
  };

  return (
    <section aria-labelledby="details">
      <h2 id="details">Your details</h2>
      <small>
        For goals such as “fill in my address” or “use my email”. They are kept on this computer. Passwords
        and card numbers are never kept.
      </small>
      {details && (
        <form class="fields" autocomplete="off" onSubmit={save}>
          {details.map((detail, at) => {
            const Entry = detail.kind === "other" ? Own : Standard;
            const edit: EntryProps["edit"] = (changes) =>
              change(changes ? details.with(at, { ...detail, ...changes }) : details.toSpliced(at, 1));
            return <Entry key={at} detail={detail} edit={edit} />;
          })}
          <div class="row wide">
            <button type="submit" class="primary">
              Save details
            </button>
            <button
              type="button"
              disabled={details.length >= 100}
              onClick={() => change([...details, { kind: "other", label: "", value: "" }])}
            >
              Another detail
            </button>
            <small aria-live="polite">{news}</small>
          </div>
        </form>
      )}
      {error && (
        <div aria-live="assertive">
          <Note tone="bad">
            <Advice text={error} />
          </Note>
        </div>
      )}
    </section>
  );
}
