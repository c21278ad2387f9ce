"""The messages on the native port. Either side sends requests; each gets one response with its id."""

from typing import Annotated, Any, Literal

from pydantic import Field

from tabhand.protocol.actions import Action, Question
from tabhand.protocol.base import ErrorCode, Wire
from tabhand.protocol.runs import AnswerTable, Items, RunResult, Step
from tabhand.protocol.settings import Decider, Settings


class HostState(Wire):
    protocol: int
    version: str
    model: Literal["cold", "ready", "missing"]
    problem: str = ""
    """What keeps a run from starting, and the fix."""
    focused_at: float = 0
    """On the control socket, the Pong's, so that a client can choose among profiles."""


class Hello(Wire):
    """The extension's first request, and its health check. Answered with a HostState."""

    method: Literal["hello"]
    protocol: int
    warm: bool = False
    """Load the model now, because a goal is likely to follow."""


class Start(Wire):
    """Run a goal. Answered with the RunResult when the run ends."""

    method: Literal["start"]
    goal: str
    tab_id: int | None = None
    tab_text: str | None = None
    decider: Decider | None = None
    model: str | None = None
    may_show: bool = False
    """Someone is at the tab, and may be asked to show the way where it is not found."""


class Stop(Wire):
    method: Literal["stop"]
    run: str
    """On the control socket it is ignored: a client stops the runs that it started."""


class ReadSettings(Wire):
    """Answered with Settings."""

    method: Literal["read_settings"]


class WriteSettings(Wire):
    """Answered with the Settings as stored."""

    method: Literal["write_settings"]
    settings: Settings


class ListModels(Wire):
    """Answered with a ModelList."""

    method: Literal["list_models"]


class PullModel(Wire):
    """Answered with a ModelList when the download ends; PullProgress requests come meanwhile."""

    method: Literal["pull_model"]
    name: str


class Ping(Wire):
    """Answered with a Pong."""

    method: Literal["ping"]


class Pong(Wire):
    protocol: int
    version: str
    focused_at: float = 0
    """When a window of this profile last had the focus, in milliseconds since 1970."""


class Begin(Wire):
    """Bind a run to a tab: by id, by text in its title or URL, or else the active one. Answered with Tab."""

    method: Literal["begin"]
    run: str
    goal: str
    tab_id: int | None = None
    tab_text: str | None = None


class Tab(Wire):
    id: int
    title: str
    url: str
    incognito: bool = False
    """Nothing about a run in such a tab is stored."""


class Understood(Wire):
    """How the goal was read. It comes before the run's first card, and again if an answer changes it."""

    method: Literal["understood"]
    run: str
    reading: str
    """In plain words, one step a line, with nested lines indented by two spaces."""
    read_only: bool = False
    """The extension refuses every write from here on. A later message can't lift it."""


class Observe(Wire):
    """Answered with a Page."""

    method: Literal["observe"]
    run: str
    words: list[str] = []
    """The goal's words, so that a huge page keeps the rows they name."""


class Act(Wire):
    """One gesture, or several fills of one form, under one card. Answered with an ActResult."""

    method: Literal["act"]
    run: str
    table: str
    actions: list[Action]
    lasting: bool = False
    """The host knows no way to undo it, which its card will say."""


class Ask(Wire):
    """Answered with an Answer."""

    method: Literal["ask"]
    run: str
    question: Question


class Progress(Wire):
    method: Literal["progress"]
    run: str
    step: Step | None = None
    notice: str | None = None
    items: Items | None = None


class Finish(Wire):
    """Ends the run: a pending card is removed and the debugger detached."""

    method: Literal["finish"]
    run: str
    result: RunResult
    can_undo: bool = False
    table: AnswerTable | None = None


class PullProgress(Wire):
    method: Literal["pull_progress"]
    name: str
    done_bytes: int
    total_bytes: int


HostCall = Annotated[
    Hello | Start | Stop | ReadSettings | WriteSettings | ListModels | PullModel,
    Field(discriminator="method"),
]
ExtensionCall = Annotated[
    Ping | Begin | Understood | Observe | Act | Ask | Progress | Finish | PullProgress,
    Field(discriminator="method"),
]


class Failure(Wire):
    code: ErrorCode
    message: str


class HostRequest(Wire):
    id: int
    call: HostCall


class ExtensionRequest(Wire):
    id: int
    call: ExtensionCall


class Response(Wire):
    reply_to: int
    result: Any = None
    error: Failure | None = None
