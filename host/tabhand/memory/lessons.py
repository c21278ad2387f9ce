"""Applies what corrections have taught to any policy's choices, and notices new ones. No I/O."""

import secrets
import time
from collections.abc import Callable, Sequence
from urllib.parse import urlsplit

from tabhand.agent.correcting import BY_USER, aimed_at
from tabhand.agent.interfaces import (
    ClaimDone,
    Consult,
    Decision,
    GiveUp,
    Mistake,
    Move,
    Policy,
    Proceed,
    Situation,
    Taken,
)
from tabhand.agent.narration import label_of, quoted
from tabhand.protocol.actions import Action
from tabhand.protocol.corrections import Lesson, Likeness
from tabhand.protocol.table import Element, Page, Row
from tabhand.text.words import content, presence, reverses, same

BY_MEMORY = "memory"
# Goals this alike share a lesson if the policy makes the very same mistake; nearly equal ones in any case.
_SIMILAR = 0.62
_NEARLY_EQUAL = 0.85


def site_of(page: Page) -> str:
    address = urlsplit(page.url)
    return f"{address.scheme}://{address.netloc}"


def _described(element: Element, row: Row | None) -> Likeness:
    place = " › ".join(filter(None, (element.dialog, element.section, element.group)))
    hint = "" if element.name else element.placeholder or element.hint
    return Likeness(role=element.role, name=element.name, hint=hint, place=place, row=row.text if row else "")


def _twins(page: Page, similarity: Likeness) -> list[Element]:
    plain = similarity.model_copy(update={"twin": 0})
    named = (e for e in page.elements if (e.role, e.name) == (similarity.role, similarity.name))
    return [e for e in named if _described(e, page.row_of(e)) == plain]


def _similarity(page: Page, element: Element, row: Row | None) -> Likeness:
    plain = _described(element, row)
    nodes = [twin.node for twin in _twins(page, plain)]
    return plain.model_copy(update={"twin": nodes.index(element.node) if element.node in nodes else 0})


def _is_like(element: Element, similarity: Likeness) -> bool:
    now = _described(element, None)
    return now.role == similarity.role and (
        same(now.name, similarity.name) if now.name else now.hint == similarity.hint
    )


def _find(page: Page, similarity: Likeness) -> Element | None:
    """Its surroundings may have changed, but then no other element may bear its name."""
    if twins := _twins(page, similarity):
        return twins[similarity.twin] if similarity.twin < len(twins) else None
    named = [e for e in page.elements if e.operations and _is_like(e, similarity)]
    if similarity.row:
        return None
    placed = [e for e in named if _described(e, None).place == similarity.place] or named
    return (
        placed[0]
        if len(placed) == 1 and (similarity.name or similarity.hint) and not similarity.twin
        else None
    )


def _words(similarity: Likeness) -> str:
    return f"{similarity.name} {similarity.hint} {similarity.place} {similarity.row}"


