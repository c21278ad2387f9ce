"""A goal as clauses with marked spans. fixtures/training/README.md defines the acts and the spans."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from tabhand.goals.tokens import Token

ACTS = (  # noqa: SIM905
    "open do create fill set post append check uncheck on off search sort filter submit no info ask write "
    "double hover drag upload key scroll back reload wait"
).split()
SPANS = "TVRKOQXPW"


@dataclass(frozen=True)
class Tagged:
    token: Token
    act: str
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


@dataclass(frozen=True)
class Clause:
    act: str
    text: str
    gist: str
    """The clause without the names and values in it: what kind of thing it asks for."""
    spans: tuple[Span, ...] = ()
    chance: float = 1
    aside: float = 0

    def all(self, tag: str) -> tuple[str, ...]:
        return tuple(span.text for span in self.spans if span.tag == tag)

    def stretch(self, tag: str) -> str:
        """From the first such span to the last, with what stands between them."""
        texts = self.all(tag)
        return (
            self.text[self.text.find(texts[0]) : self.text.rfind(texts[-1]) + len(texts[-1])] if texts else ""
        )

    def joined(self, tag: str) -> str:
        return " ".join(self.all(tag))


@dataclass(frozen=True)
class Reading:
    clauses: list[Clause]
    doubt: float
    """How much less likely it is than the best reading, as a logarithm."""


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
            previous and previous.token.quoted and (word.opens_span or word.span != "V")
        )
        if apart or previous is None or previous.span != word.span:
            runs.append([])
        runs[-1].append(word)
    # Quotes mark a value's end exactly.
    runs = [run[:1] if run[0].token.quoted and run[0].span == "V" else run for run in runs]
    spans = tuple(Span(run[0].span, _text(goal, run), len(run) == 1 and run[0].token.quoted) for run in runs)
    general = groupby(words, lambda word: word.span not in ("V", "R", "P", "X"))
    gist = " ".join(_text(goal, list(run)) for keep, run in general if keep)
    chance = min((word.chance for word in words if word.span), default=words[0].chance)
    return Clause(
        words[0].act, _text(goal, words).strip(_JOINTS), gist.strip(_JOINTS), spans, chance, words[0].aside
    )


_JOINTS = " ,.;:>-=，。；：、"


def _text(goal: str, words: Sequence[Tagged]) -> str:
    return words[0].token.text if len(words) == 1 else goal[words[0].token.start : words[-1].token.end]
