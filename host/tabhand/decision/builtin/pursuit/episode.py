"""What a run knows as it goes: the page now, what was filled and proved, and how sure it has been."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from tabhand.agent.interfaces import Aim, Choice, Consult, LookAgain, Move, Proceed, Situation, Taken, Verdict
from tabhand.agent.narration import label_of, quoted
from tabhand.decision.builtin.controls import Control, View
from tabhand.decision.builtin.model import Reader
from tabhand.decision.builtin.plan import Plan
from tabhand.decision.builtin.scorer import Ranking
from tabhand.decision.builtin.tasks import Task
from tabhand.protocol.actions import Action, Answer, Question
from tabhand.protocol.table import Page
from tabhand.sitemap.atlas import Atlas
from tabhand.text.words import content, presence, same

T = TypeVar("T")
Steps = Generator[Proceed | Consult | LookAgain, None, T]
SURE = 0.7
# Below this, a step that visibly worked may still have been the wrong step.
_PROOF = 0.75
_READING = 0.45


class Lost(Exception):
    """The task can't be done here. The message is for the user."""


class NotFound(Lost):
    """A search for the task's record or control has ended without it."""


def forbids(plan: Plan, reader: Reader, label: str) -> str | None:
    """The prohibition that covers a control, unless the goal also asks for that control."""
    alike = reader.meaning.alike
    wanted = max((alike(task.target, label) for task in plan.tasks), default=0)
    for words in plan.forbidden:
        named = all(presence(word, label) for word in content(words)[:2])
        if (named or alike(words, label) > 0.75) and (wanted < alike(words, label) + 0.1 * named):
            return words
    return None


