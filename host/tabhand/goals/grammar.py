"""English function words that settle a span's kind, whatever the tagger made of it."""

import re
from dataclasses import replace

from tabhand.goals.clauses import Clause, Span
from tabhand.goals.lexicon import EVERY, FILLERS, position_of
from tabhand.goals.tasks import TOGGLE_ACTS
from tabhand.goals.words import fold, words

_THIS_ONE = ("whole", "entire", "current", "same", "new", "open", "selected", "other")
_LINES = {"row", "line", "position"}
_POSITIONS = {"first", "second", "third", "fourth", "fifth", "last", "latest", "newest", "oldest"}


def with_grammar(clause: Clause) -> Clause:
    for rule in (
        _unconditional,
        _rejected,
        _counted,
        _the_one,
        _introduced,
        _before_kind,
        _excepted,
        _beside,
        _terse,
    ):
        clause = rule(clause)
    return clause


def _overlaps(span: Span, text: str) -> bool:
    return bool(set(words(span.text)) & set(words(text)))


def _unconditional(clause: Clause) -> Clause:
    """ "If it isn't already" changes nothing: what is already so is never done again."""
    found = re.search(
        r",? (if|unless) (it|she|he|they|that)('?s|'?re| is| are| ha| was| do)[\w' ]{0,24}$", clause.text
    )
    if not found or any(span.tag == "V" and span.text in found[0] for span in clause.spans):
        return clause
    text = clause.text[: found.start()]
    spans = tuple(span for span in clause.spans if span.text in text)
    return (
        replace(clause, text=text, gist=clause.gist.replace(found[0], ""), spans=spans) if spans else clause
    )


def _rejected(clause: Clause) -> Clause:
    """What follows "rather than" is what the user does not want."""
    wanted, *rejected = re.split(r"\b(?:rather than|instead of)\b", clause.text, maxsplit=1)
    if not rejected or not words(wanted) or any(s.quoted and rejected[0][:6] in s.text for s in clause.spans):
        return clause
    spans = tuple(span for span in clause.spans if span.text in wanted or span.text not in rejected[0])
    if clause.all("T") and not any(span.tag == "T" for span in spans):
        spans += (Span("T", wanted.split()[-1]),)
    return replace(clause, spans=spans, gist=re.sub(r"\b(rather than|instead of)\b.*", "", clause.gist))


def _counted(clause: Clause) -> Clause:
    """ "Row 3" and "the last" count; they are not what a record says."""
    if clause.all("O"):
        return clause

    def counts(span: Span) -> bool:
        own = [word for word in words(span.text) if word not in FILLERS and word not in _LINES]
        is_line = len(own) == 1 and re.search(
            rf"\b(row|line|position) {re.escape(own[0])}\b", fold(clause.text)
        )
        is_position = len(own) == 1 and (own[0] in _POSITIONS or bool(is_line))
        return span.tag == "R" and not span.quoted and is_position and position_of(own[0]) is not None

    return replace(clause, spans=tuple(replace(s, tag="O") if counts(s) else s for s in clause.spans))


def _the_one(clause: Clause) -> Clause:
    """In "the blue one", blue picks a record."""
    if clause.act not in ("open", "do") or clause.all("R"):
        return clause

    def picks(span: Span) -> bool:
        return span.tag == "T" and bool(re.search(rf"\bthe {re.escape(span.text)} one\b", clause.text))

    return replace(clause, spans=tuple(replace(s, tag="R") if picks(s) else s for s in clause.spans))


def _introduced(clause: Clause) -> Clause:
    """In "the account belonging to kim", only the name says which one."""
    lead = re.compile(r"^(belonging to|owned by|named|called|titled|entitled|labell?ed) ")
    spans = (
        replace(s, text=lead.sub("", s.text)) if s.tag == "R" and not s.quoted else s for s in clause.spans
    )
    return replace(clause, spans=tuple(spans))


def _before_kind(clause: Clause) -> Clause:
    """In "the returns page", what stands between the article and the kind can only say which one."""
    kinds = clause.all("K")
    if (
        not kinds
        or clause.all("R")
        or clause.all("O")
        or clause.act not in ("do", "set", "on", "off", "info")
    ):
        return clause
    found = re.search(rf"\bthe ((?:[\w-]+ ){{1,3}}){re.escape(kinds[0])}\b", clause.text, re.IGNORECASE)
    name = found[1].strip() if found else ""
    is_marked = any(_overlaps(span, name) for span in clause.spans)
    if not name or is_marked or fold(name) in _THIS_ONE or set(words(name)[1:]) & FILLERS:
        return clause
    return replace(clause, spans=(*clause.spans, Span("R", name)))


def _beside(clause: Clause) -> Clause:
    """The "next" of "next to" is no button."""
    if " next to " not in clause.text:
        return clause
    spans = (
        replace(s, text=re.sub(r" next( to)?$", "", s.text)) if s.tag == "T" else s for s in clause.spans
    )
    return replace(clause, spans=tuple(spans))


def _terse(clause: Clause) -> Clause:
    """A command of two words has none to spare: the one left unmarked may be its verb."""
    said = clause.text.split()
    if clause.act != "do" or len(said) != 2 or [span.tag for span in clause.spans] != ["T"]:
        return clause
    is_cut = clause.spans[0].text == said[0] and said[1].isalpha() and fold(said[1]) not in FILLERS
    return replace(clause, spans=(Span("T", clause.text),)) if is_cut and len(said[1]) > 6 else clause


def _excepted(clause: Clause) -> Clause:
    """Missing the exception in "all but…" would do the opposite of what was asked."""
    found = re.search(r"\b(?:except(?: for)?|but|other than|apart from|besides) (.+)", clause.text)
    if clause.act not in TOGGLE_ACTS or not found or clause.all("X"):
        return clause
    if not EVERY & set(words(clause.text[: found.start()])):
        return clause
    kept = (span for span in clause.spans if not _overlaps(span, found[1]))
    return replace(clause, spans=(*kept, *(Span("X", name) for name in re.split(r",? and |, ", found[1]))))
