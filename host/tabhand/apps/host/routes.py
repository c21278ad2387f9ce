"""Calls beyond the core ones. Each module in `calls` adds its own in `register(routes)`."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any, Literal, TypeVar, get_args

from tabhand.apps.host.runner import Runner
from tabhand.bridge.peer import Message, Peer, from_wire
from tabhand.interpreter.job import Work
from tabhand.protocol.base import TabhandError, Wire
from tabhand.protocol.messages import HostState, Start
from tabhand.protocol.runs import RunResult

Side = Literal["extension", "client"]
Call = TypeVar("Call", bound=Wire)


@dataclass(frozen=True)
class Caller:
    client: Peer | None
    """The program on the control socket, or None for the extension's own pages."""
    extension: Peer
    state: Callable[[], HostState]
    run: Callable[[Start, Work | None], RunResult]
    """Binds a run to a tab and does this work in it, in place of the goal's own."""


class Routes:
    def __init__(self, runner: Runner) -> None:
        self.after_run = runner.after_run
        """Called with each job and its result, before the result is sent."""
        self._routes: dict[
            str, tuple[type[Wire], Callable[[Any, Caller], Wire | None], Collection[Side]]
        ] = {}

    def add(self, kind: type[Call], answer: Callable[[Call, Caller], Wire | None], *sides: Side) -> None:
        (method,) = get_args(kind.model_fields["method"].annotation)
        self._routes[method] = (kind, answer, sides)

    def offers(self, request: Message) -> bool:
        call = request.get("call")
        return (
            isinstance(call, dict) and isinstance(call.get("method"), str) and call["method"] in self._routes
        )

    def answer(self, request: Message, caller: Caller) -> Wire | None:
        method = request["call"]["method"]
        kind, answer, sides = self._routes[method]
        side: Side = "client" if caller.client else "extension"
        if side not in sides:
            raise TabhandError("bad_request", f"The {side} may not call {method}.")
        return answer(from_wire(kind, request["call"]), caller)
