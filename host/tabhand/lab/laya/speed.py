"""Times a step of ours against plain `laya.predict`, and counts how often the two choose differently."""

import os
import statistics
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from random import Random
from threading import Event
from time import perf_counter, process_time
from typing import Any, NamedTuple, TypeVar
from unittest.mock import patch

import psutil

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


class Seconds(NamedTuple):
    wall: float
    cpu: float


@dataclass(frozen=True)
class Sample:
    plain_seconds: Seconds
    our_seconds: Seconds
    builtin_cold_seconds: Seconds
    builtin_warm_seconds: Seconds
    differs: list[bool]
    """For each question, on the same tokens."""
    drift: float
    """The largest difference in any probability."""


def measure(model: str | None, steps: int) -> list[str]:
    """The report's lines. Without a model, a base-sized checkpoint with an untrained head is made."""
    runtimes.require("torch")
    import laya

    # The int8 copy is made in the scratch folder, not among the user's own.
    with tempfile.TemporaryDirectory() as scratch, patch.dict(os.environ, TABHAND_HOME=scratch):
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


def _builtin_seconds(situation: Situation) -> tuple[Seconds, Seconds]:
    """A fresh model has cached nothing from this table; at the second step it has."""
    builtin.unload()
    model = builtin.load()
    model.rank("warm up", ["the runtime"])
    cold, _ = _timed(lambda: BuiltinPolicy(situation.goal, model).choose(situation))
    warm, _ = _timed(lambda: BuiltinPolicy(situation.goal, model).choose(situation))
    return cold, warm


def _timed(work: Callable[[], T]) -> tuple[Seconds, T]:
    children = psutil.Process().children()

    def cpu() -> float:
        return process_time() + float(sum(sum(child.cpu_times()[:2]) for child in children))

    cpu_before, started = cpu(), perf_counter()
    result = work()
    return Seconds(perf_counter() - started, cpu() - cpu_before), result


def _report(samples: list[Sample], engine: str) -> Iterator[str]:
    rows = {
        "laya.predict, all questions": [s.plain_seconds for s in samples],
        f"Tabhand on {engine}": [s.our_seconds for s in samples],
        "Built-in model, cold cache": [s.builtin_cold_seconds for s in samples],
        "Built-in model, warm cache": [s.builtin_warm_seconds for s in samples],
    }
    means = {name: Seconds(*map(statistics.mean, zip(*row, strict=True))) for name, row in rows.items()}
    plain = next(iter(means.values()))
    yield f"{'Mean of a step':<38}{'wall ms':>10}{'faster':>9}{'CPU ms':>10}{'less':>9}"
    for name, mean in means.items():
        cells = (
            f"{own * 1000:>10.1f}{base / max(own, 1e-6):>8.1f}x"
            for own, base in zip(mean, plain, strict=True)
        )
        yield f"{name:<38}{''.join(cells)}"
    differs = [flag for sample in samples for flag in sample.differs]
    yield f"The choice differs on {sum(differs)} of {len(differs)} questions."
    yield f"No probability differs by more than {max(s.drift for s in samples):.4f}."
