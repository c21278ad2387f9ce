"""Where the tab stands in a list, and the moves that take it elsewhere."""

import time
from collections import Counter
from collections.abc import Iterator
from typing import Protocol, TypeVar

from tabhand.agent.interfaces import Listener, Verdict
from tabhand.agent.loop import ending_of
from tabhand.agent.narration import quoted
from tabhand.page.stitching import joins
from tabhand.protocol.base import Wire
from tabhand.protocol.lists import ListMove, ListTurn, ListView, TurnList
from tabhand.protocol.operations import Operation
from tabhand.protocol.runs import Step, Timings

MAX_PAGES = 2000
MAX_WINDOWS = 3000
"""Loads and scrolls on one page. With the pages, they stay within the 5,000 moves that one card allows."""
_MAX_DEPTH = 30
_STEPS_BACK = 3
_WAYS_BACK: tuple[ListMove, ...] = ("page", "first", "previous")

Reply = TypeVar("Reply", bound=Wire)

_DEEDS: dict[ListMove, tuple[Operation, str]] = {
    "size": ("select", "Show {} rows to a page"),
    "page": ("click", "Go to page {}"),
    "up": ("scroll", "Scroll through the list"),
    "down": ("scroll", "Scroll through the list"),
    "scroll": ("scroll", "Scroll through the list"),
    "unfold": ("click", "Open the list's branches"),
    "fold": ("click", "Close the list's branches"),
    "address": ("open_url", "Open the list again"),
}


class Extension(Protocol):
    run: str

    def call(self, call: Wire, kind: type[Reply]) -> Reply: ...


class Stuck(Exception):
    """The list goes on, and the walk can't. Its text is a clause that says why."""


class Refused(Exception):
    def __init__(self, verdict: Verdict) -> None:
        self.verdict = verdict


