"""What answering comes to."""

from dataclasses import dataclass

from tabhand.protocol.answers import Quote
from tabhand.protocol.runs import AnswerTable


@dataclass(frozen=True)
class Finding:
    answer: str
    """The value first. Empty if there is none, and then `reason` says why."""
    reason: str
    quotes: tuple[Quote, ...] = ()
    score: float = 1
    several: bool = False
    """It gives the values of several rows that fit alike."""
    named: bool = False
    """The question has the whole of the label, heading or operation, and the value is no switch or record."""
    unsure: bool = False
    """It rests on a guess or on a cell that could not be read, which `reason` names."""
    table: AnswerTable | None = None


def nothing(reason: str) -> Finding:
    return Finding("", reason, score=0)
