"""The loaded built-in model."""

from collections.abc import Sequence
from functools import cache

from tabhand.decision.builtin import weights
from tabhand.decision.builtin.encoder import EnglishEncoder
from tabhand.protocol.base import TabhandError


class Model:
    def __init__(self) -> None:
        self._encoder = EnglishEncoder()

    def rank(self, text: str, options: Sequence[str]) -> list[float]:
        """How relevant each option is to the text; higher is better."""
        vectors = self._encoder.embed([text, *options])
        return [float(score) for score in vectors[1:] @ vectors[0]]


@cache
def load() -> Model:
    if problem := weights.problem():
        raise TabhandError("model_unavailable", problem)
    return Model()


def unload() -> None:
    load.cache_clear()
