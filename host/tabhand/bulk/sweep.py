"""Goes through a list, page by page: lists the rows that match on a card, and does them."""

from collections import Counter
from collections.abc import Callable
from datetime import date

from tabhand.agent.interfaces import LookAgain, Verdict
from tabhand.agent.narration import quoted
from tabhand.bulk.commands import Commands
from tabhand.bulk.doing import Doer
from tabhand.bulk.items import titles_of
from tabhand.bulk.ledger import Ledger
from tabhand.bulk.loading import MAX_LOADS, Loader, scrolling
from tabhand.bulk.script import Script, Steps
from tabhand.bulk.survey import Survey
from tabhand.bulk.wishes import Wish
from tabhand.decision.builtin.pursuit.trail import activation
from tabhand.decision.listing.paging import first_page, next_page
from tabhand.execute.verifier import Verifier
from tabhand.protocol.actions import Action, ActResult
from tabhand.protocol.base import Wire
from tabhand.protocol.bulk import CoverItems, ListedItem
from tabhand.protocol.runs import Status
from tabhand.protocol.table import Element, Page

MAX_ITEMS = 1000
MAX_PAGES = 100
_FAILURES_IN_A_ROW = 3


class Sweep(Script):
    doer: Doer

    def __init__(
        self,
        wish: Wish,
        commands: Commands,
        today: date,
        run: str,
        call: Callable[[Wire], ActResult],
        verifier: Verifier,
    ) -> None:
        super().__init__(run, call)
        self.ledger, self._verifier = Ledger(), verifier
        self._wish, self._commands = wish, commands
        self._survey = Survey(self, wish, commands, today)
        self._cards = 0
        self._pages: set[str] = set()
        self._turns = 0
        self._first_list = self._last_list = ""

    def steps(self) -> Steps[Verdict | None]:
        survey = self._survey
        way = survey.first_way()
        if door := survey.door(way):
            if (yield from self.step(activation(door))):
                survey.titles.append(door.label)
            way = survey.first_way()
        if way is None:
            return survey.already_met()
        self.doer = Doer(self, self._commands, self.ledger, way, survey.items, self._verifier)
        survey.titles += titles_of(self.view, survey.listed(way))
        if not survey.needs_a_job(way):
            return None
        return (yield from self._sweep())

    def _sweep(self) -> Steps[Verdict]:
        ledger = self.ledger
        walks = not self._wish.here_only and self._wish.ticks is None
        is_partial = walks and first_page(self.view.page) is not None
        while True:
            vanished, turns = len(ledger.vanished), self._turns
            while True:
                ending = yield from self._page(walks)
                self.doer.read_back()
                if ending:
                    return ending
                if not walks or not (yield from self._turn(next_page)) or not self.view.page.rows:
                    break
            if self._turns >= MAX_PAGES:
                return Verdict("limit", f"The job stopped after {MAX_PAGES} pages. {ledger.account()}")
            # Rows that vanish make others move up onto pages that were already passed.
            if not is_partial and (len(ledger.vanished) == vanished or self._turns == turns):
                return self._ending()
            is_partial = False
            ledger.closed |= ledger.vanished
            if first_page(self.view.page) is None and self._cards:
                yield from self.step(Action(operation="open_url", value=self._first_list))
            while (yield from self._turn(first_page)):
                pass

    def _turn(self, pager: Callable[[Page], Element | None]) -> Steps[bool]:
        while self._turns < MAX_PAGES and (button := pager(self.view.page)):
            before = self.view.page
            if (yield from self.step(Action(operation="click", index=button.index))):
                self._turns += 1
                page = self.view.page
                return page.url != before.url or page.rows != before.rows
        return False

    def _page(self, may_load: bool) -> Steps[Verdict | None]:
        """Until this page, with all that it loads, has no more rows to do."""
        ledger, loader = self.ledger, Loader(self)
        found: dict[str, list[ListedItem]] = {}
        # A site that counts the rows it has sent would skip as many as were removed meanwhile.
        loads_first = may_load and self.doer.removes
        home, returns = self.view.page.url, 0
        self._pages.add(home if self._turns == 0 or "?" in home else f"{home} {self.view.page.rows[:1]}")
        while True:
            way, matching = self.doer.way, self._survey.matching(self.doer.way)
            wanting = [item for item in matching if way.control_in(item)]
            if loads_first and self._cards:
                loads_first = False
                yield from self._load_to_the_end(loader)
                continue
            if due := ledger.due(wanting):
                begun = ledger.begun
                yield from self.doer.do(due)
                if ledger.failures_in_a_row >= _FAILURES_IN_A_ROW:
                    self.doer.read_back()
                    return Verdict("blocked", f"The command keeps failing. {ledger.account()}")
                if ledger.begun >= MAX_ITEMS:
                    return Verdict("limit", f"One job does {MAX_ITEMS:,} items at most. {ledger.account()}")
                returns, loader.idle = (0, 0) if ledger.begun > begun else (returns, loader.idle)
                continue
            if ledger.begun and not returns and self._has_strayed(home):
                returns += 1
                yield from self.step(Action(operation="open_url", value=self._last_list))
                continue
            ledger.needless |= {i.key for i in matching if i not in wanting and ledger.is_new(i)}
            fresh: dict[str, list[ListedItem]] = {}
            for item in filter(ledger.is_new, wanting):
                control = way.control_in(item)
                name = control.element.name if control else ""
                fresh.setdefault(item.key, []).append(ListedItem(text=item.written, control=name))
            found = {key: listed for key, listed in (found | fresh).items() if key in self._survey.chosen}
            # Before the first card, each load would need a card of its own.
            more = loader.action() if may_load or self.view.page.omitted else None
            if more and (self._cards or not found):
                yield from loader.load(more)
            elif found:
                if ending := (yield from self._offer(found, set(fresh))):
                    return ending
                found, loader.idle = {}, 0
            else:
                ledger.list_anew(Counter())
                if loader.loads >= MAX_LOADS:
                    return Verdict("limit", f"The list is still growing. {ledger.account()}")
                return None

    def _load_to_the_end(self, loader: Loader) -> Steps[None]:
        while action := loader.to_the_end():
            yield from loader.load(action)
        is_showing = self.ledger.pending.keys() <= {item.key for item in self._survey.items()}
        if (self.view.page.omitted or not is_showing) and (top := scrolling(self.view.page, "top")):
            yield from self.step(top)

    def _has_strayed(self, home: str) -> bool:
        """Whether a command has ended somewhere other than where its list goes on."""
        now = self.view.page.url
        is_same_list = (
            bool(self._survey.listed(self.doer.way)) and home.partition("?")[0] == now.partition("?")[0]
        )
        if self.view.page.posted and not self._survey.listed(self.doer.way):
            return True
        return now != home and (bool(self.ledger.pending) or not is_same_list)

    def _offer(self, found: dict[str, list[ListedItem]], showing: set[str]) -> Steps[Verdict | None]:
        way, idle = self.doer.way, self._survey.selection.idle_exceptions
        page = self.view.page
        if idle and not self._cards and not (next_page(page) or page.omitted):
            what = quoted(idle[0])
            return Verdict(
                "blocked", f"Found nothing that matches the exception {what}, so nothing was changed."
            )
        items = [item for listed in found.values() for item in listed]
        card = CoverItems(
            method="cover_items",
            run=self.run,
            way=way.kind,
            command=way.command,
            items=items,
            more=self._cards > 0,
        )
        if not self.approve(card):
            yield LookAgain()
            return None
        self._first_list = self._first_list if self._cards else page.url
        self._last_list = page.url
        self._cards += 1
        self.ledger.list_anew(Counter({key: len(listed) for key, listed in found.items()}))
        if found.keys() - showing and (top := scrolling(page, "top")):
            yield from self.step(top)
        return None

    def _ending(self) -> Verdict:
        ledger, way = self.ledger, self.doer.way
        if ledger.begun or ledger.missed:
            took = "The page took" if way.kind != "untick" else "Turned off"
            deed = f"{took} {quoted(way.command)} for" if way.command else f"{way.kind.title()}ed"
            return ledger.verdict(deed, len(self._pages))
        if not way.fit and ledger.needless:
            return Verdict("blocked", f"Found no way to {quoted(way.order.verb)} for these rows.")
        if ledger.needless:
            status: Status = "unverified" if way.kind in ("control", "menu") else "done"
            return Verdict(
                status, f"The {len(ledger.needless)} rows that match have no need of it, or don't offer it."
            )
        missing = ", ".join(map(quoted, self._survey.selection.unknown)) or quoted(way.order.phrase)
        return Verdict(
            "blocked", f"None of the {len(self._survey.seen)} rows matches {missing}, so nothing was done."
        )
