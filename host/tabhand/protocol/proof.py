"""What the verifier asks of the extension: how writes were answered, and a page loaded afresh."""

from typing import Literal

from tabhand.protocol.base import Wire
from tabhand.protocol.table import Page

Reach = Literal["", "first", "all"]


class Write(Wire):
    """A request other than GET that a step set off, and its answer."""

    address: str
    """Its method and redacted path, by which a second try is known."""
    status: int = 0
    """0 if no answer came."""
    redirect: str = ""
    """Where the answer sent it first."""
    navigates: bool = False
    """It is a form's own submission, whose answer became the page."""
    error: str | None = None
    """The answer's body reports a failure, in these words if it has any."""
    sign_in: bool = False
    """The answer's body is a page that asks for a password."""


class TakeWrites(Wire):
    """Answered with Writes. Each write is told once."""

    method: Literal["take_writes"]
    run: str


class Writes(Wire):
    ended: list[Write] = []
    pending: int = 0


class ReadBack(Wire):
    """Loads a page that this run has read, afresh and in a background tab. Answered with a FreshPage."""

    method: Literal["read_back"]
    run: str
    table: str
    link: int | None = None
    """In place of that page, the one to which this harmless link of it leads."""
    words: list[str] = []
    rows: Reach = ""
    """For a change to a list's rows: whether its pages are also turned, where a card has allowed that."""


class FreshPage(Wire):
    page: Page | None = None
    """Null if loading its address again may change something, if it failed, or if it left the origin."""
    status: int = 0
    url: str = ""
    """Where the load ended."""
    later: list[Page] = []
    """The pages of its list that followed."""
    has_more: bool = False
    """Its list has further rows, which only a script or a form would bring."""