@dataclass
class Episode:
    plan: Plan
    reader: Reader
    situation: Situation
    view: View
    atlas: Atlas = field(default_factory=Atlas)
    taken: Sequence[Taken] = ()
    """What came of the step last yielded. Empty if it was never carried out."""
    answer: Answer | None = None
    interrupted: bool = False
    """The user was handed the page after that step."""
    done: int = 0
    """How many of the plan's tasks are finished."""
    unsaved: list[Taken] = field(default_factory=list)
    filled: dict[str, Task] = field(default_factory=dict)
    """By node, so that two values don't land in one field."""
    form: int | None = None
    """The form for a new record, where it shares its page with others."""
    subject: str = ""
    """The record last named or searched for."""
    evidence: list[str] = field(default_factory=list)
    confidence: float = 1
    """Of the least sure choice so far; 0 once a task has ended without proof."""

    def upcoming(self, count: int = 1) -> Task | None:
        number = self.done + count
        return self.plan.tasks[number] if number < len(self.plan.tasks) else None

    @property
    def is_on_record(self) -> bool:
        """The task before opened a record, so "it" and a bare field mean that record's."""
        before = self.plan.tasks[self.done - 1] if self.done else None
        return bool(
            before and before.act == "open" and (before.record or before.ordinal) and not before.target
        )

    def allowed(self, controls: Sequence[Control]) -> list[Control]:
        if not self.plan.forbidden:
            return list(controls)
        self.reader.meaning.learn(control.label for control in controls)
        return [control for control in controls if not forbids(self.plan, self.reader, control.label)]

    def perform(self, moves: Sequence[Move], sure: bool = True, aim: Aim = "") -> Steps[Sequence[Taken]]:
        for move in moves:
            if move.action in self.situation.vetoed:
                name = quoted(label_of(self.view.page.element(move.action.index)) or move.action.operation)
                raise Lost(
                    f"The next step would be {name}, which was already tried or which the goal rules out."
                )
        yield Proceed(moves, "builtin", sure, aim=aim)
        return self.taken

    def attempt(
        self, action: Action, choices: Sequence[Choice] = (), sure: bool = True
    ) -> Steps[Taken | None]:
        """None if the page changed first, so that the caller must look again."""
        taken = yield from self.perform([Move(action, choices)], sure)
        return taken[0] if taken else None

    def use(self, control: Control, choices: Sequence[Choice] = (), sure: bool = True) -> Steps[Taken | None]:
        return (yield from self.attempt(activation(control), choices, sure))

    def look(
        self, step: Action | Control, choices: Sequence[Choice] = (), sure: bool = False
    ) -> Steps[Taken | None]:
        """A step that only gets about. Many sites read by POST, which must not be taken for a change."""
        action = activation(step) if isinstance(step, Control) else step
        taken = yield from self.perform([Move(action, choices)], sure, "look")
        return taken[0] if taken else None

    def redrawn(self, seconds: float) -> Steps[bool]:
        """Whether the page has other controls after a pause. A router sets the address before it draws."""
        before = labels_of(self.view.page)
        self.situation.stop.wait(seconds)
        yield LookAgain()
        return labels_of(self.view.page) != before

    def ask(self, question: Question) -> Steps[Answer | None]:
        yield Consult(question)
        return self.answer

    def pick(self, text: str, controls: Sequence[Control]) -> Steps[Control | None]:
        """Lets the user choose, and finds their choice on the page as it is afterwards."""
        indices = list(dict.fromkeys(control.element.index for control in controls))
        answer = yield from self.ask(
            Question(kind="choose", text=text, table=self.view.page.table, candidates=indices)
        )
        chosen = next((c for c in controls if answer and c.element.index == answer.index), None)
        same_node = (c for c in self.view.controls if chosen and c.element.node == chosen.element.node)
        return next((c for c in same_node if chosen and c.option == chosen.option), None)

    def leave_form(self) -> list[Taken]:
        """Returns the fills that it held."""
        sent, self.unsaved, self.filled, self.form = self.unsaved, [], {}, None
        return sent

    def prove(self, evidence: str | None, confidence: float = 1) -> None:
        if any(taken.corrects for taken in self.taken):
            confidence = 1  # the user pointed at it
        self.confidence = min(self.confidence, confidence if evidence else 0)
        if evidence:
            self.evidence.append(evidence)

    def account(self) -> Verdict:
        """How well the steps cover the goal, once every task is finished."""
        proof, has_acted = (
            "; ".join(dict.fromkeys(self.evidence[-3:])),
            bool(self.situation.history or self.situation.shown),
        )
        if not (proof and self.confidence):
            return Verdict("unverified", "Every step ran, but the page shows no proof that each one worked.")
        sentence = f"{proof[0].upper()}{proof[1:]}."
        # With nothing done, the page's own state is the evidence, and only the control is in doubt.
        is_sure = (
            self.confidence >= _PROOF and self.plan.chance >= _READING
            if has_acted
            else self.confidence >= 0.4
        )
        if is_sure:
            return Verdict("done", sentence)
        return Verdict("unverified", f"{sentence} Please check that this is what you meant.")

    def new_controls(self, taken: Taken) -> list[Control]:
        """What the step brought onto the page."""
        before = {(e.role, e.name, e.dialog) for e in taken.page.elements if e.state == "ready"}
        ready = (c for c in self.view.controls if c.element.state == "ready")
        return [c for c in ready if (c.element.role, c.element.name, c.element.dialog) not in before]


def labels_of(page: Page) -> set[tuple[str, str]]:
    return {(element.role, element.name) for element in page.elements}


def activation(control: Control) -> Action:
    element = control.element
    if control.option is not None:
        return Action(operation="select", index=element.index, value=control.label)
    return Action(operation="click", index=element.index)


def certainty(ranking: Ranking[Control]) -> float:
    """Controls that read the same, or lead to the same address, are one answer."""
    if (best := ranking.best) is None:
        return 0
    href = best.element.href
    return sum(
        p
        for c, p in ranking.ranked
        if c is best or same(c.label, best.label) or (href and c.element.href == href)
    )


def fail_if_refused(taken: Taken) -> None:
    if taken.effect.outcome == "failed":
        why = taken.effect.detail or "nothing happened."
        raise Lost(f"{quoted(label_of(taken.element) or 'The page')} did not take the step: {why}")
