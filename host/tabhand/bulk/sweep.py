"""Goes through a list, page by page: lists the rows that match on a card, and does them."""

import re
from collections import Counter
from collections.abc import Callable
from datetime import date

from tabhand.agent.interfaces import LookAgain, Verdict
from tabhand.agent.narration import quoted
from tabhand.bulk.commands import Commands
from tabhand.bulk.doing import Doer
from tabhand.bulk.items import Item, items_of, loose_boxes, titles_of
from tabhand.bulk.ledger import Ledger
from tabhand.bulk.loading import MAX_LOADS, Loader, scrolling
from tabhand.bulk.script import Script, Steps
from tabhand.bulk.ways import Way, is_undone_by, way_for
from tabhand.bulk.wishes import Wish
from tabhand.decision.builtin.controls import Control, View
from tabhand.decision.builtin.pursuit.trail import activation
from tabhand.decision.listing.conditions import Selection, is_generic, names_list, select
from tabhand.decision.listing.criteria import Criteria, criteria_of, split_exceptions
from tabhand.decision.listing.paging import first_page, next_page
from tabhand.goals import lexicon
from tabhand.goals.words import coverage, fold, words
from tabhand.protocol.actions import Action, ActResult
from tabhand.protocol.base import Wire
from tabhand.protocol.bulk import CoverItems, ListedItem
from tabhand.protocol.runs import Status
from tabhand.protocol.table import Element, Page

MAX_ITEMS = 1000
MAX_PAGES = 100
_FAILURES_IN_A_ROW = 3
# The ordinary loop ticks this many boxes well enough, and knows whether their form wants saving.
_FEW_BOXES = 40


