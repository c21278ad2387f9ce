"""Finds the record that a task names: on this page, by the site's search, on later pages, or elsewhere."""

import re
from dataclasses import dataclass, field, replace
from urllib.parse import urlsplit

from tabhand.agent.interfaces import LookAgain
from tabhand.agent.narration import quoted
from tabhand.decision.builtin.controls import Control
from tabhand.decision.builtin.pursuit import entities as on_page
from tabhand.decision.builtin.pursuit.entities import Entity
from tabhand.decision.builtin.pursuit.episode import Episode, Lost, Steps
from tabhand.decision.builtin.pursuit.explorer import STEPS, Explorer
from tabhand.decision.builtin.pursuit.matching import Found, is_a_persons_name, match
from tabhand.decision.builtin.pursuit.returning import BACK, WAIT
from tabhand.decision.builtin.tasks import Task
from tabhand.execute import cues
from tabhand.language.kinds import is_generic
from tabhand.page.names import is_lookalike, is_named
from tabhand.protocol.actions import Action
from tabhand.sitemap.places import SIDES
from tabhand.text.lexicon import FILLERS
from tabhand.text.words import content, coverage, fold, presence, same

_PAGES = 8
_WORTH_A_STEP, _OTHER_KIND = 0.15, 0.35
_NO_RESULTS = re.compile(
    r"nothing (was )?found|\b(no|0) (\w+ )?(results|matches)|\bno \w+ (were |was )?found"
)


def next_page(episode: Episode) -> Control | None:
    return next((control for control in episode.view.controls if control.element.onward), None)


