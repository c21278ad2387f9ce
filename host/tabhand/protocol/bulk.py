"""Cards that cover many items at once. Each call is answered with an ActResult, `acted` meaning yes."""

from typing import Literal

from tabhand.protocol.base import Wire
from tabhand.protocol.operations import Operation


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


class ListedItem(Wire):
    text: str
    """The row's text as the table has it. For a box that is in no row, its name.

    For a walked row, its cells with tabs between them.
    """
    control: str
    """The name of the control that is used in it. For a walked row, the words that this name begins with."""


class CoverItems(Wire):
    """One card for one command on each of these rows of the tab's site. Any other step asks as usual.

    - `control`: each row's control is clicked. With `select`, `command` is chosen in it.
    - `menu`: it is clicked, and then the item named `command` in the menu that it opens.
    - `page`: it is a link, and `command` is clicked on the page that it opens.
    - `boxes`: it is ticked, and then the list's `command` is used while only listed rows are ticked.
    - `tick`, `untick`: it is a toggle, and is put in that state.
    """

    method: Literal["cover_items"]
    run: str
    way: Literal["control", "select", "menu", "page", "boxes", "tick", "untick"]
    command: str
    items: list[ListedItem]
    walked: bool = False
    """The rows come from a walk. Each is covered once `show_row` has brought it into view."""
    partial: bool = False
    """Part of the list could not be read."""
    guesses: list[str] = []
    """Sentences on how the goal's words were read, where the user may have meant other rows."""
