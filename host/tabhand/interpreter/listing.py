"""Finds the list that some records are in, reads it, and brings each of them into view."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from tabhand.agent.narration import quoted
from tabhand.answers import sheets
from tabhand.answers.terms import found_in, terms_of
from tabhand.intent.records import And, Described, First, Nth, Records
from tabhand.intent.wording import records_in_words
from tabhand.interpreter import steps
from tabhand.interpreter.context import Context, Row
from tabhand.interpreter.reading import read
from tabhand.interpreter.results import NOTHING, as_way, is_met
from tabhand.language.conditions import grounded
from tabhand.language.kinds import is_generic, names_list
from tabhand.page import doubts, query
from tabhand.page.names import Names
from tabhand.page.table import Table
from tabhand.page.walk import Walk
from tabhand.page.walker import Walker
from tabhand.protocol.answers import Content, Sheet
from tabhand.protocol.runs import RunResult
from tabhand.protocol.table import Page
from tabhand.text.words import coverage

# Fewer values than this are often in order by chance: 1 in 120 for five.
_ORDERED_RUN = 5


def _link_to(page: Page, name: str) -> bool:
    links = (
        e
        for e in page.elements
        if ((e.href or e.role == "tab") and e.row is None) or e.landmark in ("navigation", "aside")
    )
    return any(
        coverage(name, e.name) == 1 and coverage(e.name.rstrip("0123456789() "), name) == 1 for e in links
    )


def in_place(context: Context, records: Records, place: str) -> tuple[RunResult, Records]:
    """Goes to the place that the goal names. Where the site has no such page, it is one more condition."""
    if not place:
        return NOTHING, records
    page = context.job.browser.observe(terms_of(place))
    if any(coverage(place, title) == 1 for title in (page.title, *page.headings[:1])):
        return NOTHING, records
    if any(coverage(place, row.text) == 1 and row.cells for row in page.rows) and not _link_to(page, place):
        return NOTHING, replace(records, where=And((records.where, Described(place))))
    return as_way(steps.go_to(context, place)), records


def _titles(content: Content, sheet: Sheet) -> list[str]:
    return [title for title in (sheet.title, content.page.title, *content.page.headings[:2]) if title]


def _likeliest(context: Context, content: Content, records: Records) -> tuple[Sheet | None, bool]:
    """The list, and whether it is one of that kind."""
    lists = [
        s
        for s in content.sheets
        if s.rows and not s.aside and (s.kind == "list" or any(s.columns) or len(s.columns) > 2)
    ]
    if not lists:
        return None, False
    kind, sheet = records.kind, sheets.ranked(lists, terms_of(records_in_words(records)))[0]
    said = " ".join([sheet.marks, *sheet.columns, *(cell for row in sheet.rows[:200] for cell in row)])
    is_of_kind = not kind or is_generic(kind, context.meaning) or found_in(terms_of(kind), said)
    return sheet, bool(is_of_kind or names_list(kind, _titles(content, sheet), context.meaning))


@dataclass
class Listing:
    walker: Walker
    walk: Walk
    sheet: Sheet
    names: Names
    records: Records
    """Grounded in the list's own columns."""
    way: RunResult
    """The steps that led to the list."""
    is_of_kind: bool

    @classmethod
    def of(cls, context: Context, records: Records) -> "Listing | RunResult | None":
        """None if the site shows no list. A result if the way to it was denied or failed."""
        job, way = context.job, NOTHING
        content = read(job, records_in_words(records))
        sheet, is_of_kind = _likeliest(context, content, records)
        if not is_of_kind and records.kind and (sheet is None or _link_to(content.page, records.kind)):
            if not is_met(way := as_way(steps.go_to(context, records.kind))):
                return way
            content = read(job, records_in_words(records))
            sheet, is_of_kind = _likeliest(context, content, records)
        if sheet is None or (walker := Walker.open(job.browser, job.listener, sheet)) is None:
            return None

        def listing(walk: Walk) -> "Listing":
            tidy = sheets.tidied(walk.sheet, content.page.language)
            names = Names(Table(tidy, content.page.language))
            own = grounded(records, names, context.meaning, about=_titles(content, tidy))
            return cls(walker, walk, tidy, names, own, way, is_of_kind)

        here = listing(walker.this_page() if records.scope == "page" else walker.here())
        if (here.walk.whole and not walker.may_grow) or records.scope == "page":
            return here
        if here._starts_with_them():
            return replace(here, walk=replace(here.walk, gap=""))
        return listing(walker.walk(resize=False))

    @property
    def table(self) -> Table:
        return self.names.table

    def _starts_with_them(self) -> bool:
        """An inbox has its newest mail on top, so its other pages need not be read."""
        order, take = self.records.order, self.records.take
        column = order and self.table.column(order.field)
        if not (order and column and isinstance(take, First | Nth) and self.walker.is_at_start):
            return False
        keys, unread = query.ranks_of(column, range(self.table.size))
        ranks = list((keys or {}).values())
        found = query.select(self.records, self.table, self.names)
        is_enough = len(found.rows) >= (take.count if isinstance(take, First) else 1) and not (
            found.readings or found.guesses
        )
        is_in_order = len(set(ranks)) >= _ORDERED_RUN and ranks == sorted(ranks, reverse=order.descending)
        return is_enough and is_in_order and not unread

    def select(self, context: Context | None = None) -> query.Selection:
        """With a context, the user is asked about words that fit no row, or several names."""
        ask = doubts.Asker(context.job.browser) if context else None
        self.records, selection = doubts.settled(self.records, self.names, ask)
        return selection

    def row(self, at: int) -> Row:
        cells = self.sheet.rows[at]
        name = cells[sheets.key_column(self.sheet)] or " ".join(filter(None, cells))
        return Row(self.table, at, name.splitlines()[0][:120] if name else "")

    def show(self, at: int) -> Row | None:
        """None if the list no longer has it as it was read."""
        shown = self.walker.show(self.sheet.details[at].key)
        if shown and not shown.controls:
            # Scrolling to a row may make its list draw it anew.
            shown = self.walker.show(self.sheet.details[at].key)
        if shown is None or shown.has_changed:
            return None
        return replace(self.row(at), nodes=frozenset(element.node for element in shown.controls))

    def named(self, rows: Sequence[int]) -> str:
        names = [quoted(self.row(at).name, 40) for at in rows[:5]]
        return ", ".join(names) + f" and {len(rows) - 5:,} more" * (len(rows) > 5)

    def moves(self) -> RunResult:
        """The walker's steps since this was last called."""
        return RunResult(status="done", reason="", steps=self.walker.take_steps())

    def has_twins(self, rows: Sequence[int]) -> bool:
        return len({tuple(self.sheet.rows[at]) for at in rows}) < len(rows)
