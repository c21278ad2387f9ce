"""Each tab's last run in full. It is never stored, and serves follow-ups even with history off."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import urlsplit

from tabhand.protocol.actions import Action
from tabhand.protocol.history import PastRun
from tabhand.protocol.table import Element, Page

_TABS = 12


@dataclass(frozen=True)
class Pick:
    """An element that a run acted on, or proposed to."""

    action: Action
    element: Element
    row: str
    url: str
    done: bool = True
    """False if its card was denied."""

    @classmethod
    def of(cls, page: Page, action: Action, done: bool = True) -> "Pick | None":
        if (element := page.element(action.index)) is None:
            return None
        row = page.row_of(element)
        return cls(action, element, row.text if row else "", page.url, done)


@dataclass(frozen=True)
class LastRun:
    run: PastRun
    picks: Sequence[Pick] = ()
    rejected: Sequence[Pick] = ()
    """What the user has already said was the wrong one."""
    navigations: int = 0
    ended_at: str = ""


_lock = threading.Lock()
_last: dict[tuple[int, bool], LastRun] = {}


def same_site(one: str, other: str) -> bool:
    return urlsplit(one)[:2] == urlsplit(other)[:2]


def keep(last: LastRun) -> None:
    key = last.run.tab_id, bool(last.run.agent)
    with _lock:
        _last.pop(key, None)
        _last[key] = last
        if len(_last) > _TABS:
            del _last[next(iter(_last))]


def in_tab(tab_id: int, by_agent: bool) -> LastRun | None:
    """The user's runs and other programs' are kept apart, so that a program can't recall the user's goals."""
    return _last.get((tab_id, by_agent))


def forget(only: str | None = None) -> None:
    with _lock:
        for key in [key for key, last in _last.items() if only in (None, last.run.id)]:
            del _last[key]
