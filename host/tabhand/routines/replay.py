"""Replay: a policy that follows a routine's steps, and the judge of how that ended."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from tabhand.agent import handover
from tabhand.agent.interfaces import (
    ClaimDone,
    Consult,
    Decision,
    GiveUp,
    LookAgain,
    Move,
    Proceed,
    Situation,
    Taken,
    Verdict,
)
from tabhand.agent.narration import label_of, quoted
from tabhand.agent.validation import is_fill
from tabhand.page.names import is_lookalike
from tabhand.protocol.actions import Action, Question
from tabhand.protocol.table import Element, Page
from tabhand.routines import actions, controls, evidence, records, starting, templates
from tabhand.routines.cells import Unusable
from tabhand.routines.describing import describe
from tabhand.routines.matching import Match, Search
from tabhand.routines.model import Check, Routine, Step, Target
from tabhand.routines.rewording import MeaningFor
from tabhand.text.words import same

NAME = "routine"
_MAX_PAGES = 25


class Replay:
    """Both the Policy and the Judge of one pass."""

    def __init__(
        self,
        routine: Routine,
        values: Mapping[str, str],
        meaning_for: MeaningFor,
        home: str | None = None,
        lessons: dict[int, Target] | None = None,
        before_saving: Callable[[], None] = lambda: None,
    ) -> None:
        """With `home`, it begins there. `lessons` keeps what the user pointed out, for later passes."""
        self._routine, self.values, self._meaning_for = routine, dict(values), meaning_for
        self._home, self._before_saving = home, before_saving
        self._lessons = {} if lessons is None else lessons
        self.began_on: str | None = None
        self.renamed: dict[int, str] = {}
        """By step, the present names of the controls that were reworded."""
        self._at = 0
        self._proposed: list[tuple[int, Action]] = []
        """The moves last proposed, each with its step's number, or -1 if it is no step."""
        self._question: tuple[Question, Page, str] | None = None
        self._history: list[Taken] = []
        self._seen = self._heard = 0
        self._tries: dict[tuple[str, int], int] = {}
        self._picked: str | None = None
        self._was_interrupted = False
        self._checked = ""
        self._guess = ""

    def objection(self, situation: Situation, action: Action) -> str | None:
        return None

    def verdict(self, situation: Situation) -> Verdict:
        if self._checked:
            return Verdict("done", f"The routine's own check holds: {self._checked}.", checked=True)
        steps = [taken for taken in self._history if taken.action.operation != "open_url"] or self._history
        should_save = any(step.saves and not step.optional for step in self._routine.steps)
        verdict = evidence.verdict(steps, situation.page, self._proof(), should_save)
        return Verdict("unverified", f"{verdict.reason} {self._guess}") if self._guess else verdict

    def is_praise(self, text: str) -> bool:
        """Whether the site says what it said when the routine was made."""
        return evidence.is_recorded_proof(text, self._proof())

    def _proof(self) -> Check:
        return self._routine.proof.rewritten(lambda text: templates.fill(text, self.values))

    def choose(self, situation: Situation) -> Decision:
        page = situation.page
        if situation.vetoed:
            return self._give_up("Tabhand's guards ruled it out, because it would repeat an earlier step.")
        if self._catch_up(situation) and (last := self._history[-1]).effect.outcome == "failed":
            what = quoted(label_of(last.element) or last.action.operation)
            return GiveUp(f"{what} did not take the step: {last.effect.detail or 'nothing happened.'}")
        if missing := next((name for name in self._routine.parameters if name not in self.values), None):
            return self._ask(Question(kind="value", text=f"What is {quoted(missing)}?"), page, missing)
        if self._was_interrupted:
            # What a step does after the page's own dialog is reported by the next wait.
            self._was_interrupted = False
            return self._propose([(-1, Action(operation="wait"))])
        if self.began_on is None and (opening := self._begin(page)):
            return opening
        while self._at < len(self._routine.steps):
            if decision := self._follow(situation):
                return decision
            self._advance(self._at + 1)
        return ClaimDone()

    def _step(self, number: int) -> Step:
        step = self._routine.steps[number]
        target = self._lessons.get(number, step.target)
        defaults = self._routine.values({})
        if target and templates.fill(target.row, defaults) != templates.fill(target.row, self.values):
            target = target.model_copy(update={"like": ""})  # That record was picked for another value.
        return step.model_copy(update={"target": target}).bound(self.values)

    def _advance(self, to: int) -> None:
        self._at, self._picked = to, None

    def _first_time(self, what: str, limit: int = 1) -> bool:
        self._tries[what, self._at] = count = self._tries.get((what, self._at), 0) + 1
        return count <= limit

    def _catch_up(self, situation: Situation) -> bool:
        """Whether a step was taken since the last choice."""
        new, self._seen = situation.history[self._seen :], len(situation.history)
        for (number, _), taken in zip(self._proposed, new, strict=False):
            if taken.action.operation != "wait":
                self._history += [] if taken.is_struck else [taken]
                self._checked = ""
            elif self._history and (taken.effect.wrote or taken.effect.navigated or taken.effect.rejected):
                self._history[-1] = replace(self._history[-1], effect=taken.effect)
            if number >= 0 and not self._may_repeat(number, taken):
                self._advance(number + 1)
        self._proposed = []
        answers, self._heard = situation.answers[self._heard :], len(situation.answers)
        asked, self._question = self._question, None
        for question, answer in answers:
            if asked is None or question != asked[0]:
                self._was_interrupted = self._was_interrupted or bool(new)
            elif question.kind == "value":
                self.values = self._routine.values(self.values | {asked[2]: answer.text or ""})
            elif question.kind == "choose" and (element := asked[1].element(answer.index)):
                self._learn(asked[1], element)
        return bool(new and self._history)

    def _may_repeat(self, number: int, taken: Taken) -> bool:
        """Scrolling and paging go on for as long as they bring more."""
        step = self._routine.steps[number]
        is_paging = step.verb == "scroll" or bool(taken.element and taken.element.href)
        return step.optional and is_paging and taken.effect.changed and self._first_time("page", _MAX_PAGES)

    def _learn(self, page: Page, element: Element) -> None:
        self._picked = element.node
        step = self._routine.steps[self._at]
        if step.target and not (step.target.row or step.target.position or _is_given(step.target)):
            self._lessons[self._at] = describe(page, element, step.verb).rewritten(templates.literal)

    def _begin(self, page: Page) -> Decision | None:
        routine = self._routine
        start = self._home or routine.start
        if routine.steps[0].verb == "open" or not start:
            is_here = True
        elif self._home and starting.can_open(start):
            is_here = False
        else:
            is_here = starting.may_begin(routine, page, partial(self._find, page))
        if is_here or any(taken.action.operation == "open_url" for taken in self._history):
            self.began_on = page.url if is_here else start
            return None
        if starting.can_open(start):
            return self._propose([(-1, Action(operation="open_url", value=start))])
        where = f"the page that the routine starts on ({quoted(routine.title or start)})"
        if self._first_time("start"):
            return self._ask(Question(kind="hand_over", text=f"Please open {where}."), page)
        return GiveUp(f"This is not {where}, and its address can't be kept.")

    def _find(self, page: Page, number: int, by_meaning: bool = True, onto: bool = False) -> Match:
        step, written = self._step(number), self._routine.steps[number]
        target, template = (step.onto, written.onto) if onto else (step.target, written.target)
        if target is None or template is None:
            return Match()
        if not onto and number == self._at and self._picked:
            return Match(next((e for e in controls.able(page, step.verb) if e.node == self._picked), None))
        nodes = {t.element.node for t in self._history if t.element and is_fill(t.action, t.element)}
        form = next((e.form for e in reversed(page.elements) if e.node in nodes), None)
        meaning_for = self._meaning_for if by_meaning else None
        return Search(
            page, target, "onto" if onto else step.verb, meaning_for, _is_given(template), form
        ).match()

    def _follow(self, situation: Situation) -> Decision | None:
        """What the present step needs, or None if it needs nothing."""
        page, step = situation.page, self._step(self._at)
        if step.check:
            if (lack := evidence.unmet(step.check, page)) is None:
                self._checked = step.in_words().removeprefix("Check ")
                return None
            return self._wait() or self._give_up(f"{lack[0].upper()}{lack[1:]}.")
        if step.verb == "pause":
            return self._pause(page, step)
        if step.optional and self._is_needless(page):
            return None
        if step.target is None:
            return self._propose([(self._at, actions.on_page(step))])
        match = self._find(page, self._at, by_meaning=False)
        if not (step.optional or self._picked) and self._seek(situation, step.target):
            return LookAgain()
        if match.element is None and ("page", self._at) not in self._tries:  # The last page has no Next.
            match = self._find(page, self._at)
        if match.element is None:
            return None if step.optional else self._lost(page, step, match)
        if match.change:
            situation.notify(f"The page has changed: {match.change}.")
        if match.is_loose and controls.is_field(match.element):
            taken, wanted = quoted(label_of(match.element)), quoted(step.target.name)
            self._guess = f"{taken} was taken for {wanted}, but may be another field."
        if match.element.name != step.target.name:
            self.renamed[self._at] = match.element.name
        onto = self._find(page, self._at, onto=True).element
        if step.onto and onto is None:
            return self._wait() or self._give_up(f"Found no {quoted(step.onto.name)} to drop it on.")
        try:
            action = actions.on_element(step, match.element, onto)
        except Unusable as problem:
            return self._give_up(str(problem))
        if action is None:
            return None
        return self._propose([(self._at, action), *self._further_fills(page, action, match.element)])

    def _seek(self, situation: Situation, target: Target) -> bool:
        """Whether the list was walked for a record that is not in sight, or only by a lookalike."""
        if not (target.row and situation.seek) or target.position:
            return False
        found, _ = records.matching(situation.page, target)
        if any(record.is_titled(key) for record in found for key in (target.row, target.like) if key):
            return False
        if target.partly and found and not any(is_lookalike(target.row, r.titles) for r in found):
            return False
        node = next((record.elements[0].node for record in found if record.row), "")
        return self._first_time("seek") and situation.seek(target.row, node, target.partly and not found)

    def _is_needless(self, page: Page) -> bool:
        steps = self._routine.steps
        following = next((n for n in range(self._at + 1, len(steps)) if not steps[n].optional), None)
        return following is not None and self._find(page, following, by_meaning=False).element is not None

    def _further_fills(self, page: Page, action: Action, first: Element) -> list[tuple[int, Action]]:
        """The fills that follow in the same form share the card."""
        moves: list[tuple[int, Action]] = []
        last, used = (action, first), {first.index}
        for number in range(self._at + 1, len(self._routine.steps)):
            step = self._step(number)
            element = self._find(page, number, by_meaning=False).element
            if not is_fill(*last) or self._step(number - 1).saves or not element or element.index in used:
                break
            shares_form = (element.form, element.frame_origin) == (first.form, first.frame_origin)
            # An earlier fill may be what brings a select's options.
            is_offered = step.verb != "select" or any(same(o.label, step.value) for o in element.options)
            if step.verb == "pause" or not shares_form or not is_offered:
                break
            try:
                fill = actions.on_element(step, element, None)
            except Unusable:
                break
            if fill is None or not is_fill(fill, element):
                break
            moves.append((number, fill))
            last = fill, element
            used.add(element.index)
        return moves

    def _pause(self, page: Page, step: Step) -> Decision | None:
        field = self._find(page, self._at).element if step.target else None
        if (field and field.filled) or not self._first_time("pause"):
            return None
        text = step.value or "Please take over, and press Continue when the routine may go on."
        shown = [field.index] if field else []
        return self._ask(Question(kind="hand_over", text=text, table=page.table, candidates=shown), page)

    def _lost(self, page: Page, step: Step, match: Match) -> Decision | None:
        before = self._routine.steps[self._at - 1].target
        gave_secret = ("pause", self._at - 1) in self._tries and before is not None
        if gave_secret and step.verb in ("click", "press") and not any(e.secret for e in page.elements):
            return None  # The user has sent the form as well.
        if (login := handover.for_login(page)) and self._first_time("login"):
            return self._ask(login, page)
        if not match.doubts and (waiting := self._wait()):
            return waiting
        if match.doubts and self._first_time("choose"):
            text = f"The routine's next step is: {step.in_words()}. Which of these is meant?"
            shown = [element.index for element in match.doubts]
            return self._ask(Question(kind="choose", text=text, table=page.table, candidates=shown), page)
        target = step.target or Target()
        what = f"row with {quoted(target.row)} that has it" if target.row else "such control"
        return self._give_up(f"The page has no {what}.")

    def _wait(self) -> Decision | None:
        """Once, for a page that is still being drawn."""
        return self._propose([(-1, Action(operation="wait"))]) if self._first_time("wait") else None

    def _ask(self, question: Question, page: Page, parameter: str = "") -> Consult:
        self._question = question, page, parameter
        return Consult(question)

    def _propose(self, moves: Sequence[tuple[int, Action]]) -> Proceed:
        self._proposed = list(moves)
        if any(number >= 0 and actions.may_save(self._routine, number) for number, _ in moves):
            self._before_saving()
        return Proceed([Move(action) for _, action in moves], NAME)

    def _give_up(self, why: str) -> GiveUp:
        step = self._step(min(self._at, len(self._routine.steps) - 1))
        return GiveUp(f"Step {self._at + 1} ({step.in_words()}) failed. {why}")


def _is_given(template: Target) -> bool:
    return bool(templates.fields_in(template.name))
