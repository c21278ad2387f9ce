"""Reads the marked-up goals and the concepts that fixtures/training/README.md describes."""

import re
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

from tabhand.language.clauses import ACTS, SPANS, Clause, Head, Tagged, clauses_of
from tabhand.text.tokens import tokenize

MARK = re.compile(
    rf"\{{(?P<link>[<>]?)(?P<act>[a-z]+)(?P<many>\*?)\}} ?|\[(?P<span>[{SPANS}]) (?P<text>[^\]]*)\]"
)


def lines(path: Path) -> Iterator[str]:
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.strip() and not line.startswith("#"):
            yield line.strip()


def parse(line: str) -> tuple[str, list[Tagged]]:
    """The goal as typed, and its words with their labels."""
    goal, done = "", 0
    acts: list[tuple[int, Head]] = []
    spans: list[tuple[int, int, str]] = []
    for mark in MARK.finditer(line):
        goal += line[done : mark.start()]
        done = mark.end()
        if act := mark.group("act"):
            if act not in ACTS:
                raise ValueError(f"{act} is not an act: {line}")
            acts.append((len(goal), Head(act, mark["link"], bool(mark["many"]))))
        else:
            spans.append((len(goal), len(goal) + len(mark.group("text")), mark.group("span")))
            goal += mark.group("text")
    goal += line[done:]
    if not acts or acts[0][0]:
        raise ValueError(f"a goal must start with an act: {line}")
    words: list[Tagged] = []
    last_clause, last_span = None, None
    for token in tokenize(goal):
        # Punctuation between clauses is written on either side of the mark; it counts to the first.
        joint = bool(words) and not token.quoted and not any(c.isalnum() for c in token.text)
        span = next((s for s in spans if s[0] < token.end and token.start < s[1]), None)
        clause = last_clause if joint and not span else [a for a in acts if a[0] <= token.start][-1]
        assert clause
        words.append(
            Tagged(
                token,
                clause[1],
                clause != last_clause,
                span[2] if span else "",
                bool(span) and span != last_span,
            )
        )
        last_clause, last_span = clause, span
    return goal, words


def is_for_tuning(line: str) -> bool:
    """One written goal in 24 is left out of training, to choose settings without the held-out set.

    A goal of a few words stays in: it is one that people type, and nothing else in the data says it.
    """
    return len(MARK.sub(r"\g<text>", line).encode()) > 24 and zlib.crc32(line.encode()) % 24 == 0


def read_clauses(line: str) -> list[Clause]:
    return clauses_of(*parse(line))


def read_goals(folder: Path) -> dict[str, list[str]]:
    """Marked-up lines by language."""
    goals: dict[str, list[str]] = {}
    for path in sorted(folder.glob("*.txt")):
        goals.setdefault(path.stem.split("-")[0], []).extend(lines(path))
    return goals


@dataclass(frozen=True)
class Concept:
    kind: str
    labels: tuple[str, ...]
    sayings: tuple[str, ...]
    ways: tuple[str, ...]


def entries(part: str) -> tuple[str, ...]:
    return tuple(entry.strip() for entry in part.split(";") if entry.strip())


def _merged(old: Concept, new: Concept) -> Concept:
    parts = ((old.labels, new.labels), (old.sayings, new.sayings), (old.ways, new.ways))
    return Concept(old.kind, *(tuple(dict.fromkeys(first + second)) for first, second in parts))


def read_concepts(folder: Path) -> list[Concept]:
    """A line in a `more-` file extends the concept of its kind and first label, if there is one."""
    concepts: list[Concept] = []
    for path in sorted((folder / "concepts").glob("*.txt"), key=lambda p: (p.stem.startswith("more-"), p)):
        earlier = {(c.kind, c.labels[0]): number for number, c in reversed(list(enumerate(concepts)))}
        for line in lines(path):
            kind, labels, sayings, ways = [*line.split("::"), ""][:4]
            new = Concept(kind.strip(), entries(labels), entries(sayings), entries(ways))
            number = earlier.get((new.kind, new.labels[0])) if path.stem.startswith("more-") else None
            if number is None:
                concepts.append(new)
            else:
                concepts[number] = _merged(concepts[number], new)
    return concepts


def split_concepts(concepts: Sequence[Concept]) -> tuple[list[Concept], list[Concept]]:
    random, seen, unseen = Random(0), [], []
    for concept in concepts:
        sayings = random.sample(concept.sayings, len(concept.sayings))
        cut = len(sayings) if random.random() < 0.08 else len(sayings) // 4
        if cut:
            unseen.append(replace(concept, sayings=tuple(sayings[:cut])))
        if cut < len(sayings):
            seen.append(replace(concept, sayings=tuple(sayings[cut:])))
    return seen, unseen
