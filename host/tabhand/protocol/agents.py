"""Calls made for another program, whose model may be in the cloud. It reads only sites granted to it."""

from typing import Annotated, Literal

from pydantic import Field

from tabhand.protocol.actions import Action
from tabhand.protocol.base import Wire
from tabhand.protocol.runs import RunResult
from tabhand.protocol.table import Page


class AgentCall(Wire):
    agent: Annotated[str, Field(max_length=60)]
    """What the program calls itself. It is shown in the card, and proves nothing."""
    tab_id: int | None = None
    tab_text: str | None = None


class AgentObserve(AgentCall):
    """Answered with an AgentReply."""

    method: Literal["agent_observe"]
    words: list[str] = []


class AgentGoal(AgentCall):
    """Answered with a RunResult."""

    method: Literal["agent_goal"]
    goal: str


class AgentAct(AgentCall):
    """Answered with an AgentReply, whose page is as the actions left it."""

    method: Literal["agent_act"]
    table: str
    actions: list[Action]


class AgentExtract(AgentCall):
    """Answered with an AgentReply."""

    method: Literal["agent_extract"]
    what: str = ""
    all_pages: bool = False


class AgentRoutine(AgentCall):
    """Answered with a RunResult."""

    method: Literal["agent_routine"]
    name: str
    values: dict[str, str] = {}


class AgentReply(Wire):
    result: RunResult
    tab_id: int
    page: Page | None = None
    columns: list[str] = []
    rows: list[list[str]] = []


class AgentTabs(Wire):
    """Goes from a client to the host, and on to the extension. Answered with ReadableTabs."""

    method: Literal["agent_tabs"]


class ReadableTab(Wire):
    id: int
    active: bool = False
    readable: bool = False
    """Whether the user has granted its site. If not, it has no title and no address."""
    title: str | None = None
    url: str | None = None


class ReadableTabs(Wire):
    tabs: list[ReadableTab] = []


class AdmitAgent(Wire):
    """From here on the run reads only granted sites, and asks for others. Answered with an Admission."""

    method: Literal["admit_agent"]
    run: str
    agent: str


class Admission(Wire):
    verdict: Literal["granted", "denied", "unanswered"]
    """Once a card has refused the run a site, every later AdmitAgent says so."""
    tab_id: int
    """Where the run is now, since a click may have opened a tab."""