class Sweep(Script):
    doer: Doer

    def __init__(
        self, wish: Wish, commands: Commands, today: date, run: str, call: Callable[[Wire], ActResult]
    ) -> None:
        super().__init__(run, call)
        self.ledger = Ledger()
        self._wish, self._commands, self._today = wish, commands, today
        self._read: tuple[View, list[Item]] | None = None
        self._seen: dict[str, Item] = {}
        self._titles: list[str] = []
        self._selection = Selection(())
        self._chosen: set[str] = set()
        self._cards = 0
        self._pages: set[str] = set()
        self._turns = 0
        self._first_list = self._last_list = ""

    def items(self) -> list[Item]:
        if self._read is None or self._read[0] is not self.view:
            items = items_of(self.view, self._commands)
            if self._wish.ticks is not None:
                boxed = [i for i in items if any(c.element.role == "checkbox" for c in i.controls)]
                items = max(boxed, loose_boxes(self.view), key=len)
            self._read = self.view, items
        return self._read[1]

    def steps(self) -> Steps[Verdict | None]:
        way = self._way()
        is_command = way or any(self._commands.in_english(order.verb) for order in self._wish.orders)
        if self._wish.is_explicit and self._wish.ticks is None and is_command and (door := self._door(way)):
            if (yield from self.step(activation(door))):
                self._titles.append(door.label)
            way = self._way()
        if way is None:
            return self._undone()
        self.doer = Doer(self, self._commands, self.ledger, way, self.items)
        self._titles += titles_of(self.view, self._listed())
        if not self._is_ours():
            return None
        return (yield from self._sweep())

    def _way(self) -> Way | None:
        wish = self._wish
        if wish.ticks is not None:
            return Way("tick" if wish.ticks else "untick", wish.orders[0], "", 1) if self.items() else None
        return way_for(wish.orders, self.view, self.items(), self._commands)

    def _undone(self) -> Verdict | None:
        items = self.items()
        if items and self._wish.is_explicit and not next_page(self.view.page):
            for order in self._wish.orders:
                if all(is_undone_by(order, item) for item in items):
                    return Verdict("done", f"All {len(items)} rows are already as asked.")
        return None

    def _door(self, way: Way | None) -> Control | None:
        """The link to the list that the goal names, where this page is not that list."""
        meaning, items = self._commands.meaning, self.items()
        phrase, titles = (way.order if way else self._wish.orders[0]).phrase, titles_of(self.view, items)
        terms = [t.text for t in criteria_of(phrase, self._today).terms if not (t.sender or t.negated)]
        unknown = select(phrase, items, meaning, self._today, about=titles).unknown
        links = [
            c for c in self.view.controls if c.is_pressable and (c.element.href or c.element.role == "tab")
        ]
        for word in (word for term in terms for word in term.split()):
            if (
                (way and word not in unknown)
                or is_generic(word, meaning)
                or names_list(word, titles, meaning)
            ):
                continue
            for link in links:
                name = re.sub(r"\W+\d+\W*$", "", link.label)
                if coverage(word, name) == coverage(name, word) == 1 and not link.is_chosen:
                    return link
        return None

    def _is_ours(self) -> bool:
        """Whether the goal needs a job, rather than one step of the ordinary kind."""
        wish, way, items = self._wish, self.doer.way, self._listed()
        matching, selection = self._matching(), self._selection
        is_narrowed = len(matching) < len(items)
        if wish.ticks is not None:
            is_understood = not (selection.unknown or selection.idle_exceptions)
            # "All but X" may also mean that X should be the other way, which the ordinary loop sees to.
            spared = [item for item in items if item not in matching and not way.control_in(item)]
            is_plain = not (spared and split_exceptions(fold(way.order.phrase))[1])
            return bool(matching) and is_understood and is_plain and (is_narrowed or len(items) > _FEW_BOXES)
        if not wish.is_explicit:
            return len(matching) > 1 and not selection.unknown and (is_narrowed or way.fit > 0)
        criteria = criteria_of(way.order.phrase, self._today)
        if not matching and self._speaks_of_something_else(criteria):
            return False
        has_conditions = bool(criteria.bounds or criteria.periods or criteria.exceptions or selection.unknown)
        return is_narrowed or has_conditions or not self._has_command_for_all()

    def _speaks_of_something_else(self, criteria: Criteria) -> bool:
        """ "Reject all cookies", beside a list whose rows can be rejected too."""
        if criteria.bounds or criteria.periods or any(term.sender for term in criteria.terms):
            return False
        words_for_it = " ".join(self._selection.unknown)
        others = (c for c in self.view.controls if c.is_pressable and not c.row and not c.element.href)
        is_named = any(coverage(words_for_it, f"{c.full_name} {c.context}") == 1 for c in others)
        return bool(words_for_it) and (is_named or not self.doer.way.fit)

    def _has_command_for_all(self) -> bool:
        for control in self.view.controls:
            rest = [word for word in control.label.split() if not lexicon.EVERY & set(words(word))]
            says_all = control.is_pressable and len(rest) < len(control.label.split())
            if says_all and self._commands.fit(self.doer.way.order, " ".join(rest)) > 0.8:
                return True
        return False

    def _listed(self) -> list[Item]:
        """The rows of the lists that offer the command, and of lists with the same columns."""
        way, items = self.doer.way, self.items()
        if self._wish.ticks is not None:
            return items
        groups = {i.row.group for i in items if i.row and (way.control_in(i) or is_undone_by(way.order, i))}
        toggled = {i.row.group for i in items if i.row and any(c.label == way.command for c in i.controls)}
        shapes = {tuple(i.row.cells) for i in self._seen.values() if i.row and i.row.cells}
        return [
            i for i in items if i.row and (i.row.group in groups | toggled or tuple(i.row.cells) in shapes)
        ]

    def _matching(self) -> list[Item]:
        listed = self._listed()
        if any(item.key not in self._seen for item in listed):
            # Without its controls, a row keeps no page in memory.
            self._seen |= {i.key: Item(i.written, i.text, i.cells, i.parts, i.key, [], i.row) for i in listed}
            rows, page = list(self._seen.values()), self.view.page
            self._selection = select(
                self.doer.way.order.phrase,
                rows,
                self._commands.meaning,
                self._today,
                page.language,
                about=self._titles,
                kinds=self._wish.kinds,
            )
            self._chosen = {rows[at].key for at in self._selection.indexes}
        return [item for item in listed if item.key in self._chosen]

    def _sweep(self) -> Steps[Verdict]:
        ledger = self.ledger
        walks = not self._wish.here_only and self._wish.ticks is None
        is_partial = walks and first_page(self.view.page) is not None
        while True:
            vanished, turns = len(ledger.vanished), self._turns
            while True:
                if ending := (yield from self._page(walks)):
                    return ending
                if not walks or not (yield from self._turn(next_page)):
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
            way, matching = self.doer.way, self._matching()
            wanting = [item for item in matching if way.control_in(item)]
            if loads_first and self._cards:
                loads_first = False
                yield from self._load_to_the_end(loader)
                continue
            if due := ledger.due(wanting):
                begun = ledger.begun
                yield from self.doer.do(due)
                if ledger.failures_in_a_row >= _FAILURES_IN_A_ROW:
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
            found = {key: listed for key, listed in (found | fresh).items() if key in self._chosen}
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
        is_showing = self.ledger.pending.keys() <= {item.key for item in self.items()}
        if (self.view.page.omitted or not is_showing) and (top := scrolling(self.view.page, "top")):
            yield from self.step(top)

    def _has_strayed(self, home: str) -> bool:
        """Whether a command has ended somewhere other than where its list goes on."""
        now = self.view.page.url
        is_same_list = bool(self._listed()) and home.partition("?")[0] == now.partition("?")[0]
        return now != home and (bool(self.ledger.pending) or not is_same_list)

    def _offer(self, found: dict[str, list[ListedItem]], showing: set[str]) -> Steps[Verdict | None]:
        way, idle = self.doer.way, self._selection.idle_exceptions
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
        missing = ", ".join(map(quoted, self._selection.unknown)) or quoted(way.order.phrase)
        return Verdict(
            "blocked", f"None of the {len(self._seen)} rows matches {missing}, so nothing was done."
        )
