"""The list walker: reads a list whole through its pager, and brings any of its rows back into view.

A list is whole only on evidence: the page's own count agrees, or its end was seen. Anything else is partial,
and says why. The extension finds the pager and asks the user; this module only names moves.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from tabhand.agent.interfaces import Listener
from tabhand.agent.narration import quoted
from tabhand.page.cursor import MAX_PAGES, Cursor, Extension, Refused, Stuck
from tabhand.page.stitching import Pile, Sighting, is_akin, keys_of, sightings
from tabhand.page.walk import Walk
from tabhand.protocol.answers import Sheet
from tabhand.protocol.base import Wire
from tabhand.protocol.lists import CloseList, ListTurn, ListView, OpenList, ShownRow, ShowRow
from tabhand.protocol.runs import Status, Step
from tabhand.protocol.table import Element, Page, Row

_PASSES = 3
# Changing the page size and changing it back take two turns, and finding the user's page again a third.
_WORTH_RESIZING = 4
# Past this, drawing one page takes a grid longer than turning several.
_MAX_SIZE = 1000
MATCH = "the walk stopped at a match"


@dataclass(frozen=True)
class Shown:
    """A row that is in view, in a table that can be acted on."""

    page: Page
    controls: list[Element]
    """All that lie in the row, also in its pinned columns."""
    texts: list[str]
    """Its cells as they read now."""
    has_changed: bool
    """It is the same record by its markup, but reads differently than when it was walked."""

    @property
    def row(self) -> Row | None:
        return next(filter(None, map(self.page.row_of, self.controls)), None)


class Walker:
    """One list of the run's tab, from `open` to `close`. A card that is not approved raises Refused."""

    def __init__(self, extension: Extension, listener: Listener, view: ListView) -> None:
        self._extension, self._listener, self._home = extension, listener, view
        self._cursor = Cursor(extension, listener, view)
        self._home_page = view.pager.page
        self._rows: dict[str, Sighting] = {}
        self._has_shown = False

    @classmethod
    def open(
        cls,
        extension: Extension,
        listener: Listener,
        like: Sheet | None = None,
        node: str = "",
        tab_id: int | None = None,
    ) -> "Walker | None":
        """The list that `like` was read from, or that has `node` in a row, or else the main one.

        Nothing moves yet. In another tab than the run's, only `here` and `from_afar` may be used.
        """
        bare = like and Sheet(
            kind=like.kind,
            title=like.title,
            marks=like.marks,
            columns=like.columns,
            column_keys=like.column_keys,
            nodes=like.nodes[:1],
        )
        call = OpenList(method="open_list", run=extension.run, like=bare, node=node, tab_id=tab_id)
        view = extension.call(call, ListTurn).view
        return cls(extension, listener, view) if view else None

    def here(self) -> Walk:
        """Only the rows that were drawn when it was opened."""
        view, pager = self._home, self._home.pager
        pile = Pile(view.sheet)
        pile.turn_page()
        pile.add(view)
        turns = {"next", "previous", "page", "more", "unfold"} & set(pager.moves)
        gap = "the list has more" if turns or view.sheet.partial else _shortfall(pile, view)
        return self._result(pile, pile.rows(), gap, "")

    @property
    def may_grow(self) -> bool:
        """Only a scroll would show whether the rows that are drawn are all."""
        pager, sheet = self._home.pager, self._home.sheet
        is_closed = pager.total or sheet.declared or sheet.footer or pager.page
        return pager.may_grow and not is_closed

    def from_afar(self) -> Walk:
        """For a list in another tab, which is neither paged nor scrolled."""
        walk = self.here()
        if walk.whole and self.may_grow:
            return replace(walk, gap="its tab was not scrolled, which may load more", status="unverified")
        return walk

    @property
    def is_virtual(self) -> bool:
        """It draws only the rows that are scrolled into view."""
        return self._home.sheet.partial

    @property
    def is_at_start(self) -> bool:
        """The user was on its first page, and at the top of that."""
        pager = self._home.pager
        return pager.page <= 1 and "previous" not in pager.moves and not self._home.scroll

    @property
    def is_lost(self) -> bool:
        return self._cursor.is_lost

    def this_page(self) -> Walk:
        """The rows of the page that the user is on, as a list of their own."""
        gap = "the page draws only some of its rows at a time" * self.is_virtual
        return replace(self.here(), gap=gap, status="unverified" if gap else "done")

    def walk(
        self, until: Callable[[Sheet], bool] | None = None, resize: bool = True, recheck: bool = True
    ) -> Walk:
        """Reads the list from its first row, and leaves it on any of its pages.

        `until` is given each new batch of rows, those in view first, and ends the walk by returning True.
        """
        if until and until((first := self.here()).sheet):
            return replace(first, gap=first.gap and MATCH, status="done")
        earlier = None
        for _ in range(_PASSES):
            pile = Pile(self._home.sheet)
            try:
                if self._read_into(pile, until, resize):
                    return replace(self._result(pile, pile.rows(), MATCH, ""), status="done")
            except Stuck as stuck:
                if not pile.count:
                    return replace(self.here(), gap=str(stuck), status="unverified")
                return self._result(pile, pile.rows(), str(stuck), "")
            rows = pile.rows()
            gap = pile.gap or _shortfall(pile, self._cursor.view, len(rows))
            if (earlier and pile.reads_like(earlier)) or not (
                pile.may_have_shifted or (recheck and not gap and self._has_lost_a_row(pile))
            ):
                evidence = f"the page counts {pile.totals[-1]:,}" if pile.totals else "its end was seen"
                return self._result(pile, rows, gap, evidence if self._cursor.steps else "")
            earlier = pile
        return self._result(pile, pile.rows(shifting=True), "it kept changing while it was read", "")

    def _has_lost_a_row(self, pile: Pile) -> bool:
        """A deletion pulls an unread row onto a page that was read. With no count, only that page tells."""
        cursor = self._cursor
        try:
            for page in range(len(pile.pages) - 1, 0, -1) if not pile.totals else ():
                cursor.go_to(page)
                if cursor.page != page:
                    return False
                *_, last = cursor.windows(loads=False)
                if not pile.still_ends(page, last):
                    return True
        except Stuck:
            return True
        return False

    def walk_page(self) -> Walk:
        """This page alone. Its rows are whole even if the list has other pages."""
        cursor, pile = self._cursor, Pile(self._home.sheet)
        pile.turn_page()
        try:
            for view in cursor.windows(loads=False):
                pile.add(view)
        except Stuck as stuck:
            pile.gap = str(stuck)
        return self._result(pile, pile.rows(), pile.gap, "")

    def load_all(self) -> Walk | None:
        """Brings in all that this page can hold, and turns none. None if its list only has other pages."""
        cursor, pile = self._cursor, Pile(self._home.sheet)
        if not cursor.offers("more") and (cursor.offers("next") or cursor.offers("page")):
            return None
        pile.turn_page()
        try:
            for view in cursor.windows():
                pile.add(view)
        except Stuck as stuck:
            return self._result(pile, pile.rows(), str(stuck), "")
        return self._result(pile, pile.rows(), pile.gap or _shortfall(pile, cursor.view), "its end was seen")

    def _read_into(self, pile: Pile, until: Callable[[Sheet], bool] | None, resize: bool) -> bool:
        cursor = self._cursor
        if self._rows:
            self._refresh()
        # Where pages have no numbers, the way back to the first one tells which the user was on.
        cursor.rewind()
        self._home_page = self._home_page or cursor.addresses[self._home.address]
        if resize and (size := self._better_size()):
            cursor.make("size", size)
            if cursor.is_lost:
                cursor.go_to(1)
            cursor.addresses = {cursor.view.address: cursor.page}
            cursor.rewind()
        for _ in range(MAX_PAGES):
            pile.turn_page()
            for view in cursor.windows():
                fresh = pile.add(view)
                if pile.repeats_itself():
                    raise Stuck(f"page {len(pile.pages) + 1} repeats an earlier one")
                if until and fresh and until(pile.sheet(fresh)):
                    return True
            if not cursor.advance(is_short=len(pile.pages[-1]) < len(pile.pages[0])):
                return False
        raise Stuck(f"it has more than {MAX_PAGES:,} pages")

    def _better_size(self) -> int | None:
        pager = self._cursor.view.pager
        total = pager.total or max(pager.pages, *pager.numbers, 0) * pager.size
        if not pager.sizes:
            # A menu shows its sizes only once it is open. A virtual list would only trade turns for scrolls.
            is_worth = total > 2 * _WORTH_RESIZING * pager.size and not self._cursor.view.sheet.partial
            return _MAX_SIZE if is_worth and self._cursor.offers("size") else None
        size = max((size for size in pager.sizes if size <= _MAX_SIZE), default=0)
        return size if size > pager.size and total / pager.size - total / size >= _WORTH_RESIZING else None

    def _result(self, pile: Pile, rows: Sequence[Sighting], gap: str, evidence: str) -> Walk:
        self._rows = dict(zip(keys_of(rows), rows, strict=True))
        status: Status = "unverified" if gap else "done"
        return Walk(pile.sheet(rows), gap, evidence, self._home.filter, len(pile.pages), status)

    def take_steps(self) -> list[Step]:
        """The moves made since this was last called, for the run's result."""
        steps, self._cursor.steps = self._cursor.steps, []
        return steps

    def is_drawn(self, key: str) -> bool:
        """Whether `show` would find the row with no move."""
        identity = self._rows[key].identity
        is_alone = sum(row.identity == identity for row in self._rows.values()) == 1
        return is_alone and any(row.identity == identity for row in sightings(self._cursor.view))

    def show(self, key: str) -> Shown | None:
        """Brings a walked row into view, from wherever the tab is. None if the list no longer has it.

        Twins are told apart by their order, so change the last of them first. Raises Stuck if a page fails,
        and then nothing is known of the row.
        """
        wanted, self._has_shown = self._rows[key], True
        found = self._find(key)
        if found is None:
            return None
        words = list(dict.fromkeys(re.findall(r"\w+", " ".join(found.reads).casefold())))[:12]
        call = ShowRow(method="show_row", run=self._extension.run, node=found.node, words=words)
        shown = self._extension.call(call, ShownRow)
        controls = [element for element in shown.page.elements if element.index in shown.indexes]
        return Shown(shown.page, controls, list(found.texts.values()), found.reads != wanted.reads)

    def _refresh(self) -> None:
        self._cursor.make("look")
        if self._cursor.is_lost:
            try:
                self._cursor.go_to(self._cursor.page)
            except Stuck:
                # The last page goes with its last row.
                self._cursor.go_to(1)

    def _find(self, key: str) -> Sighting | None:
        wanted = self._rows[key]
        self._refresh()
        twins = [other for other, row in self._rows.items() if row.identity == wanted.identity]
        if len(twins) > 1:
            # Only their order tells them apart, so they are counted from the first page.
            alike = (row for row in self._scan() if row.identity == wanted.identity)
            return next((row for place, row in enumerate(alike) if place == twins.index(key)), None)
        others = [row for other, row in self._rows.items() if other != key]
        texts, refs = {row.reads for row in others}, {row.detail.ref for row in others}

        def is_it(row: Sighting) -> bool:
            # An id may be only the row's place, which changes as others are deleted.
            if row.reads == wanted.reads:
                return row.detail.ref == wanted.detail.ref or wanted.reads not in texts
            is_named = (
                bool(row.detail.ref) and row.detail.ref == wanted.detail.ref and row.detail.ref not in refs
            )
            return is_named and row.reads not in texts and is_akin(wanted, row)

        return next(filter(is_it, self._likeliest_first(wanted)), None)

    def _likeliest_first(self, wanted: Sighting) -> Iterator[Sighting]:
        cursor = self._cursor
        yield from sightings(cursor.view)
        cursor.go_to(wanted.page)
        if cursor.view.sheet.partial and cursor.offers("scroll"):
            cursor.make("scroll", wanted.scroll)
            yield from sightings(cursor.view)
        # Rows move up as earlier ones are removed.
        for page in range(cursor.page, max(cursor.page - 2, 0), -1):
            cursor.go_to(page)
            for view in cursor.windows():
                yield from sightings(view)
        if cursor.page > 1 or cursor.offers("next") or cursor.offers("page") or cursor.offers("previous"):
            yield from self._scan()

    def _scan(self) -> Iterator[Sighting]:
        """Every row, each while it is in view."""
        cursor, pile = self._cursor, Pile(self._home.sheet)
        cursor.rewind()
        for _ in range(MAX_PAGES):
            pile.turn_page()
            for view in cursor.windows():
                yield from pile.add(view)
            if not cursor.advance(is_short=len(pile.pages[-1]) < len(pile.pages[0])):
                return

    def close(self, stay: bool = False) -> None:
        """Puts back the user's page, page size and scroll position, unless the tab is to `stay` as it is."""
        if not stay:
            try:
                self.go_home()
            except Stuck as stuck:
                self._listener.notice(f"The list could not be put back as it was: {stuck}.")
        self._extension.call(CloseList(method="close_list", run=self._extension.run, stay=stay), Wire)

    def go_home(self) -> None:
        cursor, home = self._cursor, self._home
        if self._has_shown:
            cursor.make("look")
        if cursor.is_lost:
            cursor.make(
                "address", cursor.view.address if cursor.view.pager.size != home.pager.size else home.address
            )
        if cursor.has_unfolded and not cursor.is_lost:
            cursor.make("fold")
        if cursor.view.pager.size != home.pager.size and cursor.offers("size"):
            cursor.make("size", home.pager.size)
            cursor.addresses = {cursor.view.address: cursor.page}
        if cursor.follows_links and cursor.view.address != home.address:
            cursor.make("address", home.address)
            cursor.page = cursor.view.pager.page or self._home_page or 1
        if cursor.is_lost:
            raise Stuck("its page no longer shows it")
        cursor.addresses.clear()
        cursor.go_to(self._home_page or cursor.page)
        if cursor.view.sheet.partial and cursor.view.scroll != home.scroll and cursor.offers("scroll"):
            cursor.make("scroll", home.scroll)

    def with_nodes(self, sheet: Sheet) -> Sheet:
        """The walked sheet, with a node for just those rows that are in view now."""
        drawn: dict[tuple[str, ...], list[str]] = {}
        for row in reversed(sightings(self._cursor.view)):
            drawn.setdefault(row.reads, []).append(row.node)
        if self._cursor.view.sheet.partial or (len(sheet.rows) and sheet.details[-1].page > 1):
            rows = [self._rows[detail.key] for detail in sheet.details]
            return sheet.model_copy(update={"nodes": [(drawn.get(row.reads) or [""]).pop() for row in rows]})
        return sheet