@dataclass
class Locator:
    episode: Episode
    explorer: Explorer
    task: Task
    pages: int = 0
    passed: int = 0
    """The records counted on earlier pages."""
    searches: int = 0
    saw_its_list: bool = False
    walked: set[str] = field(default_factory=set)
    """The addresses, without their queries, of the lists that were walked for it."""

    def locate(self) -> Steps[Found]:
        episode = self.episode
        while True:
            task = self.task
            if (yield from self.explorer.reach_place()):
                continue
            found = self.here()
            is_hidden = found and found.entity.row and not (found.entity.controls or found.is_open)
            if is_hidden and (yield from self.explorer.dismiss()):
                continue
            if (
                found
                and self._is_lookalike(found)
                and (yield from self._walk(found.entity.controls[0].element.node))
            ):
                continue
            if found and found.rivals and not found.is_open:
                found = yield from self._settle(found)
                if found is None:
                    continue
            if found:
                episode.subject = task.record or found.entity.title
                if found.entity.row:
                    episode.atlas.found(episode.view.page, task.kind)
                return found
            if not (yield from self._look_further()):
                what = " ".join(filter(None, (task.ordinal, task.record, task.kind)))
                raise self.explorer.not_found(what)

    def _is_lookalike(self, found: Found) -> bool:
        row, task = found.entity.row, self.task
        if not (row and found.entity.controls and task.record) or found.is_open or task.position is not None:
            return False
        texts = [found.entity.title, *row.cells.values(), *row.parts]
        with_kind = (f"{task.kind} {task.record}", f"{task.record} {task.kind}")
        is_exact = any(is_named(name, texts) for name in with_kind)
        return not (is_exact or found.entity.is_furniture) and is_lookalike(task.record, texts)

    def _walk(self, node: str = "") -> Steps[bool]:
        """Through the list's other pages, to a row with the record's very name."""
        episode, place = self.episode, self.episode.view.page.url.partition("?")[0]
        if episode.unsaved or place in self.walked or not episode.situation.seek:
            return False
        self.walked.add(place)
        if not episode.situation.seek(self.task.record, node):
            return False
        yield LookAgain()
        return True

    def here(self) -> Found | None:
        episode, task = self.episode, self.task
        if (position := task.position) is not None:
            if found := self._by_position(position):
                return found
            if not task.record:
                return None
        phrase = task.record or task.ordinal
        entities = on_page.entities_of(episode.view, phrase)
        if self.searches and _NO_RESULTS.search(fold(episode.view.page.text)):
            # Such a page echoes the query, often as a link.
            entities = [entity for entity in entities if entity.row and not same(phrase, entity.title)]
        if self.searches:
            entities = [entity for entity in entities if not _echoes_query(entity)]
        # "Tab 2" and "order 9876" carry their kind in their name.
        named = [
            t
            for t in entities
            if any(is_named(f"{word} {phrase}", [t.title]) for word in (task.kind, task.widget) if word)
        ]
        titles = [entity.title for entity in entities if entity.row and not entity.is_furniture]
        # In "the red mug", the kind is part of the name, if some records bear it and others don't.
        if (
            task.record
            and 0 < sum(same(task.kind, title.split(" ")[-1]) for title in titles) < len(titles) / 2
            and not self._on_its_list()
        ):
            phrase = f"{phrase} {task.kind}"
        found = Found(named[0]) if len(named) == 1 else match(episode, phrase, entities)
        if not found and task.kind and not episode.reader.is_english:
            found = match(episode, f"{task.kind} {phrase}", entities)
        return found if found and self._is_credible(found) else None

    def _by_position(self, position: int) -> Found | None:
        episode, task = self.episode, self.task
        entities = on_page.lineup(task, episode.view, episode.reader.meaning)
        number = position - 1 - self.passed if position > 0 else len(entities) + position
        if not 0 <= number < len(entities) or (not task.widget and self._better_list()):
            return None
        # Counting is sure only in a list of records; tabs and loose links may be another set.
        entity = entities[number]
        return Found(
            entity,
            0.9 if task.widget or (entity.row and entity.anchor and entity.anchor.element.href) else 0.7,
        )

    def _is_credible(self, found: Found) -> bool:
        """Each page visited is another chance of a lookalike, so a match far from home must be better."""
        task, entity = self.task, found.entity
        is_loose, link = coverage(task.record, entity.text) < 1, entity.anchor and entity.anchor.element
        if is_loose and self.explorer.steps and found.chance < 0.7:
            return False
        if is_loose and link and link.href and link.risk == "consequential":
            return False  # Opening it would do something.
        if not task.kind or self._on_its_list():
            return True
        hints = [entity.text, *([entity.anchor.hint, entity.anchor.element.section] if entity.anchor else [])]
        if on_page.is_of_kind(task.kind, hints, self.episode.reader.meaning):
            return True
        return not self.saw_its_list and (
            found.is_open or coverage(task.record, entity.text) > 0.7 or not self._better_list()
        )

    def _on_its_list(self) -> bool:
        return on_page.is_of_kind(
            self.task.kind, on_page.page_kinds(self.episode.view), self.episode.reader.meaning
        )

    def _better_list(self) -> bool:
        """Whether this page is about something else, and links to the records of the task's kind."""
        kind = self.task.kind
        if not kind or self.explorer.steps > 2 or self._on_its_list():
            return False
        return any(
            c.element.href and coverage(kind, c.label) == coverage(c.label, kind) == 1
            for c in self.episode.view.controls
        )

    def _settle(self, found: Found) -> Steps[Found | None]:
        tied = sorted(
            (found.entity, *found.rivals), key=lambda entity: entity.row.position if entity.row else 0
        )
        # The rest of the clause may tell them apart.
        shared = [coverage(self.task.text.replace(self.task.value, ""), entity.text) for entity in tied]
        if shared.count(max(shared)) == 1:
            return replace(
                found, entity=tied[shared.index(max(shared))], rivals=(), chance=min(found.chance, 0.7)
            )
        anchors = [entity.anchor or entity.controls[0] for entity in tied if entity.controls]
        if len(anchors) < 2:
            return found
        chosen = yield from self.episode.pick(
            f"Several match {quoted(self.task.record)}. Which one?", anchors
        )
        return next(
            (Found(t) for t in on_page.rows_of(self.episode.view) if chosen and t.row is chosen.row), None
        )

    def _descend(self) -> Steps[bool]:
        """Into the folder that a path starts with, where the rest of the path is the name."""
        folder, _, rest = self.task.record.strip("/").partition("/")
        rows = (row for row in on_page.rows_of(self.episode.view) if rest and same(folder, row.title))
        if (link := next((row.anchor for row in rows if row.anchor), None)) is None:
            return False
        if (yield from self.episode.look(link, sure=True)):
            self.task = replace(self.task, record=rest, kind="")
        return True

    def _may_be_loading(self) -> bool:
        """A likely way has led to a list's search box, with no list under it yet."""
        view, explorer = self.episode.view, self.explorer
        is_new = explorer.steps and f"wait {view.page.url}" not in explorer.tried
        has_box = any(on_page.is_search_box(c) and c.element.landmark == "main" for c in view.controls)
        return bool(is_new and explorer.frontier.here.chance > 0.3 and has_box and not view.page.rows)

    def _look_further(self) -> Steps[bool]:
        episode, task, explorer = self.episode, self.task, self.explorer
        if (yield from explorer.awaits_content()):
            return True
        if (yield from self._descend()):
            return True
        if self._may_be_loading():
            explorer.tried.add(f"wait {episode.view.page.url}")
            yield from episode.look(WAIT)
            return True
        listed = bool(task.kind) and self._on_its_list()
        self.saw_its_list |= listed and bool(episode.view.rows)
        following = next_page(episode) if self.pages < _PAGES and not episode.unsaved else None
        explorer.knows_list = self.saw_its_list and any(
            row.cells or row.count > 4 for row in episode.view.page.rows
        )
        if not task.kind and is_a_persons_name(episode, task.record):
            task = replace(task, kind="user")
        ways = explorer.ways(task)
        likely_here = listed or self.pages > 0 or ways.chance < 0.4 or bool(following and explorer.steps)
        may_search = (
            task.record and not episode.unsaved and self.searches < 2 and (likely_here or explorer.steps >= 3)
        )
        # A pane that scrolls may draw only the rows that are in sight.
        scrolls = any(e.can_scroll_down and e.landmark not in SIDES for e in episode.view.page.elements)
        is_partial = following or scrolls or episode.view.page.omitted
        if may_search and (is_partial or not listed) and (yield from self._search()):
            return True
        if following and likely_here:
            count = len(on_page.lineup(task, episode.view, episode.reader.meaning)) if task.position else 0
            if taken := (yield from episode.look(following, sure=True)):
                self.pages += 1 if taken.effect.changed else _PAGES
                self.passed += count
            return True
        # The walker also knows bare arrows and lists that scroll, and goes on past a few pages.
        is_unpaged = self.pages == 0 or self.pages >= _PAGES
        if listed and is_unpaged and task.record and task.position is None and (yield from self._walk()):
            return True
        # Having seen where such records live, a long search elsewhere would only find lookalikes.
        return (yield from explorer.step(task, budget=3 if self.saw_its_list else STEPS))

    def _search(self) -> Steps[bool]:
        episode = self.episode
        boxes = [c for c in episode.view.controls if on_page.is_search_box(c) and c.element.state == "ready"]
        boxes = [box for box in boxes if f"search {box.full_name} {box.hint}" not in self.explorer.tried]
        if boxes and self.task.kind and not self._on_its_list():
            boxes = [box for box in boxes if not _searches_others(episode, box, self.task.kind)]
            if boxes and episode.view.page.rows and self.explorer.steps < 4:
                has_way = self.explorer.ways(self.task).chance > _WORTH_A_STEP
                is_table = has_way and any(row.cells for row in episode.view.page.rows)
                boxes = [box for box in boxes if not _searches_only_its_list(episode, box, is_table)]
        if not boxes:
            return False
        box = min(boxes, key=lambda c: c.element.landmark in ("header", "navigation", "aside"))
        # Sites match words literally, and the goal's other words may be its own.
        terms = content(self.task.record)
        if not episode.reader.is_english and episode.view.page.language.startswith("en") and len(terms) > 2:
            return False
        whole = " ".join(word for word in self.task.record.split() if fold(word) not in FILLERS)
        query = whole or self.task.record if len(terms) < 3 else max(terms, key=len)
        action = Action(operation="type", index=box.element.index, value=query, enter=True, suggestion=False)
        if action in episode.situation.vetoed:
            return False
        page = episode.view.page
        if (yield from episode.look(action)):
            self.searches += 1
            self.explorer.tried.add(f"search {box.full_name} {box.hint}")
            if not self.here() and page.rows and episode.view.page.rows == page.rows:
                # A list that filters as one types may wait for a pause first.
                yield from episode.look(WAIT)
            if not self.here() and episode.view.page.history_index > page.history_index:
                yield from episode.look(BACK)
            if not self.here():
                yield from self._clear(box, query)
        return True

    def _clear(self, box: Control, query: str) -> Steps[None]:
        """A list that is left narrowed hides its rows from the rest of the search, and from the user."""
        now = (c.element for c in self.episode.view.controls if c.element.node == box.element.node)
        if field := next((e for e in now if e.value == query and e.state == "ready"), None):
            empty = Action(operation="type", index=field.index, value="", enter=True, suggestion=False)
            if empty not in self.episode.situation.vetoed:
                yield from self.episode.look(empty)


