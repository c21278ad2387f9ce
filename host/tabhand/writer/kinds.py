"""Tells which kind of writing a request needs, and whether it is about a picture."""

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


@lru_cache(4)
def _fitted(meaning: Meaning, kinds: tuple[str, ...]) -> tuple[list[str], NDArray[np.float64]]:
    """The examples, and how nearness to each speaks for each kind: a kernel ridge regression."""
    by_kind = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    examples = [example for kind in kinds for example in by_kind[kind]]
    meaning.learn(examples)
    nearness = np.array([[meaning.plain(one, other) for other in examples] for one in examples])
    truth = np.array([[example in by_kind[kind] for kind in kinds] for example in examples], float)
    return examples, np.linalg.solve(nearness + _RIDGE * np.eye(len(examples)), truth)


def _nearest(request: str, meaning: Meaning, kinds: tuple[str, ...]) -> int:
    examples, weights = _fitted(meaning, kinds)
    meaning.learn([request, *examples])
    return int((np.array([meaning.plain(request, example) for example in examples]) @ weights).argmax())


def kind_of(request: str, meaning: Meaning) -> Kind:
    return _KINDS[_nearest(request, meaning, _KINDS)]


def is_about_a_picture(request: str, meaning: Meaning) -> bool:
    return _nearest(request, meaning, ("picture", "fact", "way", *_KINDS)) == 0
