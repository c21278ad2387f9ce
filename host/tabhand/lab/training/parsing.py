"""Holds the parser's trees against those of marked-up goals."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, fields, is_dataclass
from statistics import median

from tabhand.intent.records import One, Records
from tabhand.intent.tree import (
    ForEach,
    Gesture,
    Goal,
    If,
    Literal,
    Read,
    Set,
    Step,
    Submit,
    Toggle,
    walk,
    writes,
)
from tabhand.lab.markup import parse, read_clauses
from tabhand.language.parser import Parse
from tabhand.language.trees import goal_of
from tabhand.text.lexicon import FILLERS
from tabhand.text.words import words

# The page settles these: the ranker reads the whole clause, whichever of its words were marked.
_SETTLED_BY_PAGE = {"target", "place", "widget", "kind", "what", "forbidden"}


def _form(part: object, is_sent: bool, ignored: set[str]) -> object:
    """Without case and function words. A value is compared as it stands, since it is typed."""
    if isinstance(part, Literal):
        return part.text
    if isinstance(part, str):
        return tuple(word for word in words(part) if word not in FILLERS)
    if isinstance(part, tuple):
        return tuple(_form(each, is_sent, ignored) for each in part)
    if not is_dataclass(part):
        return part
    own = {f.name: getattr(part, f.name) for f in fields(part) if f.compare}
    # Where the goal itself says to save, entering a value and setting it are one.
    if is_sent and isinstance(part, Toggle):
        own["saves"] = True
    if is_sent and isinstance(part, Set) and part.how == "fill":
        own["how"] = "set"
    if ignored and isinstance(part, Goal):
        own["bans"] = len(part.forbidden)
    if (
        ignored
        and isinstance(part, Step | Read)
        and part.records
        and part.records == Records(part.records.kind, take=One())
    ):
        own["records"] = None
    kept = {
        name: value
        for name, value in own.items()
        if name not in ignored or (name == "kind" and isinstance(part, Gesture))
    }
    return type(part).__name__, *((name, _form(value, is_sent, ignored)) for name, value in kept.items())


@dataclass
class Measures:
    count: int = 0
    nested: int = 0
    exact: int = 0
    right: int = 0
    right_nested: int = 0
    among_three: int = 0
    wrong_unasked: int = 0
    wrong_unasked_writes: int = 0
    needlessly_asked: int = 0
    seconds: list[float] = field(default_factory=list)
    wrong: list[tuple[str, Parse]] = field(default_factory=list)

    def shares(self) -> dict[str, float]:
        return {
            "cases": self.count,
            "nested": self.nested / self.count,
            "wholly right": self.exact / self.count,
            "right but for the control's words": self.right / self.count,
            "the same, of nested goals": self.right_nested / max(1, self.nested),
            "the same, among the best three": self.among_three / self.count,
            "wrong without a question": self.wrong_unasked / self.count,
            "the same, where the reading writes": self.wrong_unasked_writes / self.count,
            "needlessly asked about": self.needlessly_asked / self.count,
        }

    @property
    def median_ms(self) -> float:
        return 1000 * median(self.seconds)


def is_same(read: Goal, right: Goal, exactly: bool = False) -> bool:
    is_sent = any(isinstance(node, Submit) for node in walk(right.root))
    ignored = set() if exactly else _SETTLED_BY_PAGE
    return _form(read, is_sent, ignored) == _form(right, is_sent, ignored)


def measure(read: Callable[[str], Parse], lines: Sequence[str]) -> Measures:
    measures = Measures(len(lines))
    for line in lines:
        right, started = goal_of(read_clauses(line)).goal, time.perf_counter()
        parsed = read(parse(line)[0])
        measures.seconds.append(time.perf_counter() - started)
        is_right = is_same(parsed.goal, right)
        is_nested = any(
            isinstance(n, ForEach | If)
            or (isinstance(n, Step) and any(isinstance(v, Read) for v in n.values))
            for n in walk(right.root)
        )
        measures.nested += is_nested
        measures.exact += is_same(parsed.goal, right, exactly=True)
        measures.right += is_right
        measures.right_nested += is_right and is_nested
        measures.among_three += any(is_same(reading.goal, right) for reading in parsed.readings[:3])
        measures.needlessly_asked += is_right and parsed.needs_asking
        measures.wrong_unasked += not (is_right or parsed.needs_asking)
        measures.wrong_unasked_writes += not (is_right or parsed.needs_asking) and writes(parsed.goal.root)
        measures.wrong += [] if is_right else [(line, parsed)]
    return measures