def _echoes_query(entity: Entity) -> bool:
    """A search's chip, or its line among the recent searches, bears the name and is no record."""
    if not entity.controls or (entity.row and entity.row.cells):
        return False
    own = entity.controls if entity.row else entity.controls[:1]
    return all(c.element.state == "collapsed" or cues.removes(c.label.partition(" ")[0]) for c in own)


def _searches_only_its_list(episode: Episode, box: Control, is_table: bool) -> bool:
    """ "Search invoices" above the invoices, or any box above a table."""
    kinds = " ".join(on_page.page_kinds(episode.view)[:3])
    names_list = any(presence(word, kinds) for word in content(box.label)[1:2])
    return box.element.landmark not in SIDES and (is_table or names_list)


def _searches_others(episode: Episode, box: Control, kind: str) -> bool:
    """ "Search invoices" finds no user."""
    said, meaning = content(box.label), episode.reader.meaning
    if not (1 < len(said) < 4 and said[-1].endswith("s") and episode.reader.is_english):
        return False
    return not is_generic(said[-1], meaning) and meaning.alike(kind, " ".join(said[1:])) < _OTHER_KIND


def edit_anchor(episode: Episode, entity: Entity) -> Control | None:
    pressable = (control for control in entity.controls if control.is_pressable)
    edits = [
        c
        for c in pressable
        if fold(c.label).startswith("edit") or episode.reader.meaning.alike(c.label, "edit") > 0.8
    ]
    is_anchor = entity.anchor and fold(entity.anchor.element.hint).startswith("edit")
    return min(edits, key=lambda control: len(control.label), default=entity.anchor if is_anchor else None)


