"""Turns feature tables into calibrated probabilities, with "none of these" among them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from tabhand.agent.interfaces import Choice
from tabhand.models.layers import Floats, Weights, perceptron, softmax

T = TypeVar("T")
NONE = "none"


def probabilities(weights: Weights, name: str, table: Floats, prior: Floats | float = 0) -> list[float]:
    """The stored output layer already carries the temperature. `prior` is added to the scores."""
    return [float(p) for p in softmax(perceptron(weights, name, table)[:, 0] + prior)]


@dataclass(frozen=True)
class Ranking(Generic[T]):
    ranked: Sequence[tuple[T, float]] = ()
    """The likeliest first."""
    keys: Sequence[str] = ()
    none: float = 1

    @classmethod
    def of(cls, items: Sequence[T], keys: Sequence[str], chances: Sequence[float]) -> "Ranking[T]":
        """`chances` ends with that of none."""
        order = sorted(range(len(items)), key=lambda number: -chances[number])
        return cls([(items[n], chances[n]) for n in order], [keys[n] for n in order], chances[-1])

    @property
    def best(self) -> T | None:
        """Several near-synonyms may each be less likely than none, and together more."""
        return self.ranked[0][0] if self.ranked and (self.chance >= self.none or self._is_shared) else None

    @property
    def _is_shared(self) -> bool:
        return self.none < 0.45 and 0.25 < self.chance < self.none

    @property
    def chance(self) -> float:
        return self.ranked[0][1] if self.ranked else 0

    def without_none(self) -> "Ranking[T]":
        """For when something must be chosen, and a wrong choice is harmless."""
        total = sum(chance for _, chance in self.ranked) or 1
        return Ranking([(item, chance / total) for item, chance in self.ranked], self.keys, 0)

    def weighted(self, factor: Callable[[T], float]) -> "Ranking[T]":
        """Each chance times its factor. The result is a ranking of merit, which need not sum to one."""
        chances = [min(1, chance * factor(item)) for item, chance in self.ranked]
        kept = [number for number, chance in enumerate(chances) if chance]
        items, keys = [self.ranked[n][0] for n in kept], [self.keys[n] for n in kept]
        return Ranking.of(items, keys, [*(chances[n] for n in kept), self.none])

    def favouring(self, items: Mapping[str, T], least: float) -> "Ranking[T]":
        """These items, by their keys, have at least that chance, whether or not they were ranked."""
        merged = dict(zip(self.keys, self.ranked, strict=True))
        merged |= {key: (item, max(least, merged.get(key, (item, 0))[1])) for key, item in items.items()}
        ranked = merged.values()
        return Ranking.of([item for item, _ in ranked], list(merged), [*(p for _, p in ranked), self.none])

    def expected(self, odds: float) -> "Ranking[T]":
        """With what the scorer can't know: how much likelier it is that the answer is here at all."""
        total = 1 - self.none + self.none / odds
        return Ranking(
            [(item, chance / total) for item, chance in self.ranked], self.keys, self.none / odds / total
        )

    @property
    def choice(self) -> Choice:
        if self._is_shared:
            return self.without_none().choice
        chances = {key: chance for key, (_, chance) in zip(self.keys, self.ranked, strict=True)} | {
            NONE: self.none
        }
        return Choice(max(chances, key=chances.__getitem__), list(chances), chances)
