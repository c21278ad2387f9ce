"""Shares a run between the built-in model and Laya."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache

from tabhand.agent.interfaces import Decision, Policy, Proceed, Situation
from tabhand.decision.laya.systemone import BackendError, UnanswerableError
from tabhand.protocol.base import TabhandError


class Team:
    """Laya takes every step, or with `builtin_first` those that the built-in model is unsure of.

    In the second case only a step can replace a step: Laya neither ends a run nor overrules an ending.
    Once Laya fails to answer, the built-in model takes the rest of the run and the user is told.
    """

    def __init__(
        self,
        builtin: Callable[[], Policy],
        laya: Callable[[], Policy] | None,
        *,
        builtin_first: bool,
        notices: Sequence[str] = (),
    ) -> None:
        self._builtin = cache(builtin)
        self._laya = cache(laya) if laya else None
        self._builtin_first = builtin_first
        self._notices = list(notices)

    def choose(self, situation: Situation) -> Decision:
        while self._notices:
            situation.notify(self._notices.pop(0))
        if self._laya is None:
            return self._builtin().choose(situation)
        own = self._builtin().choose(situation) if self._builtin_first else None
        if own and (own.sure or not isinstance(own, Proceed)):
            return own
        try:
            other = self._laya().choose(situation)
        except (BackendError, UnanswerableError) as failure:
            self._laya = None
            try:
                builtin = self._builtin()
            except TabhandError as missing:
                raise TabhandError(missing.code, f"{failure.message} {missing.message}") from failure
            situation.notify(f"{failure.message} The built-in model takes over.")
            return own or choose_midway(builtin, situation)
        return other if own is None or isinstance(other, Proceed) else own


def choose_midway(policy: Policy, situation: Situation) -> Decision:
    """A policy that joins a run late is shown its earlier steps first, so that it repeats none of them."""
    for count, taken in enumerate(situation.history):
        earlier = replace(situation, page=taken.page, history=situation.history[:count])
        policy.choose(replace(earlier, answers=(), vetoed=(), notify=lambda _: None))
    return policy.choose(situation)