class Remembering:
    def __init__(
        self,
        policy: Policy,
        goal: str,
        lessons: Sequence[Lesson],
        similarity: Callable[[str, str], float],
        keep: Callable[[Lesson | None, list[str]], None],
    ) -> None:
        """`keep` gets each new lesson, and the ids of those that it overrules."""
        self._policy, self._goal, self._lessons = policy, goal, lessons
        self._similarity, self._keep = similarity, keep
        self._applied: Lesson | None = None
        self._used: set[str] = set()
        self._seen = 0
        self._has_finished = False

    def choose(self, situation: Situation) -> Decision:
        for taken in situation.history[self._seen :]:
            if self._applied and taken.decided_by in (BY_MEMORY, BY_USER):
                self._used.add(self._applied.id)
                self._has_finished = taken.corrects is None
            if taken.decided_by == BY_USER and taken.effect.outcome == "done":
                self._learn(taken)
            self._applied = None
        self._seen = len(situation.history)
        decision = self._policy.choose(situation)
        if self._has_finished and isinstance(decision, GiveUp):
            return ClaimDone()
        site = site_of(situation.page)
        for lesson in self._lessons:
            is_due = lesson.site == site and lesson.id not in self._used
            if is_due and (move := self._move(lesson, situation, decision)):
                self._applied = lesson
                label = quoted(label_of(situation.page.element(move.action.index)))
                situation.notify(f"Chose {label}, as you once corrected. The options page can forget that.")
                return Proceed([move], BY_MEMORY)
        return decision

    def _learn(self, taken: Taken) -> None:
        page, mistake, element = taken.page, taken.corrects, taken.element
        if mistake is None or element is None:
            return
        wrong = _similarity(page, mistake.element, mistake.row)
        right = _similarity(page, element, page.row_of(element))
        site = site_of(page)
        overruled = [
            lesson.id
            for lesson in self._lessons
            if lesson.site == site
            and same(lesson.goal, self._goal)
            and (lesson is self._applied or lesson.wrong == wrong)
        ]
        lesson = Lesson(
            id=secrets.token_hex(6),
            site=site,
            goal=self._goal,
            wrong=wrong,
            right=right,
            is_command=taken.consequential,
            learned_at=time.time(),
        )
        # Pointing back at the policy's own choice leaves nothing to learn, unless a kindred lesson misled.
        is_needed = wrong != right or (self._applied is not None and self._applied.id not in overruled)
        if is_needed or overruled:
            self._keep(lesson if is_needed else None, overruled)

    def _closeness(self, lesson: Lesson, follows_row: bool) -> float:
        """0 where the new goal names something else, however alike it sounds."""
        if same(lesson.goal, self._goal):
            return 1
        new = [word for word in content(self._goal) if not presence(word, lesson.goal)]
        dropped = [word for word in content(lesson.goal) if not presence(word, self._goal)]
        wrong, right = _words(lesson.wrong), _words(lesson.right)
        names_wrong = any(presence(word, wrong) and not presence(word, right) for word in new)
        renumbered = not follows_row and any(word[0].isdigit() for word in (*new, *dropped))
        if names_wrong or renumbered or reverses(lesson.goal) != reverses(self._goal):
            return 0
        return self._similarity(lesson.goal, self._goal)

    def _move(self, lesson: Lesson, situation: Situation, decision: Decision) -> Move | None:
        page = situation.page
        if isinstance(decision, Proceed) and len(decision.moves) == 1:
            action = decision.moves[0].action
            return self._instead(lesson, page, action) if action.index is not None else None
        # A policy that is lost, or that asks which one is meant, needs the lesson most.
        right = _find(page, lesson.right)
        is_asking = isinstance(decision, Consult) and right and right.index in decision.question.candidates
        if right and not situation.history and (is_asking or isinstance(decision, GiveUp)):
            action = Action(operation="click", index=right.index)
            is_pressed = "type" not in right.operations and "click" in right.operations
            if is_pressed and self._closeness(lesson, False) >= (_SIMILAR if is_asking else _NEARLY_EQUAL):
                return Move(action)
        return None

    def _instead(self, lesson: Lesson, page: Page, action: Action) -> Move | None:
        chosen = page.element(action.index)
        if chosen is None:
            return None
        # "The other button in its row" holds for whichever row a goal names.
        follows_row = (
            bool(lesson.right.row) and lesson.right.row == lesson.wrong.row and chosen.row is not None
        )
        if follows_row:
            beside = [e for e in page.elements if e.row == chosen.row and _is_like(e, lesson.right)]
            right = beside[lesson.right.twin] if lesson.right.twin < len(beside) else None
            is_repeated = _is_like(chosen, lesson.wrong)
        else:
            right = _find(page, lesson.right)
            is_repeated = chosen is _find(page, lesson.wrong)
        is_twin = right is not None and _is_like(chosen, lesson.right) and not lesson.right.row
        if right is None or not (is_repeated or is_twin) or self._closeness(lesson, follows_row) < _SIMILAR:
            return None
        if right is chosen:
            self._used |= {other.id for other in self._lessons if other.learned_at < lesson.learned_at}
            return None
        aimed = aimed_at(page, action, right)
        is_way = lesson.is_command and bool(chosen.href) and not right.href
        mistake = Mistake(action, chosen, page.row_of(chosen), not is_way)
        return Move(aimed, corrects=mistake) if aimed else None
