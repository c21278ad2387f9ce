"""Turns the policy's hand-written rules off, one at a time, and replays the errands in which each spoke."""

import inspect
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from types import FunctionType
from typing import Any, get_args
from unittest.mock import patch

from tabhand.decision.builtin import pursuit
from tabhand.lab.graphs.replay import Outcome

Errands = Mapping[str, Callable[[], Outcome]]


@dataclass(frozen=True)
class Cost:
    rule: str
    spoke: int
    """In how many of the errands that pass."""
    lost: list[str]
    """Those that take other steps without it."""


def _policy_modules() -> list[Any]:
    return [m for name, m in sys.modules.items() if name.startswith(pursuit.__name__.rpartition(".")[0])]


def rules() -> dict[str, FunctionType]:
    """A rule is a function that answers yes or no, or that may have no answer."""
    found = {}
    for module in (m for m in _policy_modules() if m.__name__.startswith(pursuit.__name__)):
        for name, function in inspect.getmembers(module, inspect.isfunction):
            returns = function.__annotations__.get("return")
            may_pass = returns is bool or type(None) in get_args(returns)
            if may_pass and function.__module__ == module.__name__:
                found[f"{module.__name__.rpartition('.')[2]}.{name}"] = function
    return {name: each for name, each in found.items() if not inspect.isgeneratorfunction(each)}


@contextmanager
def _replaced(function: FunctionType, other: Callable[..., object]) -> Iterator[None]:
    with ExitStack() as patches:
        for module in _policy_modules():
            if getattr(module, function.__name__, None) is function:
                patches.enter_context(patch.object(module, function.__name__, other))
        yield


def costs(errands: Errands) -> Iterator[Cost]:
    """A rule that is off gives its commonest answer. One that never gave another was not put to the test."""
    known, now = rules(), [""]
    answers: dict[str, dict[str, Counter[bool]]] = defaultdict(lambda: defaultdict(Counter))

    def listening(name: str) -> Callable[..., object]:
        def call(*arguments: Any, **options: Any) -> object:
            answer = known[name](*arguments, **options)
            answers[name][now[0]][bool(answer)] += 1
            return answer

        return call

    passing = []
    with ExitStack() as patches:
        for name, function in known.items():
            patches.enter_context(_replaced(function, listening(name)))
        for now[0], replay in errands.items():
            passing += [now[0]] * (replay() == "pass")
    for name, function in known.items():
        total = sum(answers[name].values(), Counter[bool]())
        usual = total[True] > total[False] if function.__annotations__["return"] is bool else None
        spoke = [errand for errand in passing if answers[name][errand][not usual]]
        with _replaced(function, _always(usual)):
            lost = [errand for errand in spoke if not _passes(errands[errand])]
        yield Cost(name, len(spoke), lost)


def _always(answer: object) -> Callable[..., object]:
    return lambda *_, **__: answer


def _passes(replay: Callable[[], Outcome]) -> bool:
    try:
        return replay() == "pass"
    except (AttributeError, RecursionError, TypeError):  # Its callers count on an answer.
        return False
