"""What a page says, read whole, and what may be done with an answer. Every string has been redacted."""

from typing import Literal

from tabhand.protocol.base import Wire
from tabhand.protocol.table import Page


class Cell(Wire):
    """What a cell's markup says beyond its text."""

    link: str = ""
    """The full address of its first link."""
    title: str = ""
    """Its tooltip, where that differs from its text: often the exact date, or text that was cut short."""
    datetime: str = ""
    """The `datetime` attribute of a time in it."""
    state: str = ""
    """What a badge, an icon or a tick box in it stands for. A cell with no text has this as its text."""
    spanned: bool = False
    """It is the cell of the row above, which spans this one too. Its text is repeated here."""
    control: bool = False
    """It holds only buttons, or a box that selects the row."""


class RowDetail(Wire):
    key: str = ""
    """Given by the walker: names the record on whichever page it shows. Twins have one each."""
    page: int = 1
    """Given by the walker: the page that it was seen on."""
    ref: str = ""
    """A digest of the ids, links and form values by which the markup tells it from other rows."""
    offset: float = 0
    """Where it lies in a list that scrolls: its declared index, or else its distance from the top."""
    cells: dict[int, Cell] = {}
    """By column, for the cells that have any."""
    buttons: dict[str, bool | None] = {}
    """Its toggles by name, with whether they are on, and buttons such as "Unstar", with null."""
    emphasized: bool = False
    """Set apart from the rows around it by header cells or bold type, as totals often are."""
    merged: bool = False
    """One of its cells spans several columns. The text stands in the first of them."""
    level: int = 0
    """Its depth in a tree, from 1."""


class Sheet(Wire):
    """A table or a repeated list, with all its rows."""

    kind: Literal["table", "list"] = "table"
    title: str = ""
    """Its caption, or the heading that it sits under."""
    marks: str = ""
    """The words of its markup, which may say what kind of thing it lists."""
    aside: bool = False
    """It lies outside the page's main content."""
    columns: list[str] = []
    """Empty for a column without a name."""
    column_keys: list[str] = []
    """Tell the columns apart, also unnamed ones, on each of the list's pages."""
    rows: list[list[str]] = []
    """Each cell's whole text, with a line break between its lines, and without what is struck out."""
    nodes: list[str] = []
    """One for each row. Empty for a row that is no longer in the page."""
    details: list[RowDetail] = []
    """One for each row."""
    footer: list[list[str]] = []
    """Rows that the markup sets apart from the data: a table's foot, pinned rows, remarks across it."""
    footer_nodes: list[str] = []
    partial: bool = False
    """It holds more rows than are drawn, and draws the others as it is scrolled."""
    pane: str = ""
    """The node that scrolls it, unless the page does."""
    declared: int = 0
    """How many rows it has in all, where ARIA says so."""


class Fact(Wire):
    """A value that the markup or the layout sets beside a label."""

    label: str
    value: str
    node: str
    section: str = ""
    """The headings above it, and the title of the card that it is in."""


class Passage(Wire):
    """A paragraph, or any other line of text."""

    text: str
    node: str
    section: str = ""
    kind: Literal["text", "heading", "link"] = "text"
    aside: bool = False


class Content(Wire):
    page: Page
    sheets: list[Sheet] = []
    facts: list[Fact] = []
    passages: list[Passage] = []
    cut: bool = False
    """The page is too large to be read to its end."""


class ReadContent(Wire):
    """Answered with Content. For the run's own tab, its page is the latest table, as after `observe`."""

    method: Literal["read_content"]
    run: str
    words: list[str] = []
    tab_id: int | None = None
    """Another open tab, which is only read."""


class Quote(Wire):
    node: str
    text: str = ""
    """The part of the node's text to mark; all of it if this is empty or not found."""


class MarkAnswer(Wire):
    """Highlights these in the run's tab until the user next clicks there, and scrolls to the first."""

    method: Literal["mark_answer"]
    run: str
    quotes: list[Quote]
    stay: bool = False
    """Don't scroll: a walk has just put the user back where they were."""


class Deliver(Wire):
    """Hands an export to the user, in parts that fit a message. Each part is answered with Delivered."""

    method: Literal["deliver"]
    run: str
    to: Literal["csv", "json", "xlsx", "clipboard"]
    name: str = ""
    """The file's name, without its ending."""
    part: str
    """Text, or base64 for a workbook."""
    more: bool = False


class Delivered(Wire):
    path: str = ""
    """Where the browser saved the file."""
