"""A goal as clauses with marked spans. fixtures/training/README.md defines the acts and the spans."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from tabhand.text.tokens import Token

ACTS = (  # noqa: SIM905
    "open do create fill set raise lower post append check uncheck on off search sort filter submit no info "
    "ask take put export write if unless else each close again other load "
    "double hover drag upload key scroll back reload wait"
).split()
SPANS = "TVRKOQXPWBCD"
LINKS = ("", "<", ">")
"""Whether a test or a loop before or after the clause governs it."""
_JOINTS = " ,.;:>-=，。；：、"


@dataclass(frozen=True)
class Head:
    """What is said of a clause as a whole."""

    act: str
    link: str = ""
    many: bool = False


@dataclass(frozen=True)
class Tagged:
    token: Token
    head: Head
    opens_clause: bool
    span: str = ""
    opens_span: bool = False
    chance: float = 1
    """Of the less certain of its two labels."""
    aside: float = 0
    """The chance that its clause is only a remark."""


@dataclass(frozen=True)
class Span:
    tag: str
    text: str
    quoted: bool = False
    start: int = 0
    end: int = 0
    """In the clause's text."""


@dataclass(frozen=True)
class Clause:
    act: str
    text: str
    gist: str
    """The clause without the names and values in it: what kind of thing it asks for."""
    spans: tuple[Span, ...] = ()
    link: str = ""
    many: bool = False
    chance: float = 1
    aside: float = 0
    unmarked: tuple[Tagged, ...] = ()
    background: str = ""

    def tagged(self, tags: str) -> list[Span]:
        return [span for span in self.spans if span.tag in tags]

    def all(self, tag: str) -> tuple[str, ...]:
        return tuple(span.text for span in self.tagged(tag))

    def joined(self, tags: str) -> str:
        return " ".join(self.all(tags))

    def stretch(self, tags: str) -> str:
        """From the first such span to the last, with what stands between them."""
        spans = self.tagged(tags)
        return self.text[spans[0].start : spans[-1].end] if len(spans) > 1 else self.joined(tags)

    def between(self, tag: str) -> str:
        """What stands between the first two such spans."""
        spans = self.tagged(tag)
        return self.text[spans[0].end : spans[1].start] if len(spans) > 1 else ""


def clauses_of(goal: str, words: Sequence[Tagged]) -> list[Clause]:
    runs: list[list[Tagged]] = []
    for word in words:
        if word.opens_clause or not runs:
            runs.append([])
        runs[-1].append(word)
    return [_clause(goal, run) for run in runs]


def _clause(goal: str, words: Sequence[Tagged]) -> Clause:
    runs: list[list[Tagged]] = []
    for previous, word in zip([None, *words], words, strict=False):
        if not word.span:
            continue
        # Two names or values are never written side by side without a comma, a quote or a word between.
        apart = (word.opens_span and (word.span == "K" or word.token.quoted)) or (
            previous and previous.token.quoted and word.opens_span
        )
        if apart or previous is None or previous.span != word.span:
            runs.append([])
        runs[-1].append(word)
    # Quotes mark a value's end exactly.
    runs = [run[:1] if run[0].token.quoted and run[0].span == "V" else run for run in runs]
    whole = goal[words[0].token.start : words[-1].token.end]
    text = whole.strip(_JOINTS)
    origin = words[0].token.start + len(whole) - len(whole.lstrip(_JOINTS))
    spans = tuple(
        Span(
            run[0].span,
            _text(goal, run),
            len(run) == 1 and run[0].token.quoted,
            max(0, run[0].token.start - origin),
            run[-1].token.end - origin,
        )
        for run in runs
    )
    general = groupby(words, lambda word: word.span not in ("V", "R", "P", "X", "B"))
    gist = " ".join(_text(goal, list(run)) for keep, run in general if keep)
    head = words[0].head
    return Clause(
        head.act,
        text,
        gist.strip(_JOINTS),
        spans,
        head.link,
        head.many,
        min((word.chance for word in words if word.span), default=words[0].chance),
        words[0].aside,
        tuple(word for word in words if not word.span),
    )


def _text(goal: str, words: Sequence[Tagged]) -> str:
    return words[0].token.text if len(words) == 1 else goal[words[0].token.start : words[-1].token.end]