def _shortfall(pile: Pile, last: ListView, count: int | None = None) -> str:
    """Why a list whose end was reached is partial all the same."""
    count = pile.count if count is None else count
    # Pages differ on whether `aria-rowcount` counts the header.
    total = min(pile.totals) if pile.totals else last.sheet.declared - 1
    if count < total:
        return f"the page counts {total + (not pile.totals):,}, and offers no way to the others"
    if last.pager.doubt and not pile.totals:
        return f"{quoted(last.pager.doubt)} may bring more, but might also do something else"
    return ""


def read_page(extension: Extension, listener: Listener, like: Sheet) -> Walk:
    """All the rows of the page that the user is on, which may take a scroll."""
    return _read(extension, listener, like, Walker.walk_page)


def read_list(
    extension: Extension,
    listener: Listener,
    like: Sheet,
    until: Callable[[Sheet], bool] | None = None,
) -> Walk:
    """Walks a list and puts it back. A walk that `until` ends stays at its match."""
    return _read(extension, listener, like, lambda walker: walker.walk(until))


def _read(extension: Extension, listener: Listener, like: Sheet, how: Callable[[Walker], Walk]) -> Walk:
    walker = Walker.open(extension, listener, like)
    if walker is None:
        return Walk(like, "the page changed while it was read", status="unverified")
    try:
        walk = how(walker)
        walker.close(stay=walk.gap == MATCH)
    except Refused as refused:
        return Walk(
            like, refused.verdict.reason, status=refused.verdict.status, steps=tuple(walker.take_steps())
        )
    return replace(walk, sheet=walker.with_nodes(walk.sheet), steps=tuple(walker.take_steps()))
