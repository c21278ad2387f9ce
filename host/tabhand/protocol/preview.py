"""What the popup shows of a goal while it is typed. No step is taken, and nothing is stored."""

from typing import Literal

from tabhand.protocol.actions import Action
from tabhand.protocol.answers import Sheet
from tabhand.protocol.base import Wire
from tabhand.protocol.table import Page


class Preview(Wire):
    """Answered with a Foresight."""

    method: Literal["preview"]
    goal: str
    glance: str
    """Names one reading of the tab. The host holds only the latest, so it need be sent once."""
    page: Page | None = None
    sheets: list[Sheet] | None = None
    incognito: bool = False


class EndPreview(Wire):
    """The popup has closed, so the host drops the page."""

    method: Literal["end_preview"]
    glance: str


class Foresight(Wire):
    needs: Literal["", "page", "sheets"] = ""
    """Ask again with this."""
    reading: str = ""
    rivals: list[str] = []
    """Other readings, about which a run would ask."""
    loose: list[str] = []
    """Words that were not understood."""
    actions: list[Action] = []
    """The run's first step."""
    others: list[int] = []
    """The elements that are next likeliest for it."""
    rows: list[str] = []
    """The nodes of the rows in sight that a condition picks."""
    row_count: int | None = None
    """How many rows in sight it was held against."""
    completions: list[str] = []
    """Whole goals that begin as this one does."""
