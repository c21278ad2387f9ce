"""Holds Laya against the built-in model on recorded tables, on the machine where both would run."""

import time
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import median
from threading import Event

from pydantic import BaseModel, TypeAdapter

from tabhand.agent.interfaces import NO_WAITING, Consult, Decision, Policy, Proceed, Situation
from tabhand.decision.builtin import model
from tabhand.decision.builtin.grounding import plans_of
from tabhand.decision.builtin.policy import BuiltinPolicy
from tabhand.decision.laya.loading import Foreign, Local, prepare
from tabhand.decision.laya.policy import LayaPolicy
from tabhand.protocol.settings import Settings
from tabhand.protocol.table import Page

TABLES = Path(__file__).with_name("tables.json")
# One or two more right answers may be luck, and a longer wait costs more than they save.
_LEAST_GAIN = 3
_MOST_SECONDS = 2


class Recorded(BaseModel):
    page: Page
    goals: dict[str, list[int]]
    """Each with the elements that are a right first step."""


Recordings = TypeAdapter(list[Recorded])


@dataclass(frozen=True)
class Answer:
    is_right: bool
    decision: Decision
    seconds: float


@dataclass(frozen=True)
class Score:
    name: str
    right: int
    seconds: float
    """The median for a step."""
    right_under_auto: int | None = None
    settings: Settings | None = None
    """Those under which Laya runs as it did here."""


def cases() -> list[tuple[str, Page, list[int]]]:
    tables = Recordings.validate_json(TABLES.read_bytes())
    return [(goal, table.page, right) for table in tables for goal, right in table.goals.items()]


def _answer(policy: Policy, situation: Situation, right: list[int]) -> Answer:
    started = time.perf_counter()
    decision = policy.choose(situation)
    seconds = time.perf_counter() - started
    if isinstance(decision, Proceed):
        return Answer(decision.moves[0].action.index in right, decision, seconds)
    # The field is the right one, and only its value is asked for.
    asks = isinstance(decision, Consult) and decision.question.kind == "value" and decision.question
    return Answer(bool(asks and set(asks.candidates) & set(right)), decision, seconds)


def _under_auto(own: Answer, other: Answer) -> Answer:
    is_unsure = isinstance(own.decision, Proceed) and not own.decision.sure
    return other if is_unsure and isinstance(other.decision, Proceed) else own


def _score(name: str, answers: list[Answer]) -> Score:
    return Score(name, sum(a.is_right for a in answers), median(a.seconds for a in answers))


def _laya(goal: str, laya: Local | Foreign) -> Policy:
    builtin = model.load()
    return LayaPolicy(laya.laya, builtin.rank, plans_of(builtin.reader(goal).parse(goal)))


def scores(settings: Settings) -> Iterator[Score]:
    """The built-in model's, the checkpoint's, and then that of its int8 copy if this machine uses one."""
    prepare(settings)  # If Laya is missing, that is said before any work.
    asked = cases()

    def answers(policy: Callable[[str], Policy], stop: Event) -> list[Answer]:
        return [_answer(policy(goal), Situation(goal, page, stop=stop), right) for goal, page, right in asked]

    own = answers(lambda goal: BuiltinPolicy(goal, model.load()), NO_WAITING)
    yield _score("built-in", own)
    for int8 in (False, True):
        chosen = settings.model_copy(update={"int8": int8})
        with closing(prepare(chosen)) as laya:
            engine = laya.backend.engine() if isinstance(laya, Local) else "endpoint"
            if int8 and not engine.endswith("int8)"):
                return
            theirs = answers(partial(_laya, laya=laya), Event())
        score, team = _score(f"Laya on {engine}", theirs), map(_under_auto, own, theirs)
        yield Score(score.name, score.right, score.seconds, sum(a.is_right for a in team), chosen)


def helpful(builtin: Score, others: list[Score]) -> Score | None:
    """The one with which `auto` does best, if that is clearly better and quick enough."""
    quick = (s for s in others if s.seconds <= _MOST_SECONDS)
    best = max(quick, key=lambda s: (s.right_under_auto or 0, -s.seconds), default=None)
    return best if best and (best.right_under_auto or 0) >= builtin.right + _LEAST_GAIN else None
