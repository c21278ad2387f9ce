"""Gives the command for listed items, answers the page's "Are you sure?", and reads what came of it."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from tabhand.agent.interfaces import Taken, Verdict
from tabhand.agent.narration import label_of, quoted
from tabhand.bulk.commands import Commands
from tabhand.bulk.items import Item
from tabhand.bulk.ledger import Ledger, Outcome
from tabhand.bulk.rows import MAX_AT_ONCE, Due, Entry
from tabhand.bulk.script import Script
from tabhand.bulk.ways import Way, best_of, is_menu, list_commands
from tabhand.decision.builtin.controls import Control
from tabhand.decision.builtin.pursuit.episode import activation
from tabhand.execute.changes import Change
from tabhand.execute.identity import find, find_row
from tabhand.execute.objections import failed_writes, objection
from tabhand.execute.recovery import Ended, Steps
from tabhand.execute.verifier import Finding, Verifier
from tabhand.protocol.actions import Action
from tabhand.protocol.table import Element, Page
from tabhand.text import lexicon
from tabhand.text.words import coverage, same, words

# One load of the list checks this many rows, and their pages are kept until then.
_READ_BACK_EVERY = 20
_OUTCOMES: dict[str, Outcome] = {"proved": "done", "refused": "failed", "unknown": "unproven"}
_SELECTED = re.compile(r"(?i)\b(\d+) (?:of \d+ )?(?:(?:row|item|record)\(?s?\)? )?selected\b")
# Ticks may each redraw the list, and then take a turn each.
_TURNS = 4 * MAX_AT_ONCE
_AGREES = ("confirm", "yes", "ok", "yes, i am sure", "proceed")
_SETS_OFF = ("go", "apply", "ok", "submit", "run")
_BACKS_OUT = ("cancel", "no", "back", "keep", "close")


@dataclass
class Doer:
    script: Script
    commands: Commands
    ledger: Ledger
    way: Way
    items: Callable[[], list[Item]]
    """On the page as it is now."""
    verifier: Verifier
    accepted: set[Entry] = field(default_factory=set)
    """The site took a request for them, and nothing speaks against it."""
    removed: set[Entry] = field(default_factory=set)
    """The page showed them as gone."""
    _unread: list[tuple[Entry, Change]] = field(default_factory=list)

    @property
    def takes_many(self) -> bool:
        # A toggle that takes effect at once may redraw the list, and Stop must know how far it got.
        return self.way.kind == "boxes" or (self.way.kind in ("tick", "untick") and not self.way.command)

    @property
    def downloads(self) -> bool:
        return self.commands.in_english(self.way.order.verb) in ("download", "export")

    def sift(self, entry: Entry, item: Item) -> None:
        """Ends an item that has no control for the command."""
        if self.way.control_in(item) is None:
            self.ledger.end(entry, "needless" if self.way.is_met_by(item) else "lacking")

    def do(self, due: Due) -> Steps[None]:
        for entry, item in due:
            self.sift(entry, item)
        if not (due := [(entry, item) for entry, item in due if entry in self.ledger.pending]):
            return
        if self.way.kind == "boxes":
            yield from self._for_ticked(due)
        elif self.way.kind in ("tick", "untick"):
            yield from self._toggle(due)
        else:
            yield from self._for_one(*due[0])

    def _control(self, item: Item) -> Control:
        control = self.way.control_in(item)
        assert control is not None
        return control

    def _toggle(self, due: Due) -> Steps[None]:
        state, page = self.way.kind == "tick", self.script.view.page
        _, same_form = next(groupby(due, lambda each: self._control(each[1]).element.form))
        due = list(same_form)[:MAX_AT_ONCE]
        self.ledger.begin([entry for entry, _ in due])
        taken = yield from self.script.take([_putting(self._control(item), state) for _, item in due])
        for each, step in zip(due, taken, strict=False):
            self._conclude([each], [step], page, is_read_back=True)
        self.ledger.take_back()

    def _for_one(self, entry: Entry, item: Item) -> Steps[None]:
        source, earlier = self.script.view.page, []
        first = activation(self._control(item))
        if self.way.kind in ("menu", "page"):
            opened = yield from self.script.step(first)
            if opened is None:
                return
            offered = [c for c in self._new(opened) if c.is_pressable]
            if self.way.kind == "page":
                offered = [c for c in offered if not (c.row or lexicon.EVERY & set(words(c.label)))]
            found = best_of(self.way.order, offered, self.commands)
            if found is None:
                return (
                    yield from self._pass_over(entry, self.way.is_met_by(replace(item, controls=offered)))
                )
            earlier = [opened] * (self.way.kind == "menu")
            self.way, first = replace(self.way, command=found[0].label, fit=found[1]), activation(found[0])
        yield from self._command([(entry, item)], first, source, earlier)

    def _pass_over(self, entry: Entry, is_met: bool) -> Steps[None]:
        if self.way.kind == "menu":
            yield from self.script.step(Action(operation="press", value="Escape"))
        self.ledger.end(entry, "needless" if is_met else "lacking")
        if not self.way.fit and len(self.ledger.having("lacking")) >= 3:
            raise Ended(self._no_command(f"in the rows' {self.way.kind}s"))

    def _no_command(self, where: str) -> Verdict:
        return Verdict("blocked", f"Found no way to {quoted(self.way.order.verb)} {where}.")

    def tick_only(self, boxes: Sequence[Element]) -> Steps[bool]:
        """Whether these, of the page as it is now, could be found until all were ticked and no others."""
        script, source = self.script, self.script.view.page
        for _ in range(_TURNS):
            page = script.view.page
            nodes = {element.node for element in page.elements}
            found = [box if box.node in nodes else find(page, box, source) for box in boxes]
            if None in found:
                return False
            wanted = {box.node for box in found if box}
            wrong = [
                i.box for i in self.items() if i.box and i.box.is_chosen != (i.box.element.node in wanted)
            ]
            if not wrong:
                return True
            fills = [
                _putting(box, not box.is_chosen) for box in wrong if box.element.form == wrong[0].element.form
            ]
            for step in (yield from script.take(fills[:MAX_AT_ONCE])):
                if step.effect.outcome != "done":
                    raise Ended(Verdict("blocked", f"A row could not be ticked: {step.effect.detail}"))
        raise Ended(Verdict("blocked", "The list does not keep its rows ticked."))

    def _for_ticked(self, due: Due) -> Steps[None]:
        script, source = self.script, self.script.view.page
        if not (yield from self.tick_only([self._control(item).element for _, item in due])):
            self.ledger.failures_in_a_row += 1
            return
        if (said := _SELECTED.search(script.view.page.text)) and int(said[1]) > len(due):
            why = f"The page says {quoted(said[0])}, so rows that are out of sight are ticked as well."
            raise Ended(Verdict("blocked", f"{why} Untick them first."))
        opened: set[str] = set()
        while not (found := best_of(self.way.order, list(list_commands(script.view)), self.commands)):
            menu = next((c for c in list_commands(script.view) if is_menu(c) and c.label not in opened), None)
            if menu is None or len(opened) > 2:
                raise Ended(self._no_command("for the ticked rows"))
            opened.add(menu.label)
            yield from script.step(activation(menu))
        self.way = replace(self.way, command=found[0].label)
        yield from self._command(due, activation(found[0]), source)
        if self.ledger.pending and due[0][0] not in self.ledger.pending:
            # Rows that stay ticked would be given the command again with the next page's.
            yield from self.tick_only([])

    def _command(self, due: Due, action: Action, source: Page, earlier: Sequence[Taken] = ()) -> Steps[None]:
        self.ledger.begin([entry for entry, _ in due])
        steps = yield from self.script.take([action])
        if not steps:
            return self.ledger.take_back()
        for _ in range(4):
            last = steps[-1]
            is_taken = last.effect.outcome == "done" and not failed_writes(last)
            button = is_taken and (self._confirmation(last) or self._sender(last) or self._asking(last))
            if not button:
                break
            steps += yield from self.script.take([activation(button)])
        self._conclude(due, [*earlier, *steps], source)

    def _asking(self, taken: Taken) -> Control | None:
        """The button itself, where it has turned into "Are you sure?" and waits for a second click."""
        was, view = taken.element, self.script.view
        if was is None or taken.writes or taken.effect.wrote or taken.effect.navigated:
            return None
        now = next((c for c in view.controls if c.element.node == was.node and c.is_pressable), None)
        if now is None:
            return None
        row = taken.page.row_of(was)
        before, after = (
            f"{was.name} {row.text if row else ''}",
            f"{now.label} {now.row.text if now.row else ''}",
        )
        agrees = now.element.name != was.name and self._nearness(now.label, _AGREES) > 0.62
        return now if agrees or len(re.findall("[?？]", after)) > len(re.findall("[?？]", before)) else None

    def _new(self, taken: Taken) -> list[Control]:
        """What the step brought onto the page."""
        before = {(e.role, e.name, e.dialog) for e in taken.page.elements if e.state == "ready"}
        ready = (c for c in self.script.view.controls if c.element.state == "ready")
        return [c for c in ready if (c.element.role, c.element.name, c.element.dialog) not in before]

    def _nearness(self, label: str, meanings: Sequence[str]) -> float:
        alike, first = self.commands.meaning.alike, label.split(" ")[0].strip(",")
        return max(alike(words, meaning) for meaning in meanings for words in (label, first))

    def _sender(self, taken: Taken) -> Control | None:
        """The button that a select waits for."""
        select, effect = taken.element, taken.effect
        if taken.action.operation != "select" or select is None or effect.wrote or effect.navigated:
            return None
        controls = self.script.view.controls
        now = next((c.element for c in controls if c.element.node == select.node), None)
        beside = [
            c
            for c in controls
            if now
            and c.is_pressable
            and not c.element.href
            and (c.element.form, c.element.row) == (now.form, now.row)
            if 0 < c.element.index - now.index <= 3
        ]
        return next((c for c in beside if self._nearness(c.label, (*_SETS_OFF, "save")) > 0.6), None)

    def _confirmation(self, taken: Taken) -> Control | None:
        new = self._new(taken)
        offered = [c for c in new if c.is_pressable and (not c.element.href or c.element.dialog is not None)]
        has_way_out = any(self._nearness(c.label, _BACKS_OUT) > 0.8 for c in new)
        list_is_gone = self.way.kind == "page" or not any(
            self.way.control_in(i) or i.box for i in self.items()
        )
        # Anywhere else, a new button is the row's next state, such as "Undo", and no question.
        if not (list_is_gone and taken.effect.navigated and "?" in self.script.view.page.text):
            in_place = has_way_out and not taken.effect.wrote
            offered = [c for c in offered if c.element.dialog is not None or in_place]

        def merit(control: Control) -> float:
            label = control.label
            if self._nearness(label, _BACKS_OUT) > 0.8 and coverage(self.way.command, label) < 1:
                return 0
            repeats = (
                0 if taken.effect.wrote and not has_way_out else self.commands.fit(self.way.order, label)
            )
            # "Cancel order" beats "Cancel" as the answer to cancelling an order.
            doubt = 0.3 * any(same(label, word) for word in _BACKS_OUT)
            return max(self._nearness(label, _AGREES), repeats) + 0.1 * control.element.primary - doubt

        best = max(offered, key=merit, default=None)
        return best if best and merit(best) > 0.62 else None

    def _conclude(self, due: Due, steps: list[Taken], source: Page, is_read_back: bool = False) -> None:
        """`source` is the page in which the items were found."""
        page, last = self.script.view.page, steps[-1]
        was_in_dialog = any(e.dialog is not None and e.state == "ready" for e in steps[0].page.elements)
        if self.script.view.dialog is not None and not (was_in_dialog or last.effect.wrote):
            name = quoted(label_of(steps[0].element))
            raise Ended(
                Verdict("needs_user", f"{name} opened a dialog that needs you. {self.ledger.account()}")
            )
        # A tick that sends nothing, or a download, changes nothing on the site.
        is_local = not last.writes and (is_read_back or (self.downloads and last.effect.changed))
        is_same_list = page.url == source.url and not page.posted
        troubles = []
        for entry, item in due:
            only = (item.row, source) if item.row else None
            change = Change(steps, page, [source] * (self.way.kind == "page"), only)
            if last.effect.outcome == "failed" and not last.writes:
                finding = Finding("refused", last.effect.detail or "It did not take.", True)
            else:
                finding = Finding("proved", "") if is_local else self._verify(entry, change)
            if finding.state != "refused" and not self.downloads:
                self.verifier.witness(change, not is_local)
            if last.writes and not finding.opposed:
                self.accepted.add(entry)
            is_proved = finding.state == "proved"
            if is_proved and change.removes and is_same_list and only and not find_row(page, *only):
                self.removed.add(entry)
            troubles.append(finding.opposed or not (is_proved or last.effect.changed))
            self.ledger.end(entry, _OUTCOMES[finding.state], finding.evidence)
        self.ledger.failures_in_a_row = self.ledger.failures_in_a_row + 1 if all(troubles) else 0
        # The first is read back at once, so that a site which only pretends is found out early.
        if self.ledger.begun == len(due) or len(self._unread) >= _READ_BACK_EVERY:
            self.read_back()

    def _verify(self, entry: Entry, change: Change) -> Finding:
        shown = self.verifier.shown(change)
        if entry.has_twin_elsewhere and change.writes and not objection(change):
            return shown or Finding("unknown", "Another row reads the same.")
        if shown and not change.is_fresh:
            self._unread.append((entry, change))
            return shown
        return self.verifier.check(change)

    def read_back(self) -> None:
        """Holds the rows that only the page has shown as done against the list, loaded afresh."""
        unread, self._unread = self._unread, []
        for entry, change in unread:
            if (finding := self.verifier.check(change)).state != "proved":
                self.accepted.discard(entry)
                self.ledger.end(entry, _OUTCOMES[finding.state], finding.evidence)
                self.ledger.failures_in_a_row += 1


def _putting(toggle: Control, state: bool) -> Action:
    return Action(operation="click", index=toggle.element.index, checked=state)
