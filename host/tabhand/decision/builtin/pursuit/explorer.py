"""Finds the way to a task's page: by the site's map, or else best-first over its harmless links and menus."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise

from tabhand.agent import handover
from tabhand.agent.narration import quoted
from tabhand.decision.builtin import eligibility
from tabhand.decision.builtin.controls import Control, url_words
from tabhand.decision.builtin.pursuit import palette
from tabhand.decision.builtin.pursuit.episode import SURE, Episode, NotFound, Steps, activation, labels_of
from tabhand.decision.builtin.pursuit.recalling import route_to
from tabhand.decision.builtin.pursuit.returning import BACK, ESCAPE, is_overlaid
from tabhand.decision.builtin.pursuit.ways import (
    belongs_to,
    folds_navigation,
    is_harmless,
    is_hub,
    is_menu,
    key_of,
    may_lead,
    names_kind,
    promise,
    shared_address,
    uncounted,
)
from tabhand.decision.builtin.scorer import Ranking
from tabhand.decision.builtin.tasks import Task
from tabhand.execute.identity import is_same_document
from tabhand.protocol.actions import Action
from tabhand.sitemap.frontier import Frontier, Lead
from tabhand.sitemap.places import SIDES, exit_name, page_name, without_anchor
from tabhand.text.words import coverage, same, words

STEPS = 12
_HOPELESS = 0.02
_NAMED_WAY, _HUB = 0.7, 0.1
_FIRST_GUESSES, _LAST_STEPS = 3, 2
_PALETTE = "the command palette"
# A look into a menu shows several ways, and needs no step back.
_MENU_WORTH = 2
_REDRAW_SECONDS = 0.35
_SCROLLS = 12
# A list that loads as it scrolls has filled its pane first.
_LONG_LIST = 6


def shares_line(one: Control, other: Control) -> bool:
    a, b = one.element.box, other.element.box
    return bool(a and b and abs((a[1] + a[3] / 2) - (b[1] + b[3] / 2)) < max(8, min(a[3], b[3]) / 2))


def _leaves(link: Control, url: str) -> bool:
    if link.element.href:
        return without_anchor(link.element.href) != without_anchor(url)
    return (
        link.element.landmark == "navigation" and link.element.dialog is None and link.element.role != "tab"
    )


@dataclass
class Explorer:
    episode: Episode
    place: str = ""
    """A named place that has not been reached yet."""
    steps: int = 0
    scrolls: int = 0
    tried: set[str] = field(default_factory=set)
    frontier: Frontier = field(default_factory=Frontier)
    walks: Counter[str] = field(default_factory=Counter)
    """For each lead, the steps taken to get back to it."""
    route: tuple[str, ...] = ()
    """What is left of a way that the site's map gave."""
    visited: set[str] = field(default_factory=set)
    """The map's places that this search has been to."""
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
        self.steps, self.frontier, self.route, self.knows_list = 0, Frontier(), (), False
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
            if c.is_pressable and coverage(place, c.label) == 1
            if not (c.element.submits or c.element.in_header)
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
            key=lambda c: (
                coverage(c.label, place),
                c.element.state == "ready",
                shared_address(view.page.url, c),
            ),
        )
        if (yield from self.episode.look(best, sure=True)):
            self.place = ""
            self.tried.add(key_of(best))
            self.home = self.episode.view.page.url if best.element.href else self.home
            self.menu = "" if best.element.href else best.label
        return True

    def _offered(self, task: Task) -> list[Control]:
        """The ways that this page has for the task, tried or not."""
        episode, view = self.episode, self.episode.view
        known_menus = {control.element.opener for control in view.controls}
        return [
            control
            for control in may_lead(episode, eligibility.leading(view), task)
            if (control.element.href or control.element.index not in known_menus)
            and not (episode.unsaved and _leaves(control, view.page.url))
            and activation(control) not in episode.situation.vetoed
            and self._may_leave_for(control, task)
        ]

    def ways(self, task: Task) -> Ranking[Control]:
        among = [control for control in self._offered(task) if key_of(control) not in self.tried]
        ranking = self.episode.reader.way(task, self.episode.view, among)
        named = [c for c in among if not self.bound and names_kind(c, task, self.episode.view.page.url)]
        ranking = ranking.favouring({c.key: c for c in named}, _NAMED_WAY)
        # A record's page may list one part that bears its name, and that part has the other fields.
        parts = [c for c in among if self.bound and c.row and same(c.label, self.episode.subject)]
        ranking = ranking.favouring({c.key: c for c in parts if c.element.href}, _NAMED_WAY / 2)
        hubs = [c for c in among if not self.bound and is_hub(c)]
        ranking = ranking.favouring({c.key: c for c in hubs}, _HUB)
        chances = dict(ranking.ranked)
        is_unclear = ranking.chance < 0.5
        return ranking.weighted(
            lambda c: self._promise(c, task, chances[c]) * (_MENU_WORTH if is_unclear and is_menu(c) else 1)
        )

    def _may_leave_for(self, link: Control, task: Task) -> bool:
        """What is to be done to a record is never found on another's page."""
        if self.knows_list and link.row and link.element.landmark not in SIDES:
            return False
        is_record = link.row is not None and link.element.landmark not in SIDES
        text = link.row.text if link.row else ""
        if is_record and coverage(task.record, text) and not set(words(task.record)) <= set(words(text)):
            return False
        if self.bound and link.row and link.row.cells and link.element.role == "clickable":
            return coverage(self.episode.subject, text) == 1
        if not self.bound or (belongs_to(self.home, link) and not self._is_frame(link)):
            return True
        return self.episode.reader.meaning.alike(link.label, task.target) > 0.7 and link.row is None

    def _is_frame(self, link: Control) -> bool:
        """It has no address to go by, and stood in the navigation before the record was reached."""
        history, element = self.episode.situation.history, link.element
        before = next((taken.page for taken in reversed(history) if taken.page.url != self.home), None)
        is_navigation = not element.href and element.landmark == "navigation"
        return bool(before and is_navigation and (element.role, element.name) in labels_of(before))

    def _promise(self, link: Control, task: Task, chance: float = 1) -> float:
        if not is_harmless(self.episode, link, task, chance):
            return 0
        if folds_navigation(self.episode.view, link):
            return 0.1
        is_local = (self.home and link.element.href and belongs_to(self.home, link)) or same(
            self.menu, link.owner
        )
        return promise(link, task) * (2.5 if is_local else 1)

    def step(self, task: Task, budget: int = STEPS) -> Steps[bool]:
        """One step of the search. False when it is exhausted."""
        episode, page = self.episode, self.episode.view.page
        if not self.logged_in and (login := handover.for_login(page)):
            self.logged_in = True
            yield from episode.ask(login)
            self.tried.clear()
            return True
        if (yield from self.awaits_content()):
            return True
        tour = next((c for c in episode.view.controls if "ends the tour" in c.element.hint), None)
        if tour and key_of(tour) not in self.tried:
            self.tried.add(key_of(tour))
            yield from episode.look(tour, sure=True)
            return True
        if (yield from self.reach_place()) or (self.steps < budget and (yield from self._by_map(task))):
            return True
        ranking = self.ways(task)
        is_astray = self.steps >= _FIRST_GUESSES and ranking.chance < _NAMED_WAY and not self.bound
        if (
            is_astray
            and _PALETTE not in self.tried
            and not episode.unsaved
            and (box := palette.box_of(episode))
        ):
            self.tried.add(_PALETTE)
            yield from palette.jump(episode, task, box)
            return True
        is_listed = bool(task.record) or task.act in ("open", "do", "check")
        if (
            is_listed
            and ranking.chance < 0.3
            and not self.steps
            and (yield from self.scroll(bool(task.record)))
        ):
            return True
        if ranking.chance < 0.2 and (yield from self.dismiss()):
            return True
        # A menu that was opened last may just have shown the way.
        is_clear = ranking.chance >= _NAMED_WAY and self.steps < budget + _LAST_STEPS
        return (self.steps < budget or is_clear) and (yield from self._best_first(task, ranking))

    def awaits_content(self) -> Steps[bool]:
        """Before a page is left as the wrong one, a script that is still drawing it gets a moment."""
        episode, page = self.episode, self.episode.view.page
        last = episode.situation.history[-1] if episode.situation.history else None
        is_routed = last and last.page.url != page.url and is_same_document(last.page, page)
        if not (is_routed and last and last.action != BACK) or f"drawn {page.url}" in self.tried:
            return False
        self.tried.add(f"drawn {page.url}")
        yield from episode.redrawn(_REDRAW_SECONDS)
        return True

    def dismiss(self) -> Steps[bool]:
        """A dialog, such as an announcement, hides a page that may have what is sought."""
        episode, page = self.episode, self.episode.view.page
        if episode.view.dialog is None or episode.unsaved:
            return False
        closers = (c for c in episode.view.controls if c.element.dialog is not None and c.is_pressable)
        closer = next((c for c in closers if same(c.label, "close") and c.element.risk == "harmless"), None)
        for action in (ESCAPE, *([activation(closer)] if closer else [])):
            key = f"{action.operation} {episode.view.dialog} {page.url}"
            if key not in self.tried and action not in episode.situation.vetoed:
                self.tried.add(key)
                yield from episode.look(action)
                return True
        return False

    def _by_map(self, task: Task) -> Steps[bool]:
        episode, page = self.episode, self.episode.view.page
        self.visited.add(page_name(page.url))
        if not (route := self.route or route_to(episode, task, self.visited)):
            return False
        links = {exit_name(page, c.element): c for c in reversed(self._offered(task))}
        at = max((n for n, name in enumerate(route) if name in links), default=None)
        if at is None or self._promise(link := links[route[at]], task) < 1:
            self.route = ()
            self.visited.add(route[-1])
            return False
        if (yield from self._follow(link, Lead((*self.frontier.here.route, key_of(link)), 1, 0))):
            self.route = route[at + 1 :]
        return True

    def _best_first(self, task: Task, ranking: Ranking[Control]) -> Steps[bool]:
        episode, page = self.episode, self.episode.view.page
        offered = {key_of(c): c for c in (*reversed(self._offered(task)), *(c for c, _ in ranking.ranked))}
        chances = {key_of(control): chance for control, chance in reversed(ranking.ranked)}
        self.tried.add(page.url)
        self.frontier.see(chances, offered, page.history_index)
        while (best := self.frontier.best(offered, self.tried, page.history_index)) and best[1] > _HOPELESS:
            lead = best[0]
            if link := offered.get(lead.way):
                is_top = bool(ranking.ranked) and link is ranking.ranked[0][0]
                yield from self._follow(link, lead, ranking if is_top else None)
                return True
            self.walks[lead.way] += 1
            at = max((n for n, way in enumerate(lead.route) if way in offered), default=None)
            if self.walks[lead.way] > len(lead.route) + 1 or episode.unsaved:
                action = None
            elif page.history_index == lead.depth + 1 and not is_overlaid(page):
                action = BACK
            elif at is not None:
                action = activation(offered[lead.route[at]])
            else:
                action = ESCAPE if is_overlaid(page) else BACK if page.history_index > lead.depth else None
            if action and action not in episode.situation.vetoed:
                yield from episode.look(action)
                self.frontier.here = Lead(lead.route[:-1], lead.chance, lead.depth)
                return True
            self.tried.add(lead.way)
        return False

    def _follow(self, link: Control, lead: Lead, ranking: Ranking[Control] | None = None) -> Steps[bool]:
        name = exit_name(self.episode.view.page, link.element)
        choices = [ranking.without_none().choice] if ranking else []
        if not (taken := (yield from self.episode.look(link, choices, lead.chance >= SURE))):
            return False
        if not taken.effect.changed and (arrow := self._arrow_beside(link)):
            yield from self.episode.look(arrow)
        self.steps += 1
        self.tried.add(key_of(link))
        self.visited.add(name)
        self.frontier.here = lead
        return True

    def _arrow_beside(self, heading: Control) -> Control | None:
        """A group of the navigation may unfold only by the arrow at the end of its line."""
        now = [c for c in self.episode.view.controls if c.element.landmark == "navigation"]
        beside = (after for c, after in pairwise(now) if c.element.node == heading.element.node)
        arrow = next((c for c in beside if shares_line(c, heading) and not c.element.href), None)
        return arrow if arrow and arrow.is_pressable and arrow.element.risk != "consequential" else None

    def scroll(self, for_record: bool) -> Steps[bool]:
        """Lists that load as they scroll hide their ends. A pane that brings nothing new is left alone."""
        page = self.episode.view.page
        panes = [
            e for e in page.elements if e.can_scroll_down and "scroll" in e.operations and e.state == "ready"
        ]
        pane = next((e for e in panes if e.node not in self.spent_panes), None)
        is_feed = for_record and page.can_scroll_down and any(row.count >= 15 for row in page.rows)
        if for_record and not any(row.count >= _LONG_LIST for row in page.rows):
            return False
        if self.scrolls >= _SCROLLS or not (pane or (is_feed and "" not in self.spent_panes)):
            return False
        first = not self.scrolls or not pane
        action = Action(
            operation="scroll", index=pane and pane.index, value="bottom" if first and not pane else "down"
        )
        if action in self.episode.situation.vetoed:
            return False
        if taken := (yield from self.episode.look(action)):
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
        taken = yield from self.episode.look(Action(operation="scroll", index=pane.index, value="bottom"))
        return bool(taken and self.episode.new_controls(taken))

    def not_found(self, what: str) -> NotFound:
        where = f", on this page or in the {self.steps} likeliest places" if self.steps > 1 else " here"
        return NotFound(f"Found nothing that matches {quoted(what)}{where}.")


def is_at(episode: Episode, name: str) -> bool:
    """Whether the page presents itself under this name."""
    page = episode.view.page
    return any(same(name, heading) for heading in page.headings[:2]) or same(name, page.title)
