"""Finds the value that a question asks for, among all that the page states."""

from collections.abc import Sequence
from dataclasses import dataclass

from tabhand.agent.narration import quoted
from tabhand.answers.asking import Asked
from tabhand.answers.claims import Claim, claims_in
from tabhand.answers.finding import Finding, nothing
from tabhand.answers.fitting import Question, is_slight, spare_words
from tabhand.answers.shapes import HEADS
from tabhand.answers.terms import found_in, phrase_of, terms_of, without
from tabhand.intent.records import Text
from tabhand.models.meaning import Meaning
from tabhand.page.names import Names, guess_in_words
from tabhand.page.table import Table
from tabhand.protocol.answers import Content, Quote, Sheet
from tabhand.protocol.table import Page
from tabhand.text.words import fold, words

CLEAR = 0.8
ENOUGH = 0.55
_TIE = 0.012
_LABELS_EMBEDDED = 300
_LISTED = 8


@dataclass(frozen=True)
class Fit:
    claim: Claim
    score: float


def fits_for(asked: Asked, content: Content, meaning: Meaning) -> list[Fit]:
    """Best first."""
    question = Question(asked, content.page, meaning)
    if not question.terms:
        return []
    claims = [claim for claim in claims_in(content, question.terms, asked.text) if words(claim.label)]
    # A page of many labels is narrowed by shared words before the encoder sees it.
    overlap = dict.fromkeys((claim.label for claim in claims), 0)
    for claim in claims:
        shared = question.within(claim.label) | question.within(claim.row)
        overlap[claim.label] = max(overlap[claim.label], len(shared))
    labels = set(sorted(overlap, key=lambda label: -overlap[label])[:_LABELS_EMBEDDED])
    meaning.learn(phrase_of(terms_of(label)) for label in labels)
    fits = [Fit(claim, question.score(claim)) for claim in claims if claim.label in labels]
    return sorted((fit for fit in fits if fit.score >= ENOUGH), key=lambda fit: -fit.score)


def look_up(asked: Asked, content: Content, meaning: Meaning) -> Finding:
    if not (fits := fits_for(asked, content, meaning)):
        return nothing("")
    best, label = fits[0], quoted(fits[0].claim.label)
    if best.claim.secret:
        return Finding("", f"{label} is a secret field, which Tabhand never reads.", score=best.score)
    claims = _distinct(_named_exactly([fit.claim for fit in fits if _ties(fit, best)], asked))
    quotes = tuple(Quote(node=claim.node, text=claim.value) for claim in claims)
    if len(claims) > 1:
        lines = [f"{claim.value} ({_owner(claim, claims)})" for claim in claims[:_LISTED]]
        answer = "\n".join(lines + ["…"] * (len(claims) > _LISTED))
        return Finding(answer, f"Several values fit {label}; each is highlighted.", quotes, best.score, True)
    (claim,) = claims
    owner = f" for {quoted(claim.title)}" if claim.title and claim.title != claim.value else ""
    reason = f"The page shows {quoted(claim.value)}{f' as {label}' * (claim.doubt < 0.07)}{owner}."
    is_plain = claim.value not in (claim.title, "On", "Off", "(empty)") and claim.doubt < 0.11
    named = is_plain and all(map(is_slight, spare_words(claim.label, terms_of(asked.text))))
    guess = _guess_of_row(asked, claim, content) or _guess_of_label(asked, best, content.page)
    return Finding(
        claim.value, f"{reason} {guess}".strip(), quotes, best.score, named=named, unsure=bool(guess)
    )


def _guess_of_row(asked: Asked, claim: Claim, content: Content) -> str:
    """A sentence, if the claim's row has only a name like the one that was asked about."""
    sheet = next((sheet for sheet in content.sheets if claim.node in sheet.nodes), None)
    cells = [cell for cell in claim.row.split("\t") if cell != claim.value]
    if sheet is None or len(said := [name for cell in cells if (name := name_in(asked, cell))]) != 1:
        return ""
    found = Names(Table(sheet)).find(Text(said[0]))
    return (
        guess_in_words(said[0], found.lookalikes[0]) if found.is_guess and len(found.lookalikes) == 1 else ""
    )


def _guess_of_label(asked: Asked, fit: Fit, page: Page) -> str:
    """A sentence, if only a loose likeness of meaning joins a word of the question to the claim."""
    claim, terms = fit.claim, terms_of(asked.text)
    said = " ".join(
        [claim.label, claim.row, claim.section, claim.kind, claim.order, page.title, *page.headings[:1]]
    )
    unmet = [term for term in without(terms, found_in(terms, said)) if not (is_slight(term) or term in HEADS)]
    if not unmet or fit.score >= CLEAR or asked.wants == "whether":
        return ""
    return f"Nothing there says {quoted(phrase_of(unmet))}, so this may be something else."


def name_in(asked: Asked, row: str) -> str:
    """The question's words that stand in the row."""
    terms = terms_of(asked.text)
    return phrase_of(terms[at] for at in sorted(found_in(terms, row)))


def _named_exactly(claims: list[Claim], asked: Asked) -> list[Claim]:
    """Acme Labs has all the words of a question about Acme, and gives way to it."""
    rows = [claim.row.split("\t") for claim in claims]
    if len(claims) < 2 or len(set(map(len, rows))) > 1:
        return claims
    names = Names(Table(Sheet(columns=[""] * len(rows[0]), rows=rows)))
    return [claims[at] for at in sorted(names.find(Text(name_in(asked, claims[0].row))).rows)] or claims


def _ties(fit: Fit, best: Fit) -> bool:
    is_twin = fold(fit.claim.label) == fold(best.claim.label)
    return not fit.claim.secret and fit.score >= best.score - _TIE * is_twin


def _distinct(claims: Sequence[Claim]) -> list[Claim]:
    """One value that is stated twice is one answer, but two rows are two."""
    rows = {(claim.node, claim.value): claim for claim in claims if claim.title}
    told = {fold(claim.value) for claim in rows.values()}
    # An address's first line is also read alone, where it stands beside its label.
    told |= {fold(claim.value.partition("\n")[0]) for claim in claims if "\n" in claim.value}
    others: dict[str, Claim] = {}
    for claim in claims:
        if fold(claim.value) not in told:
            others.setdefault(fold(claim.value), claim)
    return [*rows.values(), *others.values()]


def _owner(claim: Claim, claims: Sequence[Claim]) -> str:
    """What tells it from the others."""
    if claim.title and claim.title != claim.value:
        return claim.title
    if len({other.label for other in claims}) > 1:
        return claim.label
    return (claim.row.split("\t")[0] or claim.section.split(" › ")[-1] or claim.label)[:80]