def leaves_site(episode: Episode, link: Control) -> bool:
    return urlsplit(link.element.href).netloc not in ("", urlsplit(episode.view.page.url).netloc)


def _title_in(episode: Episode, found: Found, row: Control) -> Control | None:
    """A library listens on every row, also where the app opens a record only by its title."""
    nodes = {c.element.node for c in found.entity.controls if c is not row and not row.element.href}
    own = (c for c in episode.view.controls if c.element.node in nodes and c.is_pressable)
    return next((c for c in own if coverage(episode.subject, c.label) == 1), None)


def open_record(episode: Episode, locator: Locator, found: Found, to_edit: bool = False) -> Steps[Found]:
    """Ends on the record's own page, or with its details showing."""
    while not found.is_open and not found.entity.is_page:
        anchor = found.entity.anchor
        if to_edit or (anchor and leaves_site(episode, anchor)):
            anchor = edit_anchor(episode, found.entity) or anchor
        is_trail = anchor is None or (anchor.element.selected and anchor.element.landmark == "navigation")
        if is_trail and coverage(anchor.label if anchor else episode.subject, episode.view.page.title) == 1:
            break
        if anchor is None or leaves_site(episode, anchor):
            raise Lost(f"Found {quoted(found.entity.title)}, but nothing there opens it.")
        if anchor.element.href == episode.view.page.url and "#" not in anchor.element.href:
            break
        if taken := (yield from episode.look(anchor, found.choices, found.chance > 0.7)):
            if not taken.effect.changed and (title := _title_in(episode, found, anchor)):
                yield from episode.look(title, sure=True)
            break
        found = yield from locator.locate()
    return found
