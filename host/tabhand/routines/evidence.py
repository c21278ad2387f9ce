"""What shows that a routine worked: noted when it is made, and looked for when it ends."""

import re
from collections.abc import Mapping, Sequence
from urllib.parse import unquote

from tabhand.agent.interfaces import Taken, Verdict
from tabhand.agent.narration import label_of, quoted
from tabhand.agent.validation import is_fill
from tabhand.execute.changes import new_notices
from tabhand.protocol.table import Page
from tabhand.routines import controls, templates
from tabhand.routines.model import Check
from tabhand.text.words import fold

_MAX_PROOF = 160
_VARYING = re.compile(r"\{[^{}]+\}|(redacted(-\d+)?|\d+([.,:/-]\d+)*)")


def _as_pattern(text: str, values: Mapping[str, str]) -> str:
    template = templates.with_fields(text, {name: value for name, value in values.items() if len(value) > 1})
    return _VARYING.sub(lambda match: "*" if match[1] else match[0], template)


def proof_of(
    last: Taken, end: Page, values: Mapping[str, str], records: Sequence[str], may_quote: bool
) -> Check:
    """A page that follows a login may repeat the password, so then `may_quote` is false."""
    path = unquote(controls.path_of(end.url)).partition("?")[0]
    moved = path != unquote(controls.path_of(last.page.url)).partition("?")[0]
    said = [
        notice.text for notice in new_notices(last.page, end, last.effect.navigated) if notice.kind != "error"
    ]
    before = set(last.page.text.splitlines())
    lines = [line for line in end.text.splitlines() if line not in before and "\t" not in line]
    text = next((t for t in (*said, *(lines if len(lines) <= 3 else ())) if len(t) <= _MAX_PROOF), "")
    for record in records:
        text = text.replace(record, "*")
    pattern = _as_pattern(text, values) if may_quote else ""
    return Check(url=_as_pattern(path, values) if moved else "", text=pattern if pattern.strip("* ") else "")


def _shows(text: str, pattern: str) -> bool:
    at, text = 0, fold(text)
    for piece in fold(pattern).split("*"):
        if (found := text.find(piece, at)) < 0:
            return False
        at = found + len(piece)
    return True


def is_at(url: str, pattern: str) -> bool:
    """For a recorded path: the whole of it, with `*` for one part."""
    path = fold(unquote(controls.path_of(url)).partition("?")[0])
    pieces = re.split(r"\*+", fold(pattern))
    return len(pieces) < 9 and re.fullmatch("[^/]*".join(map(re.escape, pieces)), path) is not None


def unmet(check: Check, page: Page) -> str | None:
    """What a check wants and the page lacks."""
    if check.url and not _shows(unquote(page.url), unquote(check.url)):
        return f"the address has no {quoted(check.url)}"
    if check.text and not any(_shows(t, check.text) for t in (page.text, *(n.text for n in page.notices))):
        return f"the page does not say {quoted(check.text)}"
    if check.element and not any(
        _shows(label_of(e), check.element)
        if "*" in check.element
        else controls.reads_as(e.name, check.element)
        for e in page.elements
    ):
        return f"the page has no {quoted(check.element)}"
    return None


def is_recorded_proof(text: str, proof: Check) -> bool:
    return bool(proof.text) and _shows(text, proof.text)


def verdict(history: Sequence[Taken], page: Page, proof: Check, should_save: bool) -> Verdict:
    """Whether the steps ran as they did before. Whether the site stored them is for the verifier to say."""
    found = _evidence(history, page, proof, should_save) if history else None
    if found:
        return Verdict("done", f"{found[0].upper()}{found[1:]}.")
    if not history:
        return Verdict("done", "The page already shows all that the routine sets.")
    return Verdict("unverified", "Every step ran, but the page shows no proof that it worked.")


def _evidence(history: Sequence[Taken], page: Page, proof: Check, should_save: bool) -> str | None:
    last = history[-1]
    name = quoted(label_of(last.element) or last.action.operation)
    if any(taken.writes for taken in history):
        return f"every step ran, up to {name}"
    notices = new_notices(last.page, page, last.effect.navigated)
    if should_save or any(notice.kind == "error" for notice in notices):
        return None
    before = set() if last.effect.navigated else set(last.page.text.splitlines())
    fresh = [*(n.text for n in notices), *(line for line in page.text.splitlines() if line not in before)]
    praise = (notice.text for notice in notices if notice.kind == "success")
    if said := next((text for text in fresh if is_recorded_proof(text, proof)), next(praise, None)):
        return f"the page says {quoted(said, 140)}"
    if last.element and is_fill(last.action, last.element):
        return f"{name} reads back as it was set"
    typed = [t.action.value for t in history if t.action.operation == "type" and t.action.value]
    news = [line for line in page.text.splitlines() if line not in last.page.text.splitlines()]
    if shown := next((v for v in typed if len(v) > 2 and any(templates.holds(n, v) for n in news)), None):
        return f"the page shows {quoted(shown)} after {name}"
    if proof.url and page.url != last.page.url and is_at(page.url, proof.url):
        return f"{name} led to {quoted(page.title or page.url)}, as it did before"
    if last.element and last.element.href and last.element.href == page.url:
        return f"the page is {quoted(page.title or page.url)}"
    return None
