"""Puts one step's questions to a model: fitted to its window, in chunks where they are wide."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from threading import Event
from typing import Any

from tabhand.agent.interfaces import Choice
from tabhand.agent.validation import check_choice
from tabhand.decision.laya.fitting import deal, fit, head_size
from tabhand.decision.laya.formats import Format
from tabhand.decision.laya.systemone import Ask, Questions, read_choice
from tabhand.decision.laya.tokens import Budget
from tabhand.decision.laya.wording import Wording


@dataclass(frozen=True)
class Laya:
    """A backend, with what is needed to write requests for it."""

    ask: Ask
    format: Format
    wording: Wording
    budget: Budget
    ask_ahead: bool = False
    """Send all of a step's questions at once, where a round trip costs more than an unused answer."""


class Interview:
    """Asks each question when its answer is first needed."""

    def __init__(
        self,
        laya: Laya,
        state: Mapping[str, Any],
        questions: Questions,
        stop: Event,
        notify: Callable[[str], None] = lambda _: None,
    ) -> None:
        self._laya = laya
        self._state = state
        self._questions = questions
        self._stop = stop
        self._notify = notify
        self._choices: dict[str, Choice] = {}
        self.input_tokens = 0

    def choice(self, name: str) -> Choice:
        """The answer. If any part of a chunked one is invalid, that part comes back as it was given."""
        if self._laya.ask_ahead and not self._choices:
            whole = {key: q for key, q in self._questions.items() if len(self._deal(q)) == 1}
            self._choices = self._put(whole) if whole else {}
        if name not in self._choices:
            self._choices[name] = self._tournament(name, self._questions[name])
        return self._choices[name]

    def _tournament(self, name: str, question: Mapping[str, Any]) -> Choice:
        keys = list(question["criteria"])
        if len(keys) == 1:
            return Choice(keys[0], keys, {keys[0]: 1.0})
        chunks = self._deal(question)
        if len(chunks) == 1:
            return self._put({name: question})[name]
        heats = []
        for chunk in chunks:
            heats.append(self._tournament(name, _among(question, chunk)))
            if check_choice(heats[-1]):
                return heats[-1]
        final = self._tournament(name, _among(question, [heat.key for heat in heats]))
        if check_choice(final):
            return final
        shares = {
            k: final.probabilities[heat.key] * p for heat in heats for k, p in heat.probabilities.items()
        }
        total = sum(shares.values())
        return Choice(max(keys, key=shares.__getitem__), keys, {key: shares[key] / total for key in keys})

    def _deal(self, question: Mapping[str, Any]) -> list[list[str]]:
        return deal(question, self._laya.format.width, self._laya.budget)

    def _put(self, questions: Questions) -> dict[str, Choice]:
        budget = self._laya.budget
        fitted = fit(self._state, max(head_size(q, budget) for q in questions.values()), budget)
        if fitted.history_cut:
            self._notify("The earliest steps did not fit in Laya's window and were left out.")
        reply = self._laya.ask(fitted.state, questions, self._stop)
        usage = reply.get("usage") if isinstance(reply, Mapping) else None
        if isinstance(usage, Mapping):
            self.input_tokens += tokens if isinstance(tokens := usage.get("input_tokens"), int) else 0
            if usage.get("truncated"):
                self._notify("The model reports that it did not read the whole page and history.")
        return {name: read_choice(reply, name, list(q["criteria"])) for name, q in questions.items()}


def _among(question: Mapping[str, Any], keys: list[str]) -> dict[str, Any]:
    return {**question, "criteria": {key: question["criteria"][key] for key in keys}}
