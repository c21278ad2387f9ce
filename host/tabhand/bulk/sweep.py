"""A bulk job: reads the whole list, lists the rows that match on one card, does them and checks them."""

from dataclasses import replace

from tabhand.agent.interfaces import Listener, Verdict
from tabhand.agent.narration import quoted
from tabhand.bridge.browser import ExtensionBrowser
from tabhand.bulk.commands import Commands
from tabhand.bulk.doing import Doer
from tabhand.bulk.items import titles_of
from tabhand.bulk.ledger import Ledger, counted, named
from tabhand.bulk.planning import Plan
from tabhand.bulk.requests import BulkRequest
from tabhand.bulk.rows import Entry, Rows, RowsInSight, WalkedRows, reading_of
from tabhand.bulk.script import Script
from tabhand.bulk.survey import Survey
from tabhand.bulk.ways import Way
from tabhand.decision.builtin.pursuit.episode import activation
from tabhand.execute.recovery import Ended, Steps
from tabhand.execute.verifier import Verifier
from tabhand.page import query
from tabhand.page.cursor import Refused, Stuck
from tabhand.page.doubts import Asker
from tabhand.page.states import STATUS
from tabhand.page.table import Table
from tabhand.page.walk import Walk
from tabhand.page.walker import Walker
from tabhand.protocol.answers import Sheet
from tabhand.protocol.bulk import CoverItems
from tabhand.protocol.runs import Status
from tabhand.protocol.table import Page
from tabhand.text.words import same

MAX_ITEMS = 1000
_FAILURES_IN_A_ROW = 3
_CARDS = 4


