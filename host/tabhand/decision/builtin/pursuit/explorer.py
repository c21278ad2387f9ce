"""Finds the way to a task's page: tries the likeliest harmless link, and backs out of dead ends."""

import re
from dataclasses import dataclass, field

from tabhand.agent import handover
from tabhand.agent.narration import quoted
from tabhand.decision.builtin import eligibility
from tabhand.decision.builtin.controls import SIDES, Control, url_words
from tabhand.decision.builtin.pursuit.episode import SURE, Episode, Steps, activation
from tabhand.decision.builtin.pursuit.ways import (
    belongs_to,
    is_harmless,
    key_of,
    may_lead,
    nearness,
    promise,
    uncounted,
)
from tabhand.decision.builtin.scorer import Ranking
from tabhand.decision.builtin.tasks import Task
from tabhand.protocol.actions import Action
from tabhand.text.words import coverage, same

STEPS = 10
_HOPELESS = 0.04
_SCROLLS = 12


def shares_line(one: Control, other: Control) -> bool:
    a, b = one.element.box, other.element.box
    return bool(a and b and abs((a[1] + a[3] / 2) - (b[1] + b[3] / 2)) < max(8, min(a[3], b[3]) / 2))


@dataclass
class Explorer:
    episode: Episode
    place: str = ""
    """A named place that has not been reached yet."""
    steps: int = 0
    scrolls: int = 0
    tried: set[str] = field(default_factory=set)
    forks: list[list[tuple[str, float]]] = field(default_factory=list)
    """For each page that we can go back to, the other ways that it offered."""
    passed: set[str] = field(default_factory=set)
    """The links of the pages that were left behind."""
    home: str = ""
    """The address of the place or record that the task is about, once reached."""
    menu: str = ""
    """The menu that the task named as its place."""
    bound: bool = False
    """It is a record, so the search must not leave it."""
    knows_list: bool = False
    """This page lists such records without the one that is sought, so its rows lead only to others."""
    logged_in: bool = False
    spent_panes: set[str] = field(default_factory=set)

    def settle(self) -> None:
        """The record's own page has been reached, and the search starts afresh from it."""
        self.home, self.bound = self.episode.view.page.url, True
        self.steps, self.forks, self.passed, self.knows_list = 0, [], set(), False
        self.tried = {key for key in self.tried if "://" in key}

    def expectation(self) -> float:
        """The odds that the task's control is on this page, against a page picked at random."""
        if self.steps:
            return 1.2 if self.steps < 3 else 0.7
        return 2.5 if self.episode.done else 1.7

    def reach_place(self) -> Steps[bool]:
        """Whether it took a step. A place that isn't in sight may be no more than a turn of phrase."""
        view, place = self.episode.view, self.place
        if not place or self.episode.unsaved:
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
        named = [c for c in named if coverage(uncounted(c.label), place) >= 0.5 and not c.element.expanded]
        # A button of that name, such as a tag's remover, does something to the place and leads nowhere.
        named = [c for c in named if not re.search(r"\b(remove|delete|trash)\b", c.element.hint)]
        if not named:
            return False
        best = max(
            named,
            key=lambda c: (coverage(c.label, place), c.element.state == "ready", nearness(view.page.url, c)),
        )
        if (yield from self.episode.use(best)):
            self.place = ""
            self.tried.add(key_of(best))
            self.home = self.episode.view.page.url if best.element.href else self.home
            self.menu = "" if best.element.href else best.label
        return True

    def ways(self, task: Task) -> Ranking[Control]:
        episode, view = self.episode, self.episode.view
        known_menus = {control.element.opener for control in view.controls}
        among = [
            control
            for control in may_lead(episode, eligibility.leading(view), task)
            if key_of(control) not in self.tried
            and (control.element.href or control.element.index not in known_menus)
            and not (
                episode.unsaved
                and control.element.href.split("#")[0] not in ("", view.page.url.split("#")[0])
            )
            and activation(control) not in episode.situation.vetoed
        ]
        ranking = episode.reader.way(task, view, [c for c in among if self._may_leave_for(c, task)])
        return ranking.weighted(lambda control: self._promise(control, task))

    def _may_leave_for(self, link: Control, task: Task) -> bool:
        """What is to be done to a record is never found on another's page."""
        if self.knows_list and link.row and link.element.landmark not in SIDES:
            return False
        if not self.bound or belongs_to(self.home, link):
            return True
        return self.episode.reader.meaning.alike(link.label, task.target) > 0.7 and link.row is None

    def _promise(self, link: Control, task: Task) -> float:
        if not is_harmless(self.episode, link, task):
            return 0
        is_local = (self.home and link.element.href and belongs_to(self.home, link)) or same(
            self.menu, link.owner
        )
        # A link that every page has was passed over once already.
        return promise(link, task) * (2.5 if is_local else 1) * (0.5 if key_of(link) in self.passed else 1)

    def step(self, task: Task, budget: int = STEPS) -> Steps[bool]:
        """One step of the search. False when it is exhausted."""
        episode, page = self.episode, self.episode.view.page
        if not self.logged_in and (login := handover.for_login(page)):
            self.logged_in = True
            yield from episode.ask(login)
            self.tried.clear()
            return True
        if (yield from self.reach_place()):
            return True
        ranking = self.ways(task)
        is_listed = bool(task.record) or task.act in ("open", "do", "check")
        if (
            is_listed
            and ranking.chance < 0.3
            and not self.steps
            and (yield from self.scroll(bool(task.record)))
        ):
            return True
        if self.steps >= budget:
            return False
        here = {key_of(control) for control in episode.view.controls} | self.tried
        behind = max((p for fork in self.forks[-3:] for key, p in fork if key not in here), default=0)
        # Going back costs a step, but a link that the last page had too is no progress.
        was_offered = bool(ranking.ranked) and key_of(ranking.ranked[0][0]) in self.passed
        if (
            episode.view.dialog is not None
            and ranking.chance < 0.2
            and "Escape" not in self.tried
            and not episode.unsaved
        ):
            self.tried.add("Escape")
            yield from episode.attempt(Action(operation="press", value="Escape"), sure=False)
        elif behind > max(_HOPELESS, ranking.chance * (1 if was_offered else 2.5)) and page.history_index:
            if (yield from episode.attempt(Action(operation="back"), sure=False)):
                self.forks.pop()
        elif ranking.chance > (_HOPELESS / 3 if self.steps < 3 and not self.bound else _HOPELESS):
            yield from self.follow(ranking)
        else:
            return False
        return True

    def follow(self, ranking: Ranking[Control]) -> Steps[None]:
        control, page = ranking.ranked[0][0], self.episode.view.page
        self.tried.add(page.url)
        links = {key_of(link) for link in self.episode.view.controls if link.element.href}
        if (yield from self.episode.use(control, [ranking.without_none().choice], ranking.chance >= SURE)):
            self.steps += 1
            self.tried.add(key_of(control))
            if self.episode.view.page.url != page.url:
                self.passed |= links
            # An app may change its address without a new entry, and Back would then leave it.
            if self.episode.view.page.history_index > page.history_index:
                self.forks.append([(key_of(other), chance) for other, chance in ranking.ranked[1:4]])

    def scroll(self, for_record: bool) -> Steps[bool]:
        """Lists that load as they scroll hide their ends. A pane that brings nothing new is left alone."""
        page = self.episode.view.page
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
        if action in self.episode.situation.vetoed:
            return False
        if taken := (yield from self.episode.attempt(action, sure=False)):
            self.scrolls += 1
            if not self.episode.new_controls(taken):
                if pane and (yield from self._to_end(pane.node)):
                    return True
                self.spent_panes.add(pane.node if pane else "")
        return True

    def _to_end(self, node: str) -> Steps[bool]:
        pane = next(
            (e for e in self.episode.view.page.elements if e.node == node and e.can_scroll_down), None
        )
        if pane is None or pane.state != "ready":
            return False
        taken = yield from self.episode.attempt(
            Action(operation="scroll", index=pane.index, value="bottom"), sure=False
        )
        return bool(taken and self.episode.new_controls(taken))

    def not_found(self, what: str) -> str:
        where = f", on this page or in the {self.steps} likeliest places" if self.steps > 1 else " here"
        return f"Found nothing that matches {quoted(what)}{where}."


def is_at(episode: Episode, name: str) -> bool:
    """Whether the page presents itself under this name."""
    page = episode.view.page
    return any(same(name, heading) for heading in page.headings[:2]) or same(name, page.title)
