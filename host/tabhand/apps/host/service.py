"""What the host answers, to the extension and to clients of the control socket."""

import importlib
import logging
import pkgutil
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from tabhand import __version__, settings
from tabhand.apps.host import calls
from tabhand.apps.host.routes import Caller, Routes
from tabhand.apps.host.runner import Runner
from tabhand.bridge.endpoints import mismatch_mark
from tabhand.bridge.peer import Message, Peer, from_wire
from tabhand.decision import catalog
from tabhand.decision.deciders import Deciders
from tabhand.interpreter.job import Work
from tabhand.protocol.base import PROTOCOL_VERSION, TabhandError, Wire, version_mismatch
from tabhand.protocol.messages import (
    Hello,
    HostCall,
    HostRequest,
    HostState,
    ListModels,
    Ping,
    Pong,
    PullModel,
    PullProgress,
    ReadSettings,
    Start,
    Stop,
    WriteSettings,
)
from tabhand.protocol.runs import RunResult
from tabhand.protocol.settings import ModelList

_PING_SECONDS = 10
_PULL_REPORT_SECONDS = 0.2
_log = logging.getLogger(__name__)


def _check_protocol(theirs: object, who: str) -> None:
    if theirs != PROTOCOL_VERSION:
        raise version_mismatch(who)


def _read_call(request: Message, who: str) -> HostCall:
    # The version comes first, because another version's hello may not fit our model.
    call = request.get("call")
    if isinstance(call, dict) and call.get("method") == "hello":
        _check_protocol(call.get("protocol"), who)
    return from_wire(HostRequest, request).call


def _all_routes(runner: Runner) -> Routes:
    routes = Routes(runner)
    # These load with every host, so heavy imports belong inside the handlers.
    for module in pkgutil.iter_modules(calls.__path__):
        importlib.import_module(f"{calls.__name__}.{module.name}").register(routes)
    return routes


class Service:
    def __init__(self, send: Callable[[bytes], None]) -> None:
        self.extension = Peer(send, self._answer_extension)
        self._deciders = Deciders()
        self._runner = Runner(self.extension, self._deciders)
        self._routes = _all_routes(self._runner)
        self._mismatch: TabhandError | None = None
        self._heavy_work: set[object] = set()
        self._last_heavy_work: float | None = None

    def idle_with_model(self) -> float:
        """Seconds since a model was last wanted; zero while it is, and if it never was."""
        if self._heavy_work or self._last_heavy_work is None:
            return 0
        return time.monotonic() - self._last_heavy_work

    def close(self) -> None:
        self._runner.shut_down()
        if self._last_heavy_work is not None:
            self._deciders.free()

    def stop_runs_of(self, client: Peer) -> None:
        self._runner.stop(client=client)

    def answer_client(self, client: Peer, request: Message) -> Wire | None:
        """A client may start and stop its own runs. Settings are the extension's and the file's."""
        if self._routes.offers(request):
            return self._route(request, client)
        match call := _read_call(request, "command"):
            case Hello():
                if self._last_heavy_work is not None:  # A start follows, so this is no time to exit.
                    self._last_heavy_work = time.monotonic()
                return self._state().model_copy(update={"focused_at": self._ping().focused_at})
            case Start():
                return self._run(call, client)
            case Stop():
                self.stop_runs_of(client)
                return None
        raise TabhandError("bad_request", f"The control socket does not offer {call.method}.")

    def _answer_extension(self, request: Message) -> Wire | None:
        if self._routes.offers(request):
            return self._route(request, None)
        try:
            call = _read_call(request, "extension")
        except TabhandError as error:
            if error.code == "version_mismatch":
                self._mismatch = error
                with suppress(OSError):
                    mismatch_mark().touch()
            raise
        match call:
            case Hello():
                if call.warm:
                    self._warm()
                return self._state()
            case Start():
                try:
                    return self._run(call, None)
                except TabhandError as error:
                    return RunResult(status="error", reason=error.message)
            case Stop():
                self._runner.stop(run=call.run)
            case ReadSettings():
                return settings.load()
            case WriteSettings():
                settings.save(call.settings)
                return settings.load()
            case ListModels():
                return catalog.list_models()
            case PullModel():
                return self._pull(call.name)
        return None

    def _route(self, request: Message, client: Peer | None) -> Wire | None:
        if self._mismatch:
            raise self._mismatch
        caller = Caller(
            client, self.extension, self._state, lambda start, work: self._run(start, client, work)
        )
        if request["call"]["method"] != "preview":
            return self._routes.answer(request, caller)
        with self._working():  # It loads the model, which an idle host must give back.
            return self._routes.answer(request, caller)

    def _state(self) -> HostState:
        model, problem = self._deciders.state()
        return HostState(protocol=PROTOCOL_VERSION, version=__version__, model=model, problem=problem)

    def _ping(self) -> Pong:
        if self._mismatch:
            raise self._mismatch
        pong = self.extension.request(Ping(method="ping"), _PING_SECONDS)
        _check_protocol(pong.get("protocol") if isinstance(pong, dict) else None, "extension")
        return from_wire(Pong, pong)

    def _run(self, start: Start, client: Peer | None, work: Work | None = None) -> RunResult:
        if self._mismatch:
            raise self._mismatch
        with self._working():
            return self._runner.run(start, client, work)

    def _warm(self) -> None:
        def work() -> None:
            # A run meets the same failure, and reports it.
            with self._working(), suppress(TabhandError):
                started = time.perf_counter()
                self._runner.warm()
                _log.info("warm in %.0f ms", (time.perf_counter() - started) * 1000)

        threading.Thread(target=work, daemon=True).start()

    def _pull(self, name: str) -> ModelList:
        reported = 0.0

        def report(done: int, total: int) -> None:
            nonlocal reported
            if done == total or time.monotonic() - reported > _PULL_REPORT_SECONDS:
                reported = time.monotonic()
                call = PullProgress(method="pull_progress", name=name, done_bytes=done, total_bytes=total)
                self.extension.notify(call)

        with self._working():
            return catalog.pull_model(name, report)

    @contextmanager
    def _working(self) -> Iterator[None]:
        self._heavy_work.add(token := object())
        try:
            yield
        finally:
            self._last_heavy_work = time.monotonic()
            self._heavy_work.discard(token)
