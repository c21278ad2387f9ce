"""Tells which kind of writing a request needs."""

import tomllib
from functools import lru_cache
from pathlib import Path
from typing import Literal, get_args

import numpy as np
from numpy.typing import NDArray

from tabhand.models.meaning import Meaning

Kind = Literal["summary", "draft", "rewrite", "plan"]

_KINDS: tuple[Kind, ...] = get_args(Kind)
_RIDGE = 0.3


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
