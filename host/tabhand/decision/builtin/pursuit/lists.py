"""Works a list as a whole: searches it, sorts it, narrows it, ticks all of it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from tabhand.agent.interfaces import Move
from tabhand.agent.narration import quoted
from tabhand.decision.builtin import eligibility
from tabhand.decision.builtin.controls import Control
from tabhand.decision.builtin.pursuit import batches, commands, submitting
from tabhand.decision.builtin.pursuit.choosing import choose
from tabhand.decision.builtin.pursuit.entities import Entity, is_search_box
from tabhand.decision.builtin.pursuit.episode import SURE, Episode, Lost, Steps, certainty, fail_if_refused
from tabhand.decision.builtin.pursuit.explorer import Explorer
from tabhand.decision.builtin.pursuit.matching import match
from tabhand.decision.builtin.pursuit.picking import pick
from tabhand.decision.builtin.tasks import Task
from tabhand.page.amounts import as_number
from tabhand.protocol.actions import Action, Question
from tabhand.text import lexicon
from tabhand.text.words import coverage, fold, same, words

_SIDE_BARS = ("navigation", "aside")


def search(episode: Episode, task: Task) -> Steps[None]:
    explorer = Explorer(episode)
    query = task.value
    while not query:
        answer = yield from episode.ask(Question(kind="value", text="What should be searched for?"))
        query = answer.text or "" if answer else ""
    asked = replace(task, value=query)
    while True:
        fields = eligibility.serving(task, episode.view)
        boxes = [c for c in fields if is_search_box(c)] or (fields if len(fields) == 1 else [])
        if (opener := _folded_search(episode, boxes)) and not explorer.steps:
            explorer.steps += bool((yield from episode.look(opener, sure=True)))
            continue
        own = [box for box in boxes if box.element.landmark not in _SIDE_BARS]
        boxes = own if own and not task.target else boxes
        ranking = (
            episode.reader.control(asked, episode.view, boxes).without_none()
            if boxes
            else episode.reader.control(asked, episode.view, fields)
        )
        if (box := ranking.best) is None:
            button = pick(episode, Task("do", "search", "search", "search"))
            if button and not explorer.steps:
                explorer.steps += bool((yield from episode.use(button.control, button.choices)))
            elif not (yield from explorer.step(asked, budget=3)):
                raise Lost("Found no search box here.")
            continue
        # Of two that fit alike, the later one belongs to the list and the earlier one to the site.
        box = max((c for c, p in ranking.ranked if p > 0.6 * ranking.chance), key=lambda c: c.element.index)
        action = Action(operation="type", index=box.element.index, value=query, enter=True, suggestion=False)
        if taken := (yield from episode.attempt(action, [ranking.choice] if box is ranking.best else [])):
            break
    fail_if_refused(taken)
    page = episode.view.page
    if page.url == taken.page.url and page.text == taken.page.text:
        # Some boxes don't listen to Enter.
        sender = submitting.button_for(episode, Task("submit", target="search"), taken.element)
        if sender and episode.reader.meaning.alike(sender.label, "search") > 0.6:
            yield from episode.use(sender)
    page, episode.subject = episode.view.page, query
    changed = page.url != taken.page.url or page.text != taken.page.text
    episode.prove(
        f"the page shows the results for {quoted(query)}" if changed else None, max(certainty(ranking), 0.5)
    )


def _folded_search(episode: Episode, boxes: Sequence[Control]) -> Control | None:
    """A box in a side bar narrows that bar, where the list has its own behind a button."""
    if not boxes or any(box.element.landmark not in _SIDE_BARS for box in boxes):
        return None
    own = (c for c in episode.view.controls if c.is_pressable and c.element.landmark == "main" and not c.row)
    return next((c for c in own if same(c.label, "search") and not c.element.submits), None)


def sort(episode: Episode, task: Task) -> Steps[None]:
    task = replace(task, target=task.target or task.value, value="", ordinal="", record="")
    before = len(episode.situation.history)
    yield from commands.command(episode, task)
    steps = episode.situation.history[before:]
    header = steps[-1].element if steps else None
    wanted = task.manner.descending
    if not (header and header.in_header) or wanted is None:
        return
    # A header toggles between the two orders, and only its column tells which one is showing.
    descending = _is_descending(episode, header.column or header.name)
    if descending == wanted or (descending is None and not wanted):
        return
    again = next(
        (c for c in episode.view.controls if c.element.in_header and coverage(header.name, c.label) == 1),
        None,
    )
    if again:
        yield from episode.use(again)


def _is_descending(episode: Episode, column: str) -> bool | None:
    cells = [
        text
        for row in episode.view.page.rows
        for name, text in row.cells.items()
        if coverage(column, name) == 1
    ]
    numbers = [float(number) for text in cells if (number := as_number(text.lstrip("#")))]
    keys: list[float] | list[str] = numbers if len(numbers) == len(cells) else [fold(text) for text in cells]
    if len(set(keys)) < 2 or keys not in (sorted(keys), sorted(keys, reverse=True)):
        return None
    return keys != sorted(keys)


def narrow(episode: Episode, task: Task) -> Steps[None]:
    value = task.value or task.record
    task = replace(task, value=value, record="", ordinal="")
    if not value:
        if (
            pick(episode, task) is None
            and coverage(task.target, " ".join(row.text for row in episode.view.page.rows)) == 1
        ):
            return (yield from search(episode, replace(task, act="search", value=task.target, target="")))
        yield from commands.command(episode, task)
        if (added := _added_filter(episode, task)) is None:
            return
        value = " ".join(word for word in task.target.split() if fold(word) not in lexicon.FILLERS)
        task = replace(task, target=added.label, value=value)
    while True:
        # A record's own link opens it, and narrows nothing.
        # Nor does a column's own tick box, which has no place for the value.
        among = (c for c in episode.view.controls if not _opens_record(c))
        fill = choose(episode, task, [c for c in among if not _only_names_field(task, c)])
        whole = replace(task, target=f"{task.target} {value}".strip(), value="")
        links = (c for c in episode.view.controls if c.element.href and not _opens_record(c))
        tags = [c for c in links if same(value, c.label)]
        is_tag = (
            tags and len({c.element.href for c in tags}) == 1 and coverage(task.target, tags[0].hint) == 1
        )
        if is_tag and (fill is None or is_search_box(fill.control)):
            return (yield from commands.command(episode, replace(whole, target=value)))
        if (
            (fill is None or is_search_box(fill.control))
            and (link := pick(episode, whole))
            and not link.control.row
            and (link.chance >= SURE or coverage(value, link.control.label))
        ):
            return (yield from commands.command(episode, whole))
        if fill is None or is_search_box(fill.control):
            return (yield from search(episode, replace(task, act="search")))
        if (yield from batches.perform(episode, [fill], 1)):
            break
    following = episode.upcoming()
    if episode.unsaved and (following is None or following.act not in ("filter", "submit", "do", "fill")):
        if episode.unsaved[-1].page.url == episode.view.page.url:
            yield from submitting.submit(episode, Task("submit", task.text, "filter", "filter"))
        episode.leave_form()


def _added_filter(episode: Episode, task: Task) -> Control | None:
    """A menu of filters may only bring up a field, which then needs the goal's words."""
    last = episode.situation.history[-1] if episode.situation.history else None
    if not (last and last.element) or coverage(last.element.name, task.text):
        return None
    fields = (c for c in episode.new_controls(last) if (c.is_field or c.is_select) and not c.element.value)
    return next((c for c in fields if same(c.label, last.element.name)), None)


