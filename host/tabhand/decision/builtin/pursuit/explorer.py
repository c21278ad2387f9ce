"""Finds the way to a task's page: tries the likeliest harmless link, and backs out of dead ends."""

import re
from dataclasses import dataclass, field

from rapidfuzz.distance import Prefix

from tabhand.agent import handover
from tabhand.agent.narration import quoted
from tabhand.decision.builtin import eligibility
from tabhand.decision.builtin.controls import Control, url_words
from tabhand.decision.builtin.pursuit.trail import SURE, Steps, Trail, activation
from tabhand.decision.builtin.scorer import Ranking
from tabhand.goals.tasks import Task
from tabhand.goals.words import coverage, same
from tabhand.protocol.actions import Action

STEPS = 10
_HOPELESS = 0.04
_SCROLLS = 12
# Meanings, not labels: the encoder finds their like in any wording.
_CHANGES = (
    "delete",
    "remove",
    "log out",
    "reset",
    "revert",
    "disable",
    "archive",
    "unsubscribe",
    "clear",
    "duplicate",
)
# A menu of languages or themes is made of plain links, yet each one changes a setting.
_SWITCHES = re.compile(r"\b(lang|languages?|locale|theme|currency)\b", re.IGNORECASE)
_REVEALS = (
    "edit",
    "settings",
    "more",
    "menu",
    "options",
    "details",
    "manage",
    "actions",
    "account",
    "advanced",
)


def key_of(control: Control) -> str:
    element = control.element
    return (
        element.href
        if element.href and not element.href.endswith("#")
        else f"{element.role} {control.full_name}"
    )


def nearness(url: str, link: Control) -> int:
    """How many leading parts of their addresses the link shares with the page."""
    return Prefix.similarity(url.split("/"), link.element.href.split("/"))


def shares_line(one: Control, other: Control) -> bool:
    a, b = one.element.box, other.element.box
    return bool(a and b and abs((a[1] + a[3] / 2) - (b[1] + b[3] / 2)) < max(8, min(a[3], b[3]) / 2))