class Cursor:
    def __init__(self, extension: Extension, listener: Listener, view: ListView) -> None:
        self._extension, self._listener = extension, listener
        self.view = view
        """The latest that showed the list."""
        self.is_lost = False
        """The tab no longer shows it."""
        self.page = view.pager.page or 1
        """Counted where the page does not say, and then only right once the first page has been seen."""
        self.addresses = {view.address: self.page}
        """The page that each address opens."""
        self.follows_links = False
        """Each page has an address of its own, which loads it."""
        self.has_unfolded = False
        self._has_climbed = False
        self.steps: list[Step] = []
        self._worked: set[ListMove] = set()

    def offers(self, move: ListMove) -> bool:
        return not self.is_lost and move in self.view.pager.moves

    def make(self, move: ListMove, number: float = 0) -> ListTurn:
        started, before = time.perf_counter(), self.view
        call = TurnList(method="turn_list", run=self._extension.run, move=move, number=number)
        turn = self._extension.call(call, ListTurn)
        if ending := ending_of(turn.consent):
            raise Refused(ending)
        self.is_lost = turn.view is None
        self._has_climbed &= not turn.loaded
        self.view = view = turn.view or before
        if turn.moved:
            self._worked.add(move)
            self.follows_links |= turn.loaded and view.address != before.address and move != "address"
        self.page = view.pager.page or self._counted(move, int(number), turn)
        self.addresses.setdefault(view.address, self.page)
        if turn.moved or turn.label or (turn.loaded and move != "look"):
            label = str(view.pager.size) if move == "size" and view.pager.size else turn.label
            self._note(move, label, (time.perf_counter() - started) * 1000 - turn.consent.waited_ms)
        return turn

    def _counted(self, move: ListMove, number: int, turn: ListTurn) -> int:
        if move in ("address", "look"):
            return self.addresses.get(self.view.address, self.page) if turn.loaded else self.page
        after = {"next": self.page + 1, "previous": self.page - 1, "first": 1, "size": 1, "page": number}
        return after.get(move, self.page) if turn.moved else self.page

    def _note(self, move: ListMove, label: str, ms: float) -> None:
        operation, deed = _DEEDS.get(move, ("click", "Click {}"))
        named = label if move in _DEEDS else quoted(label) if label else f"the {move} arrow"
        # A long list takes hundreds of scrolls, which are one deed to a person.
        is_repeat = operation == "scroll" and bool(self.steps) and self.steps[-1].operation == "scroll"
        timings = Timings(
            observe=0, decide=0, act=0, settle=ms + (self.steps.pop().ms.settle if is_repeat else 0)
        )
        summary = deed.format(named)
        self.steps.append(
            Step(
                operation=operation,
                label=label,
                summary=summary,
                decided_by="rule",
                probability=None,
                ms=timings,
            )
        )
        if not is_repeat:
            self._listener.step(self.steps[-1])

    def _bring(self, what: str, move: ListMove, number: float = 0) -> ListTurn:
        return self._check(what, self.make(move, number))

    def _check(self, what: str, turn: ListTurn) -> ListTurn:
        if turn.failure:
            raise Stuck(f"{what} did not load, since {turn.failure}")
        if self.is_lost:
            raise Stuck(f"{what} did not show the list")
        return turn

    def rewind(self) -> None:
        """To the first page."""
        seen = []
        for _ in range(MAX_PAGES):
            pager = self.view.pager
            if self.view.sheet.rows in seen:
                raise Stuck("its pages go round, and none is marked as the first")
            seen.append(self.view.sheet.rows)
            if pager.page == 1 or pager.first == 1:
                break
            ways = [way for way in _WAYS_BACK if self.offers(way) and (way != "page" or 1 in pager.numbers)]
            # Where pages have no numbers, counting the steps back tells which one this is.
            move = next(iter(ways if pager.page else reversed(ways)), None)
            if move is None and (pager.page or pager.first or pager.is_later):
                earlier = [number for number in pager.numbers if number < pager.page]
                if not earlier or not self._bring("an earlier page", "page", min(earlier)).moved:
                    raise Stuck("the page offers no way to its earlier rows")
            elif move is None:
                break
            elif not (turn := self._bring("an earlier page", move, 1)).moved:
                if (
                    pager.page
                    or pager.first
                    or (turn.fetched and not turn.loaded and move not in self._worked)
                ):
                    raise Stuck("an earlier page did not come")
                break
        shift, self.page = 1 - self.page, 1
        self.addresses = {address: page + shift for address, page in self.addresses.items()}

    def advance(self, is_short: bool) -> bool:
        """To the next page. False on the last. `is_short`: this one has fewer rows than those before."""
        before, following = self.view, self.page + 1
        pager = before.pager
        if (pager.first and pager.last == pager.total) or (pager.pages and pager.page == pager.pages):
            return False
        move: ListMove = "next" if self.offers("next") else "page"
        if move == "page" and following not in pager.numbers:
            if pager.pages or any(number > following for number in pager.numbers):
                raise Stuck(f"the page offers no way to page {following}")
            return False
        turn = self.make(move, following)
        # After its last rows, a list may lead on to a page that only says that there are none.
        if self.is_lost and is_short and not (turn.failure or pager.pages):
            return False
        self._check(f"page {following}", turn)
        now = self.view.pager
        if not turn.moved:
            # Some pagers leave Next as it is on the last page, where it does nothing or brings an empty page.
            is_last = is_short or not self.view.sheet.rows or (move in self._worked and not turn.fetched)
            if (
                is_last
                and not pager.pages
                and now.page <= max(pager.page, following * (not self.view.sheet.rows))
            ):
                return False
            raise Stuck(f"page {following} did not come")
        if not pager.is_sure and self.view.sheet.title != before.sheet.title:
            raise Stuck(f"{quoted(turn.label)} leads to another list")
        if (pager.page and now.page != following) or (
            pager.first and now.first and now.first != pager.last + 1
        ):
            raise Stuck(f"the site showed another page in place of page {following}")
        return True

    def go_to(self, page: int) -> None:
        """As near to it as the list now reaches."""
        addresses = [address for address, its in self.addresses.items() if its == page]
        if self.is_lost or (addresses and self.follows_links and page != self.page):
            self._bring("the list", "address", addresses[-1] if addresses else self.view.address)
        for _ in range(MAX_PAGES):
            distance = page - self.page
            nearest = min(self.view.pager.numbers, key=lambda number: abs(number - page), default=self.page)
            move: ListMove = "next" if distance > 0 else "previous"
            if abs(nearest - page) < abs(distance):
                move = "page"
            elif page - 1 < -distance - 1 and self.offers("first"):
                move = "first"
            if not distance or not self.offers(move) or not self._bring(f"page {page}", move, nearest).moved:
                return

    def windows(self, loads: bool = True) -> Iterator[ListView]:
        """All of this page, from its top: once for each scroll or load that brings rows."""
        if loads:
            self._climb()
        if self.view.sheet.partial and self.view.scroll and self.offers("scroll"):
            self._bring("the top of the list", "scroll", 0)
        for _ in range(_MAX_DEPTH):
            if not self.offers("unfold"):
                break
            self.has_unfolded = True
            if not self._bring("a branch", "unfold").moved and self.offers("unfold"):
                yield self.view
                raise Stuck("some of its branches would not open")
        yield self.view
        places = Counter[object]()
        for _ in range(MAX_WINDOWS):
            if not self._extend(loads):
                return
            # A list that redraws itself at its end would seem to move for ever.
            places[
                place := (self.view.scroll, len(self.view.sheet.rows), str(self.view.sheet.rows[-1:]))
            ] += 1
            if places[place] > 2:
                return
            yield self.view
        raise Stuck(f"it was still growing after {MAX_WINDOWS:,} loads")

    @property
    def is_paged(self) -> bool:
        pager = self.view.pager
        return bool(pager.page or pager.first > 1) or self.offers("next") or self.offers("previous")

    def _climb(self) -> None:
        """Brings in the older rows that a chat loads at its top."""
        if self._has_climbed or self.is_paged or not (self.view.pager.is_scrolled and self.offers("up")):
            return
        for _ in range(MAX_WINDOWS):
            if not self._bring("the earlier rows", "up").moved:
                self._has_climbed = True
                return
        raise Stuck(f"it was still growing after {MAX_WINDOWS:,} loads")

    def _extend(self, loads: bool) -> bool:
        """Whether more rows came on this page."""
        view, pager, is_paged = self.view, self.view.pager, self.is_paged
        if self.offers("down") and (view.sheet.partial or (loads and not (is_paged or self.offers("more")))):
            # The rows that are drawn may reach further than one scroll goes.
            while not self._bring("the rest", "down").moved:
                if not view.sheet.partial or self.view.scroll <= view.scroll:
                    break
                view = self.view
            else:
                if not view.sheet.partial and not joins(view, self.view):
                    raise Stuck("some rows were not drawn as it scrolled")
                # A list that only estimates its rows' heights may leap past some.
                for _ in range(_STEPS_BACK):
                    if not view.sheet.partial or joins(view, self.view):
                        break
                    self._bring("the rest", "scroll", (view.scroll + self.view.scroll) / 2)
                return True
        if not (loads and self.offers("more")):
            return False
        turn = self._bring("the rest", "more")
        is_counted = bool(pager.total or view.sheet.declared)
        if (
            not turn.moved
            and self.offers("more")
            and not is_counted
            and ("more" not in self._worked or turn.fetched)
        ):
            raise Stuck(f"{quoted(turn.label)} brings nothing more")
        return turn.moved
