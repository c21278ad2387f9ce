"""The built-in model: an encoder and the heads trained on it, for English and for other languages."""

import re
from collections.abc import Sequence
from functools import cache, cached_property, lru_cache
from pathlib import Path
from threading import Lock
from typing import TypeVar

from tabhand.decision.builtin import ranker, record_features
from tabhand.decision.builtin.controls import Control, View
from tabhand.decision.builtin.features import Question, Role
from tabhand.decision.builtin.scorer import Ranking, probabilities
from tabhand.decision.builtin.tasks import Task
from tabhand.language.parser import Parser
from tabhand.models import weights
from tabhand.models.encoder import Encoder
from tabhand.models.layers import Weights, linear, read_weights
from tabhand.models.meaning import Meaning
from tabhand.protocol.base import TabhandError
from tabhand.protocol.table import Element
from tabhand.text.tokens import CJK, tokenize

Record = TypeVar("Record", bound=record_features.Titled)


class Reader:
    """Parses goals and scores pages with one encoder."""

    def __init__(self, encoder: Encoder, trained: Path, heads: Weights) -> None:
        self.meaning = Meaning(encoder, heads)
        self.is_english = encoder.model is weights.ENGLISH
        self.parse = Parser(encoder.model, trained).parse
        self._heads = heads
        self._ranker = read_weights(trained / f"{encoder.model.name}-ranker.npz")
        is_tuned = any(name.startswith("encoder.") for name in self._ranker)
        own = Encoder(encoder.model, self._ranker) if is_tuned else encoder
        self._ranking = Meaning(own, {**heads, **self._ranker})

    def control(self, task: Task, view: View, among: Sequence[Control]) -> Ranking[Control]:
        """Which control does what the task asks."""
        return self.rank("control", task, view, among)

    def way(self, task: Task, view: View, among: Sequence[Control]) -> Ranking[Control]:
        """Which control leads towards it."""
        return self.rank("way", task, view, among)

    def rank(
        self, role: Role, task: Task, view: View, among: Sequence[Control], after: Element | None = None
    ) -> Ranking[Control]:
        return ranker.rank(self._ranker, Question(task, view, self._ranking, role, after), among)

    def record(self, phrase: str, records: Sequence[Record]) -> Ranking[Record]:
        """Which record the phrase picks."""
        if not records:
            return Ranking()
        numbers = record_features.shortlist(phrase, records, self.meaning)
        kept = [records[number] for number in numbers]
        chances = probabilities(self._heads, "record", record_features.table(phrase, kept, self.meaning))
        return Ranking.of(kept, [f"record {number + 1}" for number in numbers], chances)


def own_words(goal: str) -> str:
    """The goal without quotations, addresses, numbers and names, which say nothing of its language."""
    own = [t.text for t in tokenize(goal) if not t.quoted and not re.search(r"[\d@/_]|\w-\w+-\w", t.text)]
    plain = [*own[:1], *(word for word in own[1:] if not word.istitle())]
    return " ".join(plain if sum(map(str.isalpha, plain)) > 2 else own)


class Model:
    def __init__(self, trained: Path = weights.TRAINED) -> None:
        self._trained = trained
        self._encoder = Encoder(weights.ENGLISH)
        self._heads = read_weights(trained / "english-heads.npz")
        self.english = Reader(self._encoder, trained, self._heads)
        self.is_english = lru_cache(8)(self._is_english)  # the judge asks at every step

    @cached_property
    def _multilingual(self) -> Reader:
        try:
            encoder = Encoder(weights.MULTILINGUAL)
        except Exception as error:
            raise _damaged() from error
        return Reader(encoder, self._trained, read_weights(self._trained / "multilingual-heads.npz"))

    def _is_english(self, goal: str) -> bool:
        own = own_words(goal)
        is_latin = not re.match(f"[{CJK}]", own)
        return is_latin and bool(linear(self._heads, "foreign", self._encoder.embed([own]))[0, 0] < 0)

    def reader(self, goal: str) -> Reader:
        return (
            self.english
            if self.is_english(goal) or not weights.MULTILINGUAL.is_fetched()
            else self._multilingual
        )

    def rank(self, text: str, options: Sequence[str]) -> list[float]:
        """How relevant each option is to the text; higher is better."""
        meaning = self.reader(text).meaning
        meaning.learn([text, *options])
        return [max(meaning.plain(text, option), meaning.alike(text, option)) for option in options]


def _damaged() -> TabhandError:
    return TabhandError(
        "model_unavailable", "The built-in model's files are damaged: run `tabhand install` to mend them."
    )


# The popup warms the model while the first goal may already be on its way.
_loading = Lock()


def load() -> Model:
    with _loading:
        return _load()


@cache
def _load() -> Model:
    if problem := weights.problem():
        raise TabhandError("model_unavailable", problem)
    try:
        return Model()
    except Exception as error:  # onnxruntime and tokenizers raise bare Exceptions
        raise _damaged() from error


def unload() -> None:
    _load.cache_clear()