@dataclass
class Explorer:
    trail: Trail
    place: str = ""
    """A named place that has not been reached yet."""
    steps: int = 0
    scrolls: int = 0
    tried: set[str] = field(default_factory=set)
    forks: list[list[tuple[str, float]]] = field(default_factory=list)
    """For each page that we can go back to, the other ways that it offered."""
    logged_in: bool = False
    spent_panes: set[str] = field(default_factory=set)

    def reach_place(self) -> Steps[bool]:
        """Whether it took a step. A place that isn't in sight may be no more than a turn of phrase."""
        view, place = self.trail.view, self.place
        if not place or self.trail.unsaved:
            return False
        named = [
            c
            for c in view.controls
            if c.is_pressable and coverage(place, c.label) == 1 and not c.element.submits
        ]
        if coverage(place, f"{view.page.title} {url_words(view.page.url)}") == 1 or any(
            c.is_chosen for c in named
        ):
            self.place = ""
            return False
        named = [c for c in named if coverage(c.label, place) >= 0.5 and not c.element.expanded]
        if not named:
            return False
        best = max(
            named,
            key=lambda c: (coverage(c.label, place), c.element.state == "ready", nearness(view.page.url, c)),
        )
        if (yield from self.trail.use(best)):
            self.place = ""
            self.tried.add(key_of(best))
        return True

    def ways(self, task: Task) -> Ranking[Control]:
        trail, view = self.trail, self.trail.view
        known_menus = {control.element.opener for control in view.controls}
        among = [
            control
            for control in eligibility.leading(view)
            if key_of(control) not in self.tried
            and (control.element.href or control.element.index not in known_menus)
            and not (
                trail.unsaved and control.element.href.split("#")[0] not in ("", view.page.url.split("#")[0])
            )
            and activation(control) not in trail.situation.vetoed
        ]
        ranking = trail.reader.way(task, view, among)
        kept = [n for n, (control, _) in enumerate(ranking.ranked) if self._is_harmless(control, task)]
        return Ranking([ranking.ranked[n] for n in kept], [ranking.keys[n] for n in kept], ranking.none)

    def _is_harmless(self, control: Control, task: Task) -> bool:
        alike, element = self.trail.reader.meaning.alike, control.element
        if control.row and control.twins and any(twin.row is not control.row for twin in control.twins):
            return False  # it belongs to one record among many, and nothing says which
        if not any(character.isalpha() for character in control.label):
            return False  # a count or a page number says nothing of where it leads
        if (
            _SWITCHES.search(f"{control.owner} {control.hint} {element.href}")
            and element.state == "collapsed"
        ):
            return False
        if not self.trail.allowed([control]) or any(
            alike(control.label, change) > 0.65 for change in _CHANGES
        ):
            return False
        if element.href or element.expanded is not None or element.role in ("tab", "treeitem"):
            return True
        opens_field = bool(task.value) and alike(control.label, task.target or task.gist) > 0.5
        return opens_field or any(alike(control.label, reveal) > 0.55 for reveal in _REVEALS)

    def step(self, task: Task, budget: int = STEPS) -> Steps[bool]:
        """One step of the search. False when it is exhausted."""
        trail, page = self.trail, self.trail.view.page
        if not self.logged_in and (login := handover.for_login(page)):
            self.logged_in = True
            yield from trail.ask(login)
            self.tried.clear()
            return True
        if (yield from self.reach_place()):
            return True
        ranking = self.ways(task)
        if ranking.chance < 0.3 and not self.steps and (yield from self.scroll(bool(task.record))):
            return True
        if self.steps >= budget:
            return False
        here = {key_of(control) for control in trail.view.controls} | self.tried
        behind = max((p for fork in self.forks[-3:] for key, p in fork if key not in here), default=0)
        if (
            trail.view.dialog is not None
            and ranking.chance < 0.2
            and "Escape" not in self.tried
            and not trail.unsaved
        ):
            self.tried.add("Escape")
            yield from trail.attempt(Action(operation="press", value="Escape"), sure=False)
        elif behind > max(_HOPELESS, 2.5 * ranking.chance) and page.can_go_back:
            if (yield from trail.attempt(Action(operation="back"), sure=False)):
                self.forks.pop()
        elif ranking.chance > _HOPELESS:
            yield from self.follow(ranking)
        else:
            return False
        return True

    def follow(self, ranking: Ranking[Control]) -> Steps[None]:
        control, page = ranking.ranked[0][0], self.trail.view.page
        self.tried.add(page.url)
        if (yield from self.trail.use(control, [ranking.without_none().choice], ranking.chance >= SURE)):
            self.steps += 1
            self.tried.add(key_of(control))
            if self.trail.view.page.url != page.url:
                self.forks.append([(key_of(other), chance) for other, chance in ranking.ranked[1:4]])

    def scroll(self, for_record: bool) -> Steps[bool]:
        """Lists that load as they scroll hide their ends. A pane that brings nothing new is left alone."""
        page = self.trail.view.page
        panes = [
            e for e in page.elements if e.can_scroll_down and "scroll" in e.operations and e.state == "ready"
        ]
        pane = next((e for e in panes if e.node not in self.spent_panes), None)
        is_feed = for_record and page.can_scroll_down and any(row.count >= 15 for row in page.rows)
        if self.scrolls >= _SCROLLS or not (pane or (is_feed and "" not in self.spent_panes)):
            return False
        first = not self.scrolls or not pane
        action = Action(
            operation="scroll", index=pane and pane.index, value="bottom" if first and not pane else "down"
        )
        if action in self.trail.situation.vetoed:
            return False
        if taken := (yield from self.trail.attempt(action, sure=False)):
            self.scrolls += 1
            if not self.trail.new_controls(taken):
                if pane and (yield from self._to_end(pane.node)):
                    return True
                self.spent_panes.add(pane.node if pane else "")
        return True

    def _to_end(self, node: str) -> Steps[bool]:
        pane = next((e for e in self.trail.view.page.elements if e.node == node and e.can_scroll_down), None)
        if pane is None or pane.state != "ready":
            return False
        taken = yield from self.trail.attempt(
            Action(operation="scroll", index=pane.index, value="bottom"), sure=False
        )
        return bool(taken and self.trail.new_controls(taken))

    def not_found(self, what: str) -> str:
        where = f", on this page or in the {self.steps} likeliest places" if self.steps > 1 else " here"
        return f"Found nothing that matches {quoted(what)}{where}."


def is_at(trail: Trail, name: str) -> bool:
    """Whether the page presents itself under this name."""
    page = trail.view.page
    return any(same(name, heading) for heading in page.headings[:2]) or same(name, page.title)
