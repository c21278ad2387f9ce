"""The host's models: loaded on first use, shared by its runs, freed when it is idle."""

from collections.abc import Sequence
from threading import Lock
from typing import TYPE_CHECKING, Literal, NamedTuple

from tabhand import settings as stored
from tabhand.agent.interfaces import Policy
from tabhand.decision.laya.endpoint import Endpoint
from tabhand.decision.laya.loading import Foreign, Local, prepare
from tabhand.decision.teamwork import Team
from tabhand.protocol.base import TabhandError
from tabhand.protocol.settings import Settings
from tabhand.sitemap.atlas import Atlas

if TYPE_CHECKING:
    from tabhand.decision.builtin.grounding import Candidate


class ModelState(NamedTuple):
    """The fields of HostState that concern models."""

    model: Literal["cold", "ready", "missing"]
    problem: str = ""


class Deciders:
    def __init__(self) -> None:
        self._lock = Lock()
        self._local: Local | None = None
        self._builtin_loaded = False

    def warm(self, settings: Settings | None = None) -> None:
        """Returns when the built-in model is loaded. Laya goes on loading in its own process."""
        settings = settings or stored.load()
        model, _ = self._laya(settings)
        if isinstance(model, Local):
            model.backend.warm()
        if settings.decider != "laya":
            self._load_builtin()

    def policy(
        self, goal: str, settings: Settings, plans: Sequence["Candidate"] = (), atlas: Atlas | None = None
    ) -> Policy:
        """The policy for one run."""
        model, notices = self._laya(settings)
        if damage := stored.problem():
            notices.append(damage)
        if settings.decider != "laya":
            self._load_builtin()
        if isinstance(model, Local):
            model.backend.warm()

        def builtin() -> Policy:
            from tabhand.decision.builtin.model import load
            from tabhand.decision.builtin.policy import BuiltinPolicy

            self._load_builtin()
            return BuiltinPolicy(goal, load(), plans, atlas)

        def laya() -> Policy:
            from tabhand.decision.laya.policy import LayaPolicy

            assert model
            return LayaPolicy(model.laya, rank, plans)

        # Laya can't reckon a value from what a field holds.
        is_relative = any(task.sign for each in plans[:1] for task in each.plan.tasks)
        return Team(
            builtin,
            laya if model and not is_relative else None,
            builtin_first=settings.decider != "laya",
            notices=notices,
        )

    def free(self) -> None:
        with self._lock:
            local, self._local = self._local, None
        if local:
            local.close()
        if self._builtin_loaded:
            from tabhand.decision.builtin.model import unload

            unload()
            self._builtin_loaded = False

    def state(self, settings: Settings | None = None) -> ModelState:
        from tabhand.models import weights

        try:
            settings = settings or stored.load()
            if settings.decider == "laya":
                model, _ = self._laya(settings)
                return ModelState("cold" if isinstance(model, Local) and not model.backend.pid else "ready")
        except TabhandError as error:
            return ModelState("missing", error.message)
        if self._builtin_loaded:
            return ModelState("ready")
        return ModelState("cold") if weights.is_fetched() else ModelState("missing", weights.problem() or "")

    def _load_builtin(self) -> None:
        from tabhand.decision.builtin.model import load

        load()
        self._builtin_loaded = True

    def _laya(self, settings: Settings) -> tuple[Local | Foreign | None, list[str]]:
        """Laya, if these settings use it, and what to tell the user about it."""
        if settings.decider == "builtin":
            return None, []
        try:
            model = prepare(settings)
        except TabhandError as error:
            if settings.decider == "laya":
                raise
            # Having no Laya is the ordinary case, unless the user has picked a model.
            picked = settings.model != Settings().model
            return None, [f"{error.message} The built-in model decides alone."] if picked else []
        if isinstance(model, Local):
            return self._share(model), []
        endpoint = model.backend
        if isinstance(endpoint, Endpoint) and endpoint.remote:
            return model, [f"Page text leaves this machine: it is sent to {endpoint.origin}."]
        return model, []

    def _share(self, model: Local) -> Local:
        """One child at a time. A run still using the one it replaces keeps it until it falls idle."""
        with self._lock:
            if not self._local or self._local.backend.command != model.backend.command:
                if self._local:
                    self._local.backend.close_if_idle()
                self._local = model
            return self._local


def rank(goal: str, options: Sequence[str]) -> Sequence[float]:
    """The built-in model's sense of relevance. Laya works without it, on shared words alone."""
    from tabhand.decision.builtin.model import load

    try:
        return load().rank(goal, options)
    except TabhandError:
        return [0.0] * len(options)