class Sweep(Script):
    doer: Doer

    def __init__(
        self,
        request: BulkRequest,
        commands: Commands,
        browser: ExtensionBrowser,
        listener: Listener,
        verifier: Verifier,
    ) -> None:
        super().__init__(browser)
        self.ledger = Ledger()
        self.began_on: Page | None = None
        """Set once the page has shown a way to give the command."""
        self._request, self._commands, self._listener, self._verifier = request, commands, listener, verifier
        self._survey = Survey(self, request, commands)
        self._ask = Asker(browser)
        self._walker: Walker | None = None
        self._walk = Walk(Sheet())
        self._stays = request.records.scope == "page" or request.ticks is not None
        self._is_emptied = False

    def steps(self) -> Steps[Verdict | None]:
        survey, first = self._survey, self.view.page
        way = survey.first_way()
        if anchor := survey.anchor(way):
            if (yield from self.step(activation(anchor))):
                survey.titles.append(anchor.label)
            way = survey.first_way()
        if way is None:
            return survey.already_met()
        self.began_on = first
        self.doer = Doer(self, self._commands, self.ledger, way, survey.items, self._verifier)
        survey.titles += titles_of(self.view, survey.listed(way))
        try:
            try:
                ending = yield from self._job(way)
            except Stuck as stuck:
                self.doer.read_back()
                account = self.ledger.account() if self.ledger.begun else "Nothing was changed."
                ending = Verdict("blocked", f"The job could not go on: {stuck}. {account}")
            if self._walker:
                self._walker.close(stay=self._is_emptied)
        except Refused as refused:
            return refused.verdict
        return ending

    def _job(self, way: Way) -> Steps[Verdict | None]:
        request, survey = self._request, self._survey
        controls = [control for item in survey.listed(way) if (control := way.control_in(item))]
        if request.ticks is None or self.view.page.omitted:
            first = next((c.element.node for i in survey.listed(way) for c in i.controls), "")
            node = controls[0].element.node if controls else first
            self._walker = Walker.open(self.browser, self._listener, node=node)
        has_more = bool(self._walker and not self._stays and self._walker.here().gap)
        is_job = survey.needs_a_job(way, has_more)
        if not (is_job or (has_more and way.fit and not request.is_explicit)):
            return None
        for _ in range(_CARDS):
            rows = yield from self._read(way)
            plan = self._plan(rows.table)
            if not is_job and len(plan.selection.rows) < 2:
                return None
            if self._walk.gap and plan.needs_whole_list:
                why = f"It takes the whole list to tell which rows are meant, and {self._walk.gap}."
                return Verdict("blocked", f"{why} Nothing was changed.")
            if plan.selection.doubts and (plan.selection.tentative or not request.is_routine):
                yield from self._put_back()
                plan = plan.settled(self._ask)
            due = self._due(rows, plan)
            if not due:
                return self._nothing_to_do(rows, plan)
            if len(due) > MAX_ITEMS:
                many = f"{len(due):,} rows match, and one job does {MAX_ITEMS:,} at most"
                return Verdict("limit", f"{many}, so nothing was changed. Add a condition.")
            if (yield from self._offer(rows, due, plan)):
                self.ledger.pending = rows.in_turn(due)
                return (yield from self._carry_out(rows, plan))
            yield from self.look()
        return Verdict("blocked", "The list keeps changing while its card is up, so nothing was changed.")

    def _plan(self, table: Table) -> Plan:
        return Plan.of(self._request, table, self._commands.meaning, self._survey.titles)

    def _read(self, way: Way) -> Steps[Rows]:
        walker, survey = self._walker, self._survey
        if walker is None:
            page = self.view.page
            has_more = not self._stays and page.next_page
            gap = "its other pages could not be read" if has_more else ""
            self._walk = Walk(Sheet(), gap or "the page is too large to be read whole" * bool(page.omitted))
            return RowsInSight(self, survey.listed(way), survey.items)
        here = walker.here()
        offering = sum(bool(way.control_in(item)) for item in survey.listed(way))
        self._walk = walk = walker.this_page() if self._stays else walker.walk(resize=False)
        if not self._stays:
            yield from self.look()
        listed = survey.listed(way)
        is_cut = self.view.page.omitted or any(item.written.endswith("…") for item in listed)
        is_in_sight = walk.pages == 1 and len(walk.sheet.rows) == len(here.sheet.rows)
        has_others = offering > len(here.sheet.rows)
        is_split = len({item.row.group for item in listed if item.row}) > 1 and not has_others
        is_readable = listed and not (is_cut or is_split or walker.is_virtual or way.kind == "page")
        if is_in_sight and (is_readable or has_others):
            return RowsInSight(self, listed, survey.items)
        if has_others:
            self._walk = replace(walk, gap=walk.gap or "the page has other lists like this one")
        return WalkedRows(self, walker, walk, survey.items)

    def _due(self, rows: Rows, plan: Plan) -> list[Entry]:
        outcome, ledger = self.doer.way.order.outcome, self.ledger
        states = [column.cells for column in rows.table.columns if STATUS.search(column.key)]
        matching = {row: rows.entries[row] for row in sorted(plan.selection.rows)}
        ledger.outcomes.clear()
        for row, entry in matching.items():
            if outcome and any(same(outcome, cells[row]) for cells in states):
                ledger.end(entry, "needless")
            elif item := rows.item(entry):
                self.doer.sift(entry, item)
        return [entry for entry in matching.values() if entry not in ledger.outcomes]

    def _offer(self, rows: Rows, due: list[Entry], plan: Plan) -> Steps[bool]:
        way, is_walked = self.doer.way, isinstance(rows, WalkedRows)
        card = CoverItems(
            method="cover_items",
            run=self.browser.run,
            way=way.kind,
            command=way.command,
            items=[rows.listed(entry, way) for entry in due],
            walked=is_walked,
            partial=bool(self._walk.gap),
            guesses=list(plan.selection.guesses),
        )
        if is_walked:
            yield from self._put_back()
        if not self.approve(card):
            return False
        if is_walked and way.kind == "boxes":
            yield from self.doer.tick_only([])
        return True

    def _put_back(self) -> Steps[None]:
        """Before a card, since nothing moves after Deny. The user's own ticks are on that page too."""
        if not self._walker or self._stays:
            return
        try:
            self._walker.go_home()
        except Stuck:
            if self._walker.is_lost or self.doer.way.kind == "boxes":
                raise
        yield from self.look()

    def _carry_out(self, rows: Rows, plan: Plan) -> Steps[Verdict]:
        ledger, doer = self.ledger, self.doer
        try:
            while ledger.pending and ledger.failures_in_a_row < _FAILURES_IN_A_ROW:
                self.browser.report(ledger.progress())
                due = yield from rows.gather(ledger.pending if doer.takes_many else ledger.pending[:1])
                if due:
                    yield from doer.do(due)
                else:
                    ledger.end(ledger.pending[0], "missed")
        except Ended as end:
            if end.verdict.status != "blocked":
                raise
            doer.read_back()
            return end.verdict
        doer.read_back()
        if ledger.pending:
            return Verdict("blocked", f"The command keeps failing. {ledger.account()}")
        self._is_emptied = len(doer.removed) == len(rows.entries) and self._walk.whole
        newcomers = self._audit(rows, plan) if isinstance(rows, WalkedRows) and self._walk.whole else []
        return self._ending(plan, newcomers)

    def _audit(self, rows: WalkedRows, plan: Plan) -> list[Entry]:
        """Walks the list again, which shows rows that no one page could. Returns matches that came since."""
        ledger, doer = self.ledger, self.doer
        if not self._walker or self._stays or doer.downloads or self._is_emptied or not ledger.begun:
            return []
        if not (later := self._walker.walk(resize=False, recheck=False)).whole:
            return []
        departures = rows.departures(later)
        for entry in ledger.having("done") + [e for e in ledger.having("unproven") if e in doer.accepted]:
            if departures[reading := reading_of(entry.cells)]:
                departures[reading] -= 1
                ledger.end(entry, "done")
            elif entry in doer.removed:
                ledger.end(entry, "failed", "It is still in the list.")
        after = WalkedRows(self, self._walker, later, self._survey.items)
        known = {reading_of(entry.cells) for entry in rows.entries}
        matching = [after.entries[at] for at in query.select(plan.records, after.table).rows]
        new = [entry for entry in matching if reading_of(entry.cells) not in known]
        changed = [entry for entry in ledger.outcomes if entry not in doer.removed]
        # Once the three oldest are gone, three others are the oldest.
        return [] if plan.needs_whole_list else [e for e in new if not any(map(e.is_akin, changed))]

    def _ending(self, plan: Plan, newcomers: list[Entry]) -> Verdict:
        ledger, way, walk = self.ledger, self.doer.way, self._walk
        if not (ledger.begun or ledger.having("missed")):
            return self._none_needed(plan)
        left = self._left(plan)
        if newcomers:
            left += f" Rows that match have come since the card, and were left: {named(newcomers)}."
        if ledger.having("failed") or walk.gap:
            return Verdict("blocked", ledger.account() + left + self._remarks(plan))
        if left or ledger.having("unproven", "missed", "lacking"):
            return Verdict("unverified", ledger.account() + left + self._remarks(plan))
        took = "The page took" if way.kind != "untick" else "Turned off"
        deed = f"{took} {quoted(way.command)} for" if way.command else f"{way.kind.title()}ed"
        done = ledger.having("done")
        pages = len({entry.page for entry in done})
        where = f" on {pages} pages" * (pages > 1)
        return Verdict("done", f"{deed} {counted(len(done))}{where}, and no more match.{self._remarks(plan)}")

    def _left(self, plan: Plan) -> str:
        """Sentences on the rows that may match, and were not listed."""
        gap = self._walk.gap and f" The rest of the list was not read, and is left: {self._walk.gap}."
        unread = query.unread_in_words(plan.selection.unread)
        return gap + (unread and f" Some rows were left, since {unread}")

    def _remarks(self, plan: Plan) -> str:
        remarks = [plan.selection.remarks]
        if needless := self.ledger.having("needless"):
            remarks.append(f" {len(needless):,} had no need of it.")
        return "".join(remarks) + (self._walk.filter and f" The list is filtered: {self._walk.filter}.")

    def _nothing_to_do(self, rows: Rows, plan: Plan) -> Verdict:
        if self.ledger.outcomes:
            return self._none_needed(plan)
        if plan.selection.doubts and plan.selection.tentative:
            return Verdict("blocked", f"{plan.selection.doubts[0].question} Nothing was changed.")
        missing = ", ".join(map(quoted, plan.unknown)) or quoted(self._request.phrase)
        none = f"None of the {len(rows.entries):,} rows matches {missing}, so nothing was done."
        return Verdict("blocked", none + self._left(plan) + self._remarks(plan))

    def _none_needed(self, plan: Plan) -> Verdict:
        way, left = self.doer.way, self._left(plan) + plan.selection.remarks * bool(plan.selection.guesses)
        if lacking := self.ledger.having("lacking"):
            if not way.fit:
                return Verdict("blocked", f"Found no way to {quoted(way.order.verb)} for these rows.")
            left = f" {len(lacking):,} of them don't offer the command: {named(lacking)}.{left}"
        status: Status = "blocked" if self._walk.gap else "unverified" if left else "done"
        said = "may have no need of it" if lacking else "are already as asked"
        return Verdict(status, f"The {len(self.ledger.outcomes):,} rows that match {said}.{left}")
