"""What the API returns, beyond the wire models."""

from pydantic import BaseModel, ConfigDict

from tabhand.protocol.runs import RunResult
from tabhand.protocol.table import Page


class _Result(BaseModel):
    model_config = ConfigDict(frozen=True, use_attribute_docstrings=True)


class Observed(_Result):
    tab: int
    page: Page


class Acted(_Result):
    result: RunResult
    after: Observed | None = None
    """The page as the actions left it, unless the run was denied, stopped or lost."""


class Extracted(_Result):
    columns: list[str]
    rows: list[list[str]]
    note: str = ""
    """Says so if the rows are not all there are."""


class Routine(_Result):
    name: str
    parameters: list[str] = []
    """The labels of the fields whose values may be set."""
    usable: bool = True
    """False if its file is broken; `tabhand routine list` says where."""


class Health(_Result):
    ready: bool
    version: str
    browsers: int = 0
    """Browser profiles whose extension answered just now."""
    problem: str = ""
    """What keeps a run from starting, and the fix."""
