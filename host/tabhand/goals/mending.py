"""Corrects the tagger where grammar alone shows that it slipped."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from tabhand.goals.clauses import Clause, Span
from tabhand.goals.lexicon import FILLERS, position_of
from tabhand.goals.tasks import TOGGLE_ACTS, VALUE_ACTS
from tabhand.goals.words import fold, words

GESTURE = re.compile(
    r"(double.?)?(click|clicking|press|tap|hit|push|open|select|choose|pick|focus|find)( on| into| in)?"
)
_LEAD = r"(?:(?:and|but|then|just|now|please|pls) )*"
_DO_NOT = re.compile(rf"{_LEAD}(don.?t(?! (want|need|forget))|do not(?! (want|disturb))|never|without|not) ")
_MAKES = re.compile(
    rf"{_LEAD}(?:(?:add|create|start|make) (?:an? new|an?|another|new|one)|new)\b ?(\w+(?: \w+)?)?"
)
# Whoever says how to put a thing, or leaves it to us what matters, has not given the words or the choice.
_MANNER = re.compile(
    r"\b(anything|whatever) (important|useful|relevant|interesting)\b|"
    r"\b(politely|nicely|tactfully|diplomatically|(your|my) own words|hoflich|poliment)\b"
)
_TICKS = re.compile(r"tick|check|select|mark|hak|wahl|coch|marc|选")
_STATE = re.compile(
    r"\b(?:turned|switched|is|are|be|stays?) (on|off)\b|^(?:turn|switch) (on|off)\b|\b(on|off)$"
)
_SWITCHING = re.compile(r"(turn|switch)\w*( o(n|ff))?|on|off|(en|dis)abled?|make sure|keep")


def mended(clauses: Sequence[Clause]) -> list[Clause]:
    whole = [_mended(clause) for clause in _rejoined(clauses)]
    outside = " ".join(clause.gist for clause in whole)
    if _MANNER.search(fold(outside)) and not any(span.quoted for clause in whole for span in clause.spans):
        return [replace(clause, act="write") for clause in whole]
    if len(whole) == 1:
        return whole
    # Beside other clauses, a question or a clause that names nothing is a remark.
    needs_spans = ("do", *VALUE_ACTS, *TOGGLE_ACTS)
    is_remark = [c.act == "ask" or (c.act in needs_spans and not c.spans and c.chance < 0.9) for c in whole]
    return [replace(c, act="info") if remark else c for c, remark in zip(whole, is_remark, strict=True)]


def _rejoined(clauses: Sequence[Clause]) -> list[Clause]:
    """A command's tail ("to my cart"), or a field's value, that was cut off as a clause of its own."""
    whole: list[Clause] = []
    for clause in clauses:
        before = whole[-1] if whole else Clause("", "", "")
        is_tail = before.act == "do" and not clause.all("V") and re.match(r"(to|into|as) ", fold(clause.text))
        is_value = {before.act, clause.act} <= set(VALUE_ACTS) and not before.all("V") and not clause.all("T")
        is_verb = before.act == clause.act == "do" and not before.all("T") and not clause.all("R")
        if before.all("V") and re.match(r"in (all )?(upper|lower|cap)", fold(clause.text)):
            whole[-1] = replace(before, text=f"{before.text} {clause.text}")
        elif is_tail or is_value or (is_verb and before.all("R") and not GESTURE.match(fold(before.text))):
            text, gist = f"{before.text} {clause.text}", f"{before.gist} {clause.gist}"
            whole[-1] = replace(before, text=text, gist=gist, spans=before.spans + clause.spans)
        else:
            whole.append(clause)
    return whole


def _mended(clause: Clause) -> Clause:
    clause = replace(clause, spans=tuple(_meant(clause)))
    act, text = clause.act, fold(clause.text)
    if act in ("do", "submit", "open", "create") and _DO_NOT.match(text):
        return replace(clause, act="no")  # "don't delete" must never become a deletion
    if act == "do" and not clause.all("R") and not clause.all("W") and (made := _MAKES.match(text)):
        kind = next(iter(clause.all("K")), made[1] or "")
        values = tuple(span for span in clause.spans if span.tag in "VP")
        is_kind = kind and words(kind)[0] not in (*FILLERS, "named", "called")
        return replace(clause, act="create", spans=(Span("K", kind), *values) if is_kind else values)
    if act == "open" and re.match(rf"{_LEAD}(switch|change) (me|us) to ", text):
        return replace(clause, act="on")
    if act == "create" and re.search(r"\bmake it\b", text):
        return _retagged(replace(clause, act="fill"), "K", "V")
    if (
        act in ("on", "off")
        and clause.all("K")
        and all(_SWITCHING.fullmatch(fold(t)) for t in clause.all("T"))
    ):
        clause = replace(clause, spans=(*clause.spans, Span("T", clause.all("K")[0])))
    if act in ("on", "off") and (state := _STATE.search(text)):
        return replace(clause, act=state[1] or state[2] or state[3])
    if act in ("check", "uncheck") and clause.all("T") and clause.all("R") and not _TICKS.search(text):
        return replace(clause, act="on" if act == "check" else "off")
    if act == "post" and re.match(rf"{_LEAD}(write|type|enter)\b", text) and not clause.all("R"):
        return replace(clause, act="fill")  # writing is not yet sending
    if act in VALUE_ACTS and not clause.all("V") and len(clause.spans) > 1 and clause.spans[-1].quoted:
        return replace(clause, spans=(*clause.spans[:-1], replace(clause.spans[-1], tag="V")))
    if act == "fill" and clause.all("R") and not clause.all("V") and not clause.all("T"):
        return _retagged(_retagged(clause, "R", "V"), "K", "T")
    if act in VALUE_ACTS and not clause.all("V"):
        return _retagged(clause, "P", "V")
    return clause


def _meant(clause: Clause) -> Iterator[Span]:
    """Without the spans that only repeat what the ordinal says."""
    for span in clause.spans:
        own = [word for word in words(span.text) if word not in FILLERS]
        counts_from = clause.all("O") and all(position_of(word) for word in own)
        if span.tag == "R" and not span.quoted and (not own or counts_from):
            continue
        yield span


def _retagged(clause: Clause, old: str, new: str) -> Clause:
    return replace(clause, spans=tuple(replace(s, tag=new) if s.tag == old else s for s in clause.spans))
