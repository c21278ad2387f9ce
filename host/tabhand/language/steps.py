"""One clause as the steps that it asks for: one for each record, box or new thing that it lists."""

import re
from collections.abc import Iterator
from dataclasses import replace

from tabhand.intent.tree import (
    AskUser,
    Create,
    Detail,
    Do,
    Filter,
    Gesture,
    Literal,
    Open,
    Relative,
    Search,
    Set,
    Sort,
    Source,
    Step,
    Submit,
    Toggle,
    Value,
)
from tabhand.language.clauses import Clause, Span
from tabhand.language.manner import manner_of
from tabhand.language.scope import pages_in
from tabhand.language.selection import one_record
from tabhand.language.wordlists import WORDS
from tabhand.text.lexicon import LIGHT_VERBS
from tabhand.text.values import shape_of
from tabhand.text.words import fold, words

_PLAIN: dict[str, type[Step]] = {"open": Open, "do": Do, "submit": Submit, "sort": Sort, "filter": Filter}
_TOGGLES = {"check": (True, False), "uncheck": (False, False), "on": (True, True), "off": (False, True)}
# Spanish joins "it" to a command, whose stressed vowel then takes an accent.
_JOINED_PRONOUN = re.compile(r"\b(\w*[áéíóú]\w{1,4}[ae])l[oa]s?\b")


def source_of(clause: Clause) -> Source:
    names = sorted(clause.tagged("TV"), key=lambda span: not span.quoted)
    return Source(
        clause.text,
        clause.gist,
        clause.background,
        tuple(span.text for span in names),
        rank=clause.joined("O"),
        chance=clause.chance,
        aside=clause.aside,
        manner=manner_of(clause),
    )


def _target(clause: Clause) -> str:
    target = clause.joined("T")
    if clause.act != "do" or any(span.quoted for span in clause.tagged("T")):
        return target
    if set(words(target)) <= WORDS["gesture"] and clause.tagged("ROW"):
        return ""
    # "Take" or "need" says nothing without the rest of its clause.
    if fold(target) in LIGHT_VERBS:
        return clause.gist
    return _JOINED_PRONOUN.sub(lambda command: fold(command[1]), target)


def fields_of(clause: Clause, node: type[Step] = Step, /, **own: object) -> Step:
    """A step of that class, with every span of the clause in its field."""
    places = (place for place in clause.all("P") if not pages_in(fold(f"on {place}"))[0])
    return node(
        _target(clause),
        tuple(Literal(span.text, span.quoted) for span in clause.tagged("V")),
        one_record(clause),
        " ".join(places),
        clause.joined("W"),
        any(span.quoted for span in clause.tagged("TR")),
        source_of(clause),
        **own,
    )


def _lists(clause: Clause, tag: str) -> bool:
    """Whether the spans are several things, or one thing in several pieces."""
    between = clause.between(tag)
    return bool(re.search(r"[,&+、，]", between) or WORDS["joint"] & set(words(between)))


def _each(clause: Clause, tag: str) -> Iterator[Clause]:
    for span in clause.tagged(tag):
        yield replace(clause, spans=tuple(s for s in clause.spans if s.tag != tag or s is span))


def _retagged(clause: Clause, old: str, new: str) -> Clause:
    return replace(clause, spans=tuple(replace(s, tag=new) if s.tag == old else s for s in clause.spans))


def steps_of(clause: Clause) -> Iterator[Step]:
    act, has_value = clause.act, bool(clause.tagged("V"))
    address = clause.joined("V") or clause.joined("T") or clause.joined("R")
    listed = next((tag for tag in "RO" if _lists(clause, tag)), None)
    if act in ("open", "do") and shape_of(address) == "url":
        yield Gesture(values=(Literal(address),), source=source_of(clause), kind="url")
    elif act == "do" and has_value and clause.tagged("T") and not clause.tagged("W"):
        yield from steps_of(replace(clause, act="set"))
    elif act in ("open", "do", "double", "hover", *_TOGGLES) and has_value:
        yield from steps_of(_retagged(clause, "V", "T"))
    elif listed and act in ("do", "set", "raise", "lower", *_TOGGLES):
        yield from (step for one in _each(clause, listed) for step in steps_of(one))
    elif act in _TOGGLES and _lists(clause, "T"):
        yield from (
            step for one in _each(clause, "T") for step in steps_of(replace(one, gist=one.joined("T")))
        )
    elif act in _TOGGLES:
        yield fields_of(clause, Toggle, on=_TOGGLES[act][0], saves=_TOGGLES[act][1])
    elif act in ("fill", "set", "post", "append", "put"):
        yield _with_values(fields_of(clause, Set, how="fill" if act == "put" else act), clause)
    elif act in ("raise", "lower"):
        change = Relative(1 if act == "raise" else -1, clause.joined("V")) if has_value else AskUser()
        yield replace(fields_of(clause, Set), values=(change,))
    elif act == "search":
        yield _search(clause)
    elif act == "create" and _lists(clause, "V"):
        yield from (fields_of(one, Create) for one in _each(clause, "V"))
    elif act == "create":
        step = fields_of(clause, Create)
        yield replace(step, values=step.values[:1])
        yield from (Set(values=(value,), source=step.source, how="fill") for value in step.values[1:])
    elif act in _PLAIN:
        if details := tuple(map(Detail, clause.all("D"))):
            yield Set(values=details, source=source_of(clause), how="fill")
        yield fields_of(clause, _PLAIN[act])
    else:
        yield fields_of(clause, Gesture, kind=act)


def _with_values(step: Step, clause: Clause) -> Step:
    spans = clause.tagged("V")
    if len(spans) == 1 and not spans[0].quoted and spans[0].text in WORDS["pronoun"]:
        return replace(step, values=(AskUser(),))  # Nothing before it gave "it" a value.
    values: tuple[Value, ...] = step.values or tuple(map(Detail, clause.all("D"))) or (AskUser(),)
    if len(spans) < 2 or any(span.quoted for span in spans):
        return replace(step, values=values)
    if _lists(clause, "V") or not step.target:
        return replace(step, source=replace(step.source, listed=clause.stretch("V")))
    return replace(step, values=(Literal(clause.stretch("V")),))


def _search(clause: Clause) -> Step:
    step = fields_of(clause, Search)
    quotes: list[Span] = [span for span in clause.tagged("V") if span.quoted]
    query = " ".join(span.text for span in quotes) or clause.stretch("V") or clause.joined("R")
    # French joins "of" and "the" to the next word, and no site finds "d'alice".
    query = query if quotes else re.sub(r"^[dl]['’]", "", query)
    if not query:
        return replace(step, values=(AskUser(),))
    return replace(
        step, values=(Literal(query, bool(quotes)),), records=step.records if step.values else None
    )
