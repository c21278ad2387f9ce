"""System One: a state and typed questions go in, probabilities come out."""

import math
from collections.abc import Callable, Mapping
from concurrent.futures import Future, wait
from threading import Event, Thread
from time import monotonic
from typing import Any, Protocol

from tabhand.agent.interfaces import Choice
from tabhand.protocol.base import TabhandError

State = str | Mapping[str, Any] | list[Any]
Questions = Mapping[str, Mapping[str, Any]]
Reply = Mapping[str, Any]
Ask = Callable[[State, Questions, Event], Reply]
"""A backend's `answer` that gives up when the event is set or its time runs out."""

POLL_SECONDS = 0.02
ANSWER_SECONDS = 30.0


class Backend(Protocol):
    def answer(self, state: State, questions: Questions) -> Reply:
        """Return a System One reply: `answers` by question name, and optionally `usage`."""
        ...


class BackendError(TabhandError):
    """The backend gave no answer: it hung, crashed or could not be reached."""

    def __init__(self, message: str) -> None:
        super().__init__("model_unavailable", message)


class UnanswerableError(TabhandError):
    """The model works, but cannot take this request."""

    def __init__(self, message: str) -> None:
        super().__init__("bad_request", message)


def check_stop(stop: Event) -> None:
    if stop.is_set():
        raise TabhandError("stopped", "The run was stopped.")


def watched(backend: Backend, seconds: float = ANSWER_SECONDS) -> Ask:
    """Runs each call on a thread that can be abandoned, since a backend need not know about Stop."""

    def ask(state: State, questions: Questions, stop: Event) -> Reply:
        reply: Future[Reply] = Future()

        def work() -> None:
            try:
                reply.set_result(backend.answer(state, questions))
            except TabhandError as error:
                reply.set_exception(error)
            except Exception as error:
                reply.set_exception(BackendError(f"The model failed with {type(error).__name__}: {error}."))

        Thread(target=work, daemon=True).start()
        deadline = monotonic() + seconds
        while not wait([reply], POLL_SECONDS).done:
            check_stop(stop)
            if monotonic() > deadline:
                raise BackendError(f"The model gave no answer within {seconds:g} s.")
        return reply.result()

    return ask


def read_choice(reply: object, name: str, offered: list[str]) -> Choice:
    """One answer as it was given. What is missing or is no number stays wrong, for validation to refuse."""
    answer = _members(_members(_members(reply).get("answers")).get(name))
    key = answer.get("choice")
    probabilities = {option: _number(p) for option, p in _members(answer.get("probabilities")).items()}
    return Choice(key if isinstance(key, str) else "", offered, probabilities)


def choice_answer(probabilities: Mapping[str, float]) -> dict[str, Any]:
    """A `choice` answer, with Laya's confidence: 1 minus the normalised entropy."""
    entropy = -sum(p * math.log(p) for p in probabilities.values() if p > 0)
    spread = entropy / math.log(len(probabilities)) if len(probabilities) > 1 else 0.0
    return {
        "type": "choice",
        "choice": max(probabilities, key=probabilities.__getitem__),
        "confidence": min(1.0, max(0.0, 1 - spread)),
        "probabilities": dict(probabilities),
    }


def _members(value: object) -> Mapping[str, Any]:
    return value if isinstance(value, Mapping) else {}


def _number(value: Any) -> float:
    try:
        return math.nan if isinstance(value, bool | str) else float(value)
    except (TypeError, OverflowError):
        return math.nan
