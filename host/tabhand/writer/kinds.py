"""Cuts a goal into what Tabhand does itself and what needs the writer, and tells which kind of writing."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from pathlib import Path
from typing import Literal, get_args

import numpy as np
from numpy.typing import NDArray

from tabhand.decision.builtin.meaning import Meaning
from tabhand.goals.clauses import Clause

Kind = Literal["summary", "draft", "rewrite", "plan"]

_KINDS: tuple[Kind, ...] = get_args(Kind)
_RIDGE = 0.3


@dataclass(frozen=True)
class Part:
    kind: Kind | None
    """None for clauses that need no writer."""
    text: str


@lru_cache(2)
def _fitted(meaning: Meaning) -> tuple[list[str], NDArray[np.float64]]:
    """The examples, and how nearness to each speaks for each kind: a kernel ridge regression."""
    by_kind = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    examples = [example for kind in _KINDS for example in by_kind[kind]]
    meaning.learn(examples)
    nearness = np.array([[meaning.plain(one, other) for other in examples] for one in examples])
    truth = np.array([[example in by_kind[kind] for kind in _KINDS] for example in examples], float)
    return examples, np.linalg.solve(nearness + _RIDGE * np.eye(len(examples)), truth)


def kind_of(request: str, meaning: Meaning) -> Kind:
    examples, weights = _fitted(meaning)
    meaning.learn([request, *examples])
    scores = np.array([meaning.plain(request, example) for example in examples]) @ weights
    return _KINDS[int(scores.argmax())]


def prohibitions(clauses: Sequence[Clause]) -> list[str]:
    return [clause.text for clause in clauses if clause.act == "no"]


def parts_of(clauses: Sequence[Clause], meaning: Meaning) -> list[Part]:
    """In order. A goal of which any part needs a plan is planned as a whole."""
    parts = []
    for writes, run in groupby(
        (c for c in clauses if c.act not in ("no", "info")), lambda c: c.act == "write"
    ):
        text = ", ".join(clause.text for clause in run)
        parts.append(Part(kind_of(text, meaning) if writes else None, text))
    return next(([part] for part in parts if part.kind == "plan"), parts)
