"""What a clause asks for, with what it leaves unsaid taken from its neighbours."""

import re
from dataclasses import dataclass

from tabhand.goals.clauses import Clause
from tabhand.goals.lexicon import LIGHT_VERBS, is_statement, position_of
from tabhand.goals.words import content, fold, words

VALUE_ACTS = ("fill", "set", "post", "append")
TOGGLE_ACTS = ("check", "uncheck", "on", "off")


@dataclass(frozen=True)
class Task:
    act: str
    text: str = ""
    gist: str = ""
    target: str = ""
    """The words for the control."""
    names: tuple[str, ...] = ()
    """The target's pieces, quoted ones first. Any one may be the control's whole name."""
    value: str = ""
    listed: str = ""
    """Where the value is one of several, all of them as written."""
    record: str = ""
    """The content that picks a record."""
    kind: str = ""
    ordinal: str = ""
    place: str = ""
    widget: str = ""
    every: bool = False
    exceptions: tuple[str, ...] = ()
    literal: bool = False
    """The target or the record was quoted."""
    literal_value: bool = False
    background: str = ""
    """What the goal says around it, without asking for anything."""
    may_be_remark: bool = False
    implied: bool = False
    """The goal needs this step without spelling it out."""

    @property
    def position(self) -> int | None:
        return position_of(fold(self.ordinal)) if self.ordinal else None

    @property
    def ensures(self) -> bool:
        """It asks for a state, which may hold already, and not for a gesture."""
        return (
            re.search(r"\b(make sure|ensure|should be|stell\w* sicher|asegur|assure)|确保", fold(self.text))
            is not None
        )

    @property
    def is_terse(self) -> bool:
        """A field and its value with no verb, which says how things are to stand."""
        return set(content(self.text)) <= set(words(f"{self.target} {self.value}"))

    @property
    def subject(self) -> str:
        """For a sentence about this task."""
        return self.target or self.record or self.value or self.kind or self.text


def task_of(clause: Clause) -> Task:
    target = clause.joined("T")
    # "Take" or "don't need" says nothing without the rest of its clause.
    verb = re.sub(r" (on|in|into|to)$", "", fold(target))
    is_idle = verb in LIGHT_VERBS or (target == "go" and bool(clause.all("R")))
    is_light = clause.act == "do" and is_idle and not any(s.quoted for s in clause.spans)
    return Task(
        act=clause.act,
        text=clause.text,
        gist=clause.gist,
        target=clause.gist if is_light else target,
        names=tuple(s.text for s in sorted(clause.spans, key=lambda s: not s.quoted) if s.tag in "TV"),
        value=clause.joined("V"),
        record=clause.joined("R"),
        kind=next(iter(clause.all("K")), ""),
        ordinal=clause.joined("O"),
        place=clause.joined("P"),
        widget=clause.joined("W"),
        every=bool(clause.all("Q")),
        may_be_remark=clause.aside > 0.08 or is_statement(fold(clause.text)),
        exceptions=clause.all("X"),
        literal=any(span.quoted for span in clause.spans if span.tag in "TR"),
        literal_value=any(span.quoted for span in clause.spans if span.tag == "V"),
    )