def _only_names_field(task: Task, box: Control) -> bool:
    is_answer = fold(task.value) in lexicon.YES | lexicon.NO
    is_named = coverage(box.label.partition(" ")[0], task.target) and not coverage(task.value, box.label)
    return box.is_toggle and bool(is_named) and not is_answer


def _opens_record(link: Control) -> bool:
    first = next(iter(link.row.cells), None) if link.row else None
    return link.is_pressable and first is not None and link.element.column == first


def tick_all(episode: Episode, task: Task) -> Steps[None]:
    state = task.act in ("check", "on")
    while True:
        boxes = _boxes(episode, task)
        entities = [Entity(c.label, f"{c.label} {c.row.text if c.row else ''}", (c,), c) for c in boxes]
        spared, chance = set(), 0.9
        for name in task.exceptions:
            if (found := match(episode, name, entities)) is None:
                raise Lost(
                    f"Found nothing that matches the exception {quoted(name)}, so nothing was changed."
                )
            spared |= {entity.anchor for entity in (found.entity, *found.rivals)}
            chance = min(chance, found.chance)
        wanted = {box: state != (box in spared) for box in boxes}
        wrong = [box for box in boxes if box.is_chosen != wanted[box]]
        if not wrong:
            count = len(boxes) - len(spared)
            return episode.prove(f"all {count} boxes are {'ticked' if state else 'clear'}", chance)
        form = wrong[0].element.form
        actions = [
            Action(operation="click", index=b.element.index, checked=wanted[b])
            for b in wrong
            if b.element.form == form
        ]
        for taken in (yield from episode.perform([Move(action) for action in actions])):
            fail_if_refused(taken)
            episode.unsaved.append(taken)


def _boxes(episode: Episode, task: Task) -> list[Control]:
    """The boxes that "all" means: those that the goal describes, or else the page's main set."""
    boxes = [
        c
        for c in episode.view.controls
        if c.is_toggle
        and c.element.role in ("checkbox", "switch")
        and c.element.state == "ready"
        and not c.element.in_header
        and not lexicon.EVERY & set(words(c.label))
    ]
    if task.record:
        boxes = [c for c in boxes if coverage(task.record, f"{c.label} {c.row.text if c.row else ''}") == 1]
    for words_for_them in (task.target, task.place, task.kind):
        boxes = [c for c in boxes if coverage(words_for_them, f"{c.full_name} {c.context}") == 1] or boxes
    sets: dict[object, list[Control]] = defaultdict(list)
    for box in boxes:
        sets[box.element.form, bool(box.row and box.row.cells)].append(box)
    if not sets:
        raise Lost("Found no such boxes to tick on this page.")
    return max(sets.values(), key=len)
