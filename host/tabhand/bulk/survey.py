"""Looks at the rows in sight for the control that acts on them, and for whether the goal is a bulk job."""

import re
from dataclasses import replace
from datetime import date

from tabhand.agent.interfaces import Verdict
from tabhand.bulk.commands import GOOD, Commands
from tabhand.bulk.items import Item, items_of, loose_boxes, titles_of
from tabhand.bulk.planning import Plan
from tabhand.bulk.requests import BulkRequest, Order
from tabhand.bulk.rows import table_of
from tabhand.bulk.script import Script
from tabhand.bulk.ways import Way, is_undone_by, own_page_way, way_for
from tabhand.decision.builtin.controls import Control, View
from tabhand.intent.records import All, Described, Except, Not, conjuncts
from tabhand.language.criteria import Criteria, criteria_of
from tabhand.language.kinds import is_generic, names_list
from tabhand.sitemap.places import SIDES
from tabhand.text import lexicon
from tabhand.text.words import coverage, words

# The ordinary loop ticks this many boxes well enough, and knows whether their form wants saving.
_FEW_BOXES = 40


class Survey:
    def __init__(self, script: Script, request: BulkRequest, commands: Commands) -> None:
        self._script, self._request, self._commands = script, request, commands
        tests = conjuncts(request.records.where)
        self._criteria = criteria_of(
            "; ".join(t.words for t in tests if isinstance(t, Described)), date.today()
        )
        self._has_exceptions = any(isinstance(test, Except | Not) for test in tests)
        self._read: tuple[View, list[Item]] | None = None
        self.titles: list[str] = []

    def items(self) -> list[Item]:
        if self._read is None or self._read[0] is not self._script.view:
            items = items_of(self._script.view, self._commands)
            if self._request.ticks is not None:
                boxed = [i for i in items if any(c.element.role == "checkbox" for c in i.controls)]
                items = max(boxed, loose_boxes(self._script.view), key=len)
            self._read = self._script.view, items
        return self._read[1]

    def first_way(self) -> Way | None:
        request = self._request
        if request.ticks is not None:
            return (
                Way("tick" if request.ticks else "untick", request.orders[0], "", 1) if self.items() else None
            )
        way = way_for(request.orders, self._script.view, self.items(), self._commands)
        if way is None and request.is_explicit and not self.already_met():
            # The rows in sight may all be as asked, and those on other pages not.
            undone = (o for o in request.orders if any(is_undone_by(o, item) for item in self.items()))
            way = next((Way("control", order, order.verb, GOOD) for order in undone), None)
            way = way or own_page_way(request.orders, self._script.view, self.items(), self._commands)
        is_forbidden = way and any(
            self._commands.fit(Order(ban), way.command) > 0.9 for ban in request.forbidden
        )
        return None if way and (is_forbidden or (request.is_setting and not way.fit)) else way

    def already_met(self) -> Verdict | None:
        items = self.items()
        if items and self._request.is_explicit and not self._script.view.page.next_page:
            for order in self._request.orders:
                if all(is_undone_by(order, item) for item in items):
                    return Verdict("done", f"All {len(items)} rows are already as asked.")
        return None

    def anchor(self, way: Way | None) -> Control | None:
        """The link to the list that the goal names, where this page is not that list."""
        request, meaning, items = self._request, self._commands.meaning, self.items()
        is_command = way or any(self._commands.in_english(order.verb) for order in request.orders)
        if not (is_command and request.is_explicit) or request.ticks is not None or request.is_setting:
            return None
        titles = titles_of(self._script.view, items)
        terms = [t.text for t in self._criteria.terms if not (t.sender or t.negated)]
        unknown = Plan.of(
            replace(request, records=replace(request.records, kind="")), table_of(items, ""), meaning, titles
        ).unknown
        links = [
            c
            for c in self._script.view.controls
            if c.is_pressable and (c.element.href or c.element.role == "tab")
        ]
        for word in (word for term in terms for word in term.split()):
            if (
                (way and way.kind != "page" and word not in unknown)
                or is_generic(word, meaning)
                or names_list(word, titles, meaning)
            ):
                continue
            for link in links:
                name = re.sub(r"\W+\d+\W*$", "", link.label)
                if coverage(word, name) == coverage(name, word) == 1 and not link.is_chosen:
                    return link
        return None

    def needs_a_job(self, way: Way, has_more: bool) -> bool:
        """Whether the goal needs a job, rather than one step of the ordinary kind."""
        request, items = self._request, self.listed(way)
        if request.is_routine or request.records.take != All():
            return True
        plan = Plan.of(
            request, table_of(items, self._script.view.page.language), self._commands.meaning, self.titles
        )
        matching = [items[at] for at in plan.selection.tentative]
        is_narrowed = len(matching) < len(items) or (has_more and not plan.takes_all)
        if request.ticks is not None:
            # "All but X" may also mean that X should be the other way, which the ordinary loop sees to.
            spared = [item for item in items if item not in matching and not way.control_in(item)]
            is_plain = not (spared and self._has_exceptions)
            return bool(plan.selection.rows) and is_plain and (is_narrowed or len(items) > _FEW_BOXES)
        if not request.is_explicit:
            return len(matching) > 1 and not plan.unknown and (is_narrowed or way.fit > 0)
        criteria = self._criteria
        is_likely = bool(way.fit) or (has_more and way.kind != "page")
        if not matching and self._speaks_of_something_else(criteria, " ".join(plan.unknown), is_likely):
            return False
        has_conditions = bool(criteria.bounds or criteria.periods or self._has_exceptions or plan.unknown)
        return is_narrowed or has_conditions or not self._has_command_for_all(way, criteria)

    def _speaks_of_something_else(self, criteria: Criteria, words_for_it: str, is_likely: bool) -> bool:
        """ "Reject all cookies", beside a list whose rows can be rejected too."""
        if criteria.bounds or criteria.periods or any(term.sender for term in criteria.terms):
            return False
        others = (
            c for c in self._script.view.controls if c.is_pressable and not c.row and not c.element.href
        )
        is_named = any(coverage(words_for_it, f"{c.full_name} {c.context}") == 1 for c in others)
        return bool(words_for_it) and (is_named or not is_likely)

    def _has_command_for_all(self, way: Way, criteria: Criteria) -> bool:
        meaning = self._commands.meaning
        is_of_a_kind = any(not is_generic(word, meaning) for t in criteria.terms for word in t.text.split())
        for control in self._script.view.controls:
            # A command beside the content is the whole site's, whichever list is showing.
            if is_of_a_kind and control.element.landmark in set(SIDES) - {"toolbar"}:
                continue
            rest = [word for word in control.label.split() if not lexicon.EVERY & set(words(word))]
            says_all = control.is_pressable and len(rest) < len(control.label.split())
            if says_all and self._commands.fit(way.order, " ".join(rest)) > 0.8:
                return True
        return False

    def listed(self, way: Way) -> list[Item]:
        """The rows of the lists that offer the command, and of lists with the same columns."""
        items = self.items()
        if self._request.ticks is not None:
            return items
        groups = {i.row.group for i in items if i.row and (way.control_in(i) or is_undone_by(way.order, i))}
        toggled = {i.row.group for i in items if i.row and any(c.label == way.command for c in i.controls)}
        groups |= toggled
        shapes = {tuple(i.row.cells) for i in items if i.row and i.row.cells and i.row.group in groups}
        return [i for i in items if i.row and (i.row.group in groups or tuple(i.row.cells) in shapes)]
