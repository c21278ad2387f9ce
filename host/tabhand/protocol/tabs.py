"""The other open tabs. Blocked sites and the browser's own pages are never among them."""

from typing import Literal

from tabhand.protocol.base import Wire


class OpenTab(Wire):
    id: int
    title: str
    url: str
    active: bool = False
    pinned: bool = False
    window: int = 0
    last_used: float = 0
    """In milliseconds since 1970."""
    same_as: int | None = None
    """An earlier tab with exactly this address. `url` can't tell, since it is redacted."""


class OpenTabs(Wire):
    tabs: list[OpenTab] = []
    """In the order of the windows and their tab strips."""


class ListTabs(Wire):
    """Answered with OpenTabs: incognito tabs for a run in one, and otherwise the ordinary ones."""

    method: Literal["list_tabs"]
    run: str | None = None


class UseTab(Wire):
    """Settles on one of these tabs, with a card if there are several. Answered with TabsOutcome.

    - `show`: brings it forward, after a card in any case.
    - `work`: brings it forward and moves the run there.
    - `read`: changes nothing.
    """

    method: Literal["use_tab"]
    run: str
    purpose: Literal["show", "work", "read"]
    tab_ids: list[int]


class CloseTabs(Wire):
    """One card lists them. Answered with TabsOutcome."""

    method: Literal["close_tabs"]
    run: str
    tab_ids: list[int]


class TabsOutcome(Wire):
    verdict: Literal["done", "denied", "unanswered"]
    tab_ids: list[int] = []
    """The tab that was chosen, or those that closed."""
    act_ms: float = 0


class CarryValue(Wire):
    """Says where a value that is about to be typed was read, so that its card names both sites."""

    method: Literal["carry_value"]
    run: str
    tab_id: int
    value: str
    """As it stands in that tab's last reading."""
    typed: str
    """The same, or its digits as a number or date field needs them."""
