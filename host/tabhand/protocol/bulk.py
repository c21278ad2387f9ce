"""Cards that cover many items at once. Each call is answered with an ActResult, `acted` meaning yes."""

from typing import Literal

from tabhand.protocol.actions import Operation
from tabhand.protocol.base import Wire


class PlannedStep(Wire):
    operation: Operation
    name: str | None = None
    """The element's name, exactly. Null where it is one of the record's values."""
    value: str | None = None
    """What is typed, chosen or pressed. Null where it is one of the record's values, or there is none."""
    enter: bool = False


class CoverRecords(Wire):
    """One card for these steps, each done at most once for each record. Any other step asks as usual."""

    method: Literal["cover_records"]
    run: str
    origin: str
    steps: list[PlannedStep]
    records: list[list[str]]
    """Each record's values, exactly as the actions will carry them."""


class NextRecord(Wire):
    """The steps that follow are for this record of the card, counted from 0. Each can be begun once."""

    method: Literal["next_record"]
    run: str
    position: int
