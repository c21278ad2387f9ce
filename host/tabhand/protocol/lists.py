"""Going through a list. The host names a move; the extension finds the control for it, and asks the user."""

from typing import Literal

from tabhand.protocol.actions import ActResult
from tabhand.protocol.answers import Sheet
from tabhand.protocol.base import Wire
from tabhand.protocol.table import Page

ListMove = Literal[
    "next",
    "previous",
    "first",
    "page",
    "size",
    "more",
    "up",
    "down",
    "scroll",
    "unfold",
    "fold",
    "address",
    "look",
]


class Pager(Wire):
    """What the page says and offers around a list. A number that it does not give is 0."""

    moves: list[ListMove] = []
    """Those that can be made now."""
    numbers: list[int] = []
    """The pages that `page` can go to."""
    page: int = 0
    pages: int = 0
    first: int = 0
    last: int = 0
    total: int = 0
    """As in "11 to 20 of 47": first, last and total."""
    size: int = 0
    sizes: list[int] = []
    """The rows to a page, now and on offer. A menu that is closed shows none."""
    is_later: bool = False
    """The address says that earlier pages exist."""
    is_sure: bool = False
    """More than a control's name shows it to be a pager."""
    is_scrolled: bool = False
    """Its pane can be scrolled up."""
    may_grow: bool = False
    """An end of the list is out of view, so a scroll there may load more."""
    doubt: str = ""
    """The name of a control that may bring more rows, but is not pressed because it may do anything."""


class ListView(Wire):
    """The rows that are drawn now. After `more` or `down`, most that were sent before are left out."""

    sheet: Sheet
    pager: Pager = Pager()
    filter: str = ""
    """The search and filters that are in force."""
    address: int = 0
    """Stands for the tab's address in this walk."""
    scroll: float = 0
    """How far the list is scrolled, in pixels."""
    gap: str = ""
    """Why rows or columns that are on this page could not be read."""


class OpenList(Wire):
    """Begins a walk, and moves nothing. Answered with ListTurn."""

    method: Literal["open_list"]
    run: str
    like: Sheet | None = None
    """The list as `read_content` gave it; rows may be left out."""
    node: str = ""
    """Or a node in one of its rows. With neither, the page's main list."""
    tab_id: int | None = None
    """Another tab, whose content this run has read. It is only looked at, and no walk begins."""


class TurnList(Wire):
    """One move. The first that needs consent puts up a card, which covers the walk. Answered with ListTurn.

    - `next`, `previous`, `first`, `page`: the pager. `number` is the page.
    - `size`: `number` rows to a page. From a menu, the most that it offers up to that.
    - `more`: "Load more". `down`: scrolls past the rows that are drawn. `scroll`: to `number` pixels.
    - `up`: scrolls to the top, where a chat loads its older rows.
    - `unfold`: opens a tree's first closed branch. `fold`: closes those that the walk has opened.
    - `address`: opens again the address that a view gave as `number`.
    - `look`: only reads.
    """

    method: Literal["turn_list"]
    run: str
    move: ListMove
    number: float = 0


class ListTurn(Wire):
    consent: ActResult = ActResult(verdict="acted")
    view: ListView | None = None
    """Null if the page does not show the list."""
    moved: bool = False
    """It shows other rows than before."""
    fetched: bool = False
    """It did not move, though the page asked its site for something."""
    loaded: bool = False
    """The frame has a new document."""
    failure: str = ""
    """What went wrong, as a clause: "the site answered with status 502"."""
    label: str = ""
    """The name of the control that was used."""


class ShowRow(Wire):
    """Reads the page as `observe` does, with this row of the latest view in it. Answered with ShownRow."""

    method: Literal["show_row"]
    run: str
    node: str
    words: list[str] = []


class ShownRow(Wire):
    page: Page
    indexes: list[int] = []
    """The elements of that table that lie in the row."""


class CloseList(Wire):
    """Ends the walk and what its card allowed, and scrolls back to where the user was."""

    method: Literal["close_list"]
    run: str
    stay: bool = False
    """Leave the scroll position as it is."""
