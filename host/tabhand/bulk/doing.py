"""Gives the command for listed items, answers the page's "Are you sure?", and reads what came of it."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from rapidfuzz import fuzz

from tabhand.agent.interfaces import Taken, Verdict
from tabhand.agent.narration import label_of, quoted
from tabhand.bulk.commands import Commands
from tabhand.bulk.items import Item
from tabhand.bulk.ledger import Ledger, Outcome
from tabhand.bulk.script import Ended, Script, Steps
from tabhand.bulk.ways import Way, best_of, is_menu, list_commands
from tabhand.decision.builtin.controls import Control
from tabhand.decision.builtin.pursuit.trail import activation
from tabhand.execute.changes import Change
from tabhand.execute.objections import failed_writes
from tabhand.execute.verifier import Finding, Verifier
from tabhand.goals.words import coverage, same
from tabhand.protocol.actions import Action

# As many fills as one request may hold.
_FILLS = 60
# One load of the list checks this many rows, and their pages are kept until then.
_READ_BACK_EVERY = 20
_OUTCOMES: dict[str, Outcome] = {"proved": "done", "refused": "failed", "unknown": "unproven"}
_REMOVALS = ("delete", "remove", "archive", "move to", "unsubscribe", "restore")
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
    _unread: list[tuple[Item, Change]] = field(default_factory=list)

    def do(self, due: list[Item]) -> Steps[None]:
        if self.way.kind == "boxes":
            yield from self._for_ticked()
        elif self.way.kind in ("tick", "untick"):
            yield from self._toggle(due)
        else:
            yield from self._for_one(due[0])

    def _control(self, item: Item) -> Control:
        control = self.way.control_in(item)
        assert control is not None
        return control

    def _toggle(self, due: list[Item]) -> Steps[None]:
        state, before = self.way.kind == "tick", self.items()
        _, same_form = next(groupby(due, lambda item: self._control(item).element.form))
        # One that takes effect at once may redraw the list, and Stop must know how far it got.
        items = list(same_form)[: 1 if self.way.command else _FILLS]
        self.ledger.begin(items)
        taken = yield from self.script.take([_putting(self._control(item), state) for item in items])
        for item, step in zip(items, taken, strict=False):
            self._conclude([item], [step], before, is_read_back=True)
        self.ledger.take_back()

    def _for_one(self, item: Item) -> Steps[None]:
        before, earlier = self.items(), []
        first = activation(self._control(item))
        if self.way.kind == "menu":
            opened = yield from self.script.step(first)
            if opened is None:
                return
            earlier = [opened]
            found = best_of(self.way.order, [c for c in self._new(opened) if c.is_pressable], self.commands)
            if found is None:
                return (yield from self._pass_over(item))
            self.way, first = replace(self.way, command=found[0].label, fit=found[1]), activation(found[0])
        yield from self._command([item], first, before, earlier)

    def _pass_over(self, item: Item) -> Steps[None]:
        yield from self.script.step(Action(operation="press", value="Escape"))
        self.ledger.pending -= Counter([item.key])
        self.ledger.stayed[item.key] += 1
        self.ledger.needless.add(item.key)
        if not self.way.fit and len(self.ledger.needless) >= 3:
            raise Ended(self._no_command("in the rows' menus"))

    def _no_command(self, where: str) -> Verdict:
        return Verdict("blocked", f"Found no way to {quoted(self.way.order.verb)} {where}.")

    def _for_ticked(self) -> Steps[None]:
        script = self.script
        opened: set[str] = set()
        while due := self.ledger.due(item for item in self.items() if item.box):
            boxes = [(item.box, item in due) for item in self.items() if item.box]
            wrong = [(box, state) for box, state in boxes if box.is_chosen != state]
            if wrong:
                form = wrong[0][0].element.form
                fills = [_putting(box, state) for box, state in wrong if box.element.form == form]
                for step in (yield from script.take(fills[:_FILLS])):
                    if step.effect.outcome != "done":
                        raise Ended(Verdict("blocked", f"A row could not be ticked: {step.effect.detail}"))
                continue
            offered = list(list_commands(script.view))
            if found := best_of(self.way.order, offered, self.commands):
                self.way = replace(self.way, command=found[0].label)
                return (yield from self._command(due, activation(found[0]), self.items()))
            menu = next((c for c in offered if is_menu(c) and c.label not in opened), None)
            if menu is None or len(opened) > 2:
                raise Ended(self._no_command("for the ticked rows"))
            opened.add(menu.label)
            yield from script.step(activation(menu))

    def _command(
        self, items: list[Item], action: Action, before: list[Item], earlier: Sequence[Taken] = ()
    ) -> Steps[None]:
        self.ledger.begin(items)
        steps = yield from self.script.take([action])
        if not steps:
            return self.ledger.take_back()
        for _ in range(4):
            last = steps[-1]
            is_taken = last.effect.outcome == "done" and not failed_writes(last)
            button = is_taken and (self._confirmation(last) or self._sender(last))
            if not button:
                break
            steps += yield from self.script.take([activation(button)])
        self._conclude(items, [*earlier, *steps], before)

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
        list_is_gone = not any(self.way.control_in(item) or item.box for item in self.items())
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

    def _conclude(
        self, items: list[Item], steps: list[Taken], before: list[Item], is_read_back: bool = False
    ) -> None:
        page, last, after = self.script.view.page, steps[-1], self.items()
        was_in_dialog = any(e.dialog is not None and e.state == "ready" for e in steps[0].page.elements)
        if self.script.view.dialog is not None and not (was_in_dialog or last.effect.wrote):
            name = quoted(label_of(steps[0].element))
            raise Ended(
                Verdict("needs_user", f"{name} opened a dialog that needs you. {self.ledger.account()}")
            )
        downloads = self.commands.in_english(self.way.order.verb) in ("download", "export")
        # A tick that sends nothing, or a download, changes nothing on the site.
        is_local = not last.writes and (is_read_back or (downloads and last.effect.changed))
        was, has = Counter(item.key for item in before), Counter(item.key for item in after)
        is_same_list = page.url == steps[0].page.url or bool(was & has)
        outcomes = []
        for item in items:
            has_left = has[item.key] < was[item.key]
            now = self._successor(item, before, after) if has_left else None
            if last.effect.outcome == "failed" and not last.writes:
                finding = Finding("refused", last.effect.detail or "It did not take.", True)
            else:
                finding = Finding("proved", "") if is_local else self._verify(item, steps)
            is_gone = has_left and is_same_list and now is None and finding.state == "proved"
            outcomes.append(finding.opposed or not (finding.state == "proved" or last.effect.changed))
            self.ledger.end(item, _OUTCOMES[finding.state], now, is_gone, finding.evidence)
        self.ledger.failures_in_a_row = self.ledger.failures_in_a_row + 1 if all(outcomes) else 0
        # The first is read back at once, so that a site which only pretends is found out early.
        if self.ledger.begun == len(items) or len(self._unread) >= _READ_BACK_EVERY:
            self.read_back()

    def _verify(self, item: Item, steps: list[Taken]) -> Finding:
        change = Change(steps, self.script.view.page, only=(item.row, steps[0].page) if item.row else None)
        if not change.is_fresh and (shown := self.verifier.shown(change)):
            self._unread.append((item, change))
            return shown
        return self.verifier.check(change)

    def read_back(self) -> None:
        """Holds the rows that only the page has shown as done against the list, loaded afresh."""
        unread, self._unread = self._unread, []
        for item, change in unread:
            if (finding := self.verifier.check(change)).state != "proved":
                self.ledger.revise(item, _OUTCOMES[finding.state], finding.evidence)
                self.ledger.failures_in_a_row += 1

    @property
    def removes(self) -> bool:
        return self.commands.in_english(self.way.order.verb) in _REMOVALS

    def _successor(self, item: Item, before: list[Item], after: list[Item]) -> Item | None:
        """The same row saying something else now, as opposed to a like one that has moved up."""
        known = {other.key for other in before}
        place = [other.key for other in before].index(item.key)
        for at, other in enumerate(after):
            is_next_in_line = self.removes and self.way.kind == "control" and self._offers(other)
            if other.key in known or is_next_in_line or not _marks(item) <= _marks(other):
                continue
            least = 50 if at == place else 101 if self.removes else 85
            if fuzz.token_set_ratio(item.key, other.key) >= least:
                return other
        return None

    def _offers(self, item: Item) -> bool:
        return self.way.control_in(item) is not None


def _putting(toggle: Control, state: bool) -> Action:
    return Action(operation="click", index=toggle.element.index, checked=state)


def _marks(item: Item) -> set[str]:
    return {word for word in item.key.split() if any(letter.isdigit() or letter == "@" for letter in word)}
