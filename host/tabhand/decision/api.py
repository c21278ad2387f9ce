"""Deciding without a browser: what `serve` and `decide` do, for Python programs."""

import math
from collections.abc import Mapping, Sequence
from importlib import import_module
from threading import Event
from typing import Any, Self

from pydantic import ValidationError

from tabhand import settings as stored
from tabhand.agent.interfaces import ClaimDone, Consult, Decision, Policy, Proceed, Situation
from tabhand.agent.validation import check_action, check_choice
from tabhand.decision import browser_step, builtin_answers
from tabhand.decision.builtin import model as builtin
from tabhand.decision.builtin.policy import BuiltinPolicy
from tabhand.decision.catalog import BUILTIN
from tabhand.decision.deciders import rank
from tabhand.decision.laya import runtimes
from tabhand.decision.laya.asking import Interview
from tabhand.decision.laya.loading import Foreign, Local, prepare
from tabhand.decision.laya.policy import LayaPolicy
from tabhand.decision.laya.systemone import (
    Backend,
    BackendError,
    Questions,
    Reply,
    State,
    UnanswerableError,
    choice_answer,
    read_choice,
)
from tabhand.decision.requests import (
    AnyQuestion,
    ChoiceQuestion,
    DecideRequest,
    NoulQuestion,
    Preset,
    ScoreQuestion,
    SystemOneRequest,
    TableRequest,
)
from tabhand.decision.results import ChoiceAnswer, NextStep, NoulAnswer, Result, ScoreAnswer
from tabhand.decision.teamwork import choose_midway
from tabhand.protocol.base import TabhandError
from tabhand.protocol.table import Page

__all__ = [
    "Backend",
    "ChoiceAnswer",
    "ChoiceQuestion",
    "Model",
    "NextStep",
    "NoulAnswer",
    "NoulQuestion",
    "Result",
    "ScoreAnswer",
    "ScoreQuestion",
]


class Model:
    """`builtin`, a checkpoint's name, repo or folder, an endpoint's URL, or a Backend of your own.

    The default is the Laya of the settings where it is installed, and otherwise the built-in model.
    Bad input raises pydantic's ValidationError, and any other failure TabhandError.
    """

    def __init__(self, model: str | Backend | None = None) -> None:
        self._laya: Local | Foreign | None = None
        self.name = BUILTIN
        if model is not None and not isinstance(model, str):
            self._laya, self.name = Foreign(model), type(model).__name__
            return
        settings = stored.load()
        if model == BUILTIN or (model is None and settings.decider == "builtin"):
            return
        try:
            self._laya = prepare(settings.model_copy(update={} if model is None else {"model": model}))
            self.name = model or settings.model
        except TabhandError:
            if model is not None or settings.decider == "laya":
                raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self._laya:
            self._laya.close()

    def load(self) -> str:
        """Load now, not at the first question. Says what the model runs on."""
        if self._laya is None:
            builtin.load()
            return "ONNX Runtime (CPU)"
        return self._laya.backend.engine() if isinstance(self._laya, Local) else "another backend"

    def decide(self, state: State, questions: Mapping[str, AnyQuestion | Mapping[str, Any]]) -> Result:
        request = SystemOneRequest.model_validate({"state": state, "questions": questions})
        # System One lets a question go without instructions. Laya does not, so its name stands in.
        asked = {
            name: question.model_dump(exclude_none=True) | {"instructions": question.instructions or name}
            for name, question in request.questions.items()
        }
        return self._checked(self._answer(request.state, asked), asked)

    def preset(self, name: Preset, state: State) -> Result:
        """One of Laya's ready question sets. Plain text is put in the field that its questions read."""
        presets = import_module(f"{runtimes.PACKAGES[runtimes.require()][0]}.presets")
        questions = getattr(presets, f"{name}_questions")()
        field = presets.state_field(questions)
        return self.decide({field: state} if field and isinstance(state, str) else state, questions)

    def fulfil(self, request: DecideRequest) -> Result:
        if request.preset:
            return self.preset(request.preset, request.state)
        return self.decide(request.state, request.questions or {})

    def policy(self, goal: str) -> Policy:
        """A policy for `tabhand.agent.loop.run_goal`."""
        return LayaPolicy(self._laya.laya, rank) if self._laya else BuiltinPolicy(goal, builtin.load())

    def next_step(
        self, goal: str, page: Page | Mapping[str, Any], history: Sequence[Mapping[str, Any]] = ()
    ) -> NextStep:
        request = TableRequest.model_validate({"goal": goal, "page": page, "history": history})
        recalled = builtin_answers.recall(request.page, [entry.model_dump() for entry in request.history])
        notices: list[str] = []
        situation, policy = Situation(goal, request.page, recalled, notify=notices.append), self.policy(goal)
        decision = policy.choose(situation) if self._laya else choose_midway(policy, situation)
        return NextStep(model=self.name, notices=sorted(set(notices)), **_describe(decision, request.page))

    def _answer(self, state: State, questions: Questions) -> Reply:
        step = browser_step.read(state, questions)
        if self._laya is None:
            if step is None:
                raise UnanswerableError(
                    "The built-in model answers browser steps only; other questions need a Laya checkpoint."
                )
            return builtin_answers.answer(step, self.policy(step.goal), rank)
        if step is None:
            return self._laya.backend.answer(state, questions)
        laya = self._laya.laya
        cuts: list[str] = []
        interview = Interview(laya, *step.in_format(laya.format), Event(), cuts.append)
        answers = {}
        for name in questions:
            choice = interview.choice(name)
            _refuse(check_choice(choice))
            answers[name] = choice_answer(choice.probabilities) | {"choice": choice.key}
        return {
            "answers": answers,
            "usage": {"input_tokens": interview.input_tokens, "truncated": bool(cuts)},
        }

    def _checked(self, reply: Reply, questions: Questions) -> Result:
        for name, question in questions.items():
            if question["type"] == "choice":
                _refuse(check_choice(read_choice(reply, name, list(question["criteria"]))))
        try:
            result = Result.model_validate({**reply, "model": self.name})
        except ValidationError as error:
            raise BackendError("The model's answer was refused because it is malformed.") from error
        kinds = {name: answer.type for name, answer in result.answers.items()}
        if kinds != {name: question["type"] for name, question in questions.items()}:
            _refuse("it does not match the questions")
        return result


def _refuse(flaw: str | None) -> None:
    if flaw:
        raise BackendError(f"The model's answer was refused because {flaw}.")


def _describe(decision: Decision, page: Page) -> dict[str, Any]:
    if isinstance(decision, Consult):
        question = decision.question
        index = next(iter(question.candidates), None)
        return {
            "operation": "type" if question.kind == "value" else "ask",
            "index": index,
            "reason": question.text,
        }
    choices = decision.moves[0].choices if isinstance(decision, Proceed) else decision.choices
    for choice in choices:
        _refuse(check_choice(choice))
    odds = {"probability": math.prod(c.probabilities[c.key] for c in choices) if choices else None}
    if isinstance(decision, Proceed):
        action = decision.moves[0].action
        _refuse(check_action(page, action))
        return action.model_dump(include={"operation", "index", "value", "enter"}) | odds
    if isinstance(decision, ClaimDone):
        return {"operation": "done", **odds}
    return {"operation": "blocked", "reason": decision.reason, **odds}
