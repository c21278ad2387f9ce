"""The calls that a program can make. Each opens its own connection, so one object serves many threads."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from threading import Event, Lock
from typing import TYPE_CHECKING, Any, Self

from tabhand import __version__
from tabhand.api.results import Acted, Extracted, Health, Observed, Routine
from tabhand.bridge.client import hosts, request, request_run
from tabhand.bridge.peer import from_wire
from tabhand.protocol.actions import Action
from tabhand.protocol.agents import (
    AgentAct,
    AgentExtract,
    AgentGoal,
    AgentObserve,
    AgentReply,
    AgentRoutine,
    AgentTabs,
    ReadableTab,
    ReadableTabs,
)
from tabhand.protocol.base import ErrorCode, TabhandError, Wire, check_goal
from tabhand.protocol.messages import Progress
from tabhand.protocol.runs import RunResult

if TYPE_CHECKING:
    from tabhand.decision.api import Model, Result
    from tabhand.decision.laya.systemone import State
    from tabhand.decision.requests import AnyQuestion

Tab = int | str | None
"""A tab's id, text in its title or address, or None for the active tab."""
OnProgress = Callable[[Progress], None]

_HEALTH_SECONDS = 3
_CODES: dict[str, ErrorCode] = {
    "denied": "restricted_page",
    "needs_user": "timeout",
    "stopped": "stopped",
    "blocked": "bad_request",
}


def _ignore(_: Progress) -> None:
    pass


class Tabhand:
    """`name` is shown in the user's cards. `home` stands in for TABHAND_HOME.

    A call blocks while a card waits; setting its `stop` ends the run. Calls that return a RunResult report
    every failure in it, and the others raise TabhandError.
    """

    def __init__(self, name: str = "a Python program", *, home: Path | None = None) -> None:
        self.name = name
        self._home = home
        self._model: Model | None = None
        self._deciding = Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Frees the model, if `decide` loaded one."""
        if self._model:
            self._model.close()

    def health(self) -> Health:
        """Makes a round trip to each browser's extension. It shows no card and never raises."""
        try:
            with hosts(self._home, wait=_HEALTH_SECONDS) as found:
                state = found[0].state
                ready = state.model != "missing"
                return Health(ready=ready, version=state.version, browsers=len(found), problem=state.problem)
        except TabhandError as error:
            return Health(ready=False, version=__version__, problem=error.message)

    def tabs(self) -> list[ReadableTab]:
        """The open web pages. Only those of granted sites have a title and an address."""
        call = AgentTabs(method="agent_tabs")
        with hosts(self._home) as found:
            return [
                tab for host in found for tab in from_wire(ReadableTabs, host.call(call, timeout=30)).tabs
            ]

    def observe(self, tab: Tab = None, *, find: str = "", stop: Event | None = None) -> Observed:
        """The redacted element table and text. On a huge page, rows with the words of `find` are kept."""
        reply = self._read(
            AgentObserve(method="agent_observe", words=find.split(), **self._to(tab)), _ignore, stop
        )
        assert reply.page is not None
        return Observed(tab=reply.tab_id, page=reply.page)

    def run_goal(
        self, goal: str, tab: Tab = None, *, on_progress: OnProgress = _ignore, stop: Event | None = None
    ) -> RunResult:
        """As `tabhand run` does it: the local model chooses the steps, and the user confirms them."""
        try:
            check_goal(goal)
        except TabhandError as error:
            return RunResult(status="error", reason=error.message)
        call = AgentGoal(method="agent_goal", goal=goal, **self._to(tab))
        return request_run(call, root=self._home, on_progress=on_progress, stop=stop)

    def act(
        self,
        table: str,
        actions: Sequence[Action],
        *,
        on_progress: OnProgress = _ignore,
        stop: Event | None = None,
    ) -> Acted:
        """One gesture, or several fills of one form, on the elements of a `Page.table` that was observed."""
        call = AgentAct(method="agent_act", table=table, actions=list(actions), **self._to(None))
        reply = request(call, AgentReply, root=self._home, on_progress=on_progress, stop=stop)
        return Acted(result=reply.result, after=reply.page and Observed(tab=reply.tab_id, page=reply.page))

    def extract(
        self,
        what: str = "",
        tab: Tab = None,
        *,
        all_pages: bool = False,
        on_progress: OnProgress = _ignore,
        stop: Event | None = None,
    ) -> Extracted:
        """The table or repeated list that `what` describes, or else the page's main one."""
        call = AgentExtract(method="agent_extract", what=what, all_pages=all_pages, **self._to(tab))
        reply = self._read(call, on_progress, stop)
        return Extracted(columns=reply.columns, rows=reply.rows, note=" ".join(reply.result.notices))

    def routines(self) -> list[Routine]:
        """Names and parameters alone: a routine's site, steps and saved values stay with the user."""
        from tabhand.routines.store import Store

        return [
            Routine(
                name=info.name, parameters=[each.name for each in info.parameters], usable=not info.problem
            )
            for info in Store(self._home).listing().routines
        ]

    def run_routine(
        self,
        name: str,
        values: Mapping[str, str] | None = None,
        tab: Tab = None,
        *,
        on_progress: OnProgress = _ignore,
        stop: Event | None = None,
    ) -> RunResult:
        """`values` go by the field's label, in any case."""
        call = AgentRoutine(method="agent_routine", name=name, values=dict(values or {}), **self._to(tab))
        return request_run(call, root=self._home, on_progress=on_progress, stop=stop)

    def decide(self, state: "State", questions: Mapping[str, "AnyQuestion | Mapping[str, Any]"]) -> "Result":
        """Typed questions for the settings' model, which is loaded in this process. No browser is used."""
        from tabhand.decision.api import Model

        with self._deciding:
            self._model = self._model or Model()
            return self._model.decide(state, questions)

    def _to(self, tab: Tab) -> dict[str, Any]:
        name = "".join(mark for mark in self.name if mark.isprintable()).strip()[:60] or "a program"
        return {"agent": name, "tab_text" if isinstance(tab, str) else "tab_id": tab}

    def _read(self, call: Wire, on_progress: OnProgress, stop: Event | None) -> AgentReply:
        reply = request(call, AgentReply, root=self._home, on_progress=on_progress, stop=stop)
        if reply.result.status not in ("done", "unverified"):
            raise TabhandError(_CODES.get(reply.result.status, "internal"), reply.result.reason)
        return reply
