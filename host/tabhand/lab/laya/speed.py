"""Times a step of ours against plain `laya.predict`, and counts how often the two choose differently."""

import statistics
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from random import Random
from threading import Event
from time import perf_counter
from typing import Any, TypeVar

from tabhand.agent.interfaces import Situation
from tabhand.decision.builtin import model as builtin
from tabhand.decision.builtin.policy import BuiltinPolicy
from tabhand.decision.laya import runtimes
from tabhand.decision.laya.asking import Interview, Laya
from tabhand.decision.laya.fitting import fit, head_size
from tabhand.decision.laya.formats import TARGET_QUESTIONS
from tabhand.decision.laya.loading import Local, prepare
from tabhand.decision.laya.request import OPERATIONS, build
from tabhand.lab.laya.bookings import Example, flow
from tabhand.protocol.base import TabhandError
from tabhand.protocol.settings import Settings

T = TypeVar("T")


@dataclass(frozen=True)
class Sample:
    plain_seconds: float
    our_seconds: float
    builtin_cold_seconds: float
    builtin_warm_seconds: float
    differs: list[bool]
    """For each question, on the same tokens."""
    drift: float
    """The largest difference in any probability."""


def measure(model: str | None = None, steps: int = 4) -> list[str]:
    """The report's lines. Without a model, a base-sized checkpoint with an untrained head is made."""
    runtimes.require("torch")
    import laya

    with tempfile.TemporaryDirectory() as scratch:
        if model is None:
            from tabhand.lab.laya.checkpoint import make_base_sized

            make_base_sized(Path(scratch))
        ours = prepare(Settings(model=model or scratch, runtime="torch"))
        if not isinstance(ours, Local):
            raise TabhandError("bad_request", "This benchmark needs a checkpoint, not an endpoint.")
        try:
            engine = ours.backend.engine()
            agent = laya.load(str(ours.checkpoint.folder))
            agent.predict("Warm up.", {"ready": {"type": "noul", "instructions": "Is it ready?"}})
            samples = [_sample(example, agent, ours.laya) for example in islice(_examples(), steps)]
        finally:
            ours.close()
    return [
        f"{model or 'ModernBERT-base with an untrained head'}: {steps} steps, 45 elements",
        *_report(samples, engine),
    ]


def _examples() -> Iterator[Example]:
    random = Random(1)
    while True:
        yield from (example for example in flow(random) if example.right)


def _sample(example: Example, agent: Any, laya: Laya) -> Sample:
    situation, right = example.situation, example.right
    assert right

    def step() -> None:
        # Always two questions. An untrained head would often pick WAIT, which needs only one.
        request = build(situation, laya.format, laya.wording)
        interview = Interview(laya, request.state, request.questions, Event())
        interview.choice("operation")
        interview.choice(TARGET_QUESTIONS[OPERATIONS[right.operation]])

    request = build(situation, laya.format, laya.wording)
    questions = request.questions
    state = fit(request.state, max(head_size(q, laya.budget) for q in questions.values()), laya.budget).state
    plain_seconds, plain = _timed(lambda: agent.predict(state, questions, head_max_len=laya.budget.head))
    our_seconds, _ = _timed(step)
    answers = laya.ask(state, questions, Event())["answers"]
    pairs = [(plain["answers"][name], answers[name]) for name in questions]
    return Sample(
        plain_seconds,
        our_seconds,
        *_builtin_seconds(situation),
        differs=[a["choice"] != b["choice"] for a, b in pairs],
        drift=max(
            abs(p - b["probabilities"][key]) for a, b in pairs for key, p in a["probabilities"].items()
        ),
    )


def _builtin_seconds(situation: Situation) -> tuple[float, float]:
    """A fresh model has cached nothing from this table; at the second step it has."""
    builtin.unload()
    model = builtin.load()
    model.rank("warm up", ["the runtime"])
    cold, _ = _timed(lambda: BuiltinPolicy(situation.goal, model).choose(situation))
    warm, _ = _timed(lambda: BuiltinPolicy(situation.goal, model).choose(situation))
    return cold, warm


def _timed(work: Callable[[], T]) -> tuple[float, T]:
    started = perf_counter()
    result = work()
    return perf_counter() - started, result


def _report(samples: list[Sample], engine: str) -> Iterator[str]:
    rows = {
        "laya.predict, all questions": [s.plain_seconds for s in samples],
        f"Tabhand on {engine}": [s.our_seconds for s in samples],
        "Built-in model, cold cache": [s.builtin_cold_seconds for s in samples],
        "Built-in model, warm cache": [s.builtin_warm_seconds for s in samples],
    }
    plain = statistics.mean(s.plain_seconds for s in samples)
    for name, seconds in rows.items():
        mean = statistics.mean(seconds)
        yield f"{name:<40} {mean * 1000:>9.1f} ms a step {plain / mean:>8.1f}x"
    differs = [flag for sample in samples for flag in sample.differs]
    yield f"The choice differs on {sum(differs)} of {len(differs)} questions."
    yield f"No probability differs by more than {max(s.drift for s in samples):.4f}."
