"""Gets to the form for a new record."""

import re
from collections.abc import Sequence
from dataclasses import replace

from tabhand.decision.builtin.controls import Control, url_words
from tabhand.decision.builtin.pursuit import submitting
from tabhand.decision.builtin.pursuit.explorer import Explorer
from tabhand.decision.builtin.pursuit.picking import Pick, pick
from tabhand.decision.builtin.pursuit.pressing import arrival
from tabhand.decision.builtin.pursuit.records import Locator, is_a_persons_name, open_record
from tabhand.decision.builtin.pursuit.things import is_of_kind, is_search_box, page_kinds
from tabhand.decision.builtin.pursuit.trail import SURE, Lost, Steps, Trail, fail_if_refused
from tabhand.decision.builtin.pursuit.ways import key_of
from tabhand.goals.lexicon import MAKES
from tabhand.goals.plan import FORM_ACTS
from tabhand.goals.tasks import Task
from tabhand.goals.words import content, coverage, fold, same
from tabhand.protocol.actions import Action

_SEARCHED = "a search for the name"


def _blanks(trail: Trail, form: int | None) -> list[Control]:
    fields = (c for c in trail.view.in_form(form) if c.is_field and c.element.state == "ready")
    return [c for c in fields if not c.element.value and not is_search_box(c)]


def _is_the_form(trail: Trail, task: Task) -> bool:
    view = trail.view
    titles = [view.dialog] if view.dialog else [view.page.title, *view.page.headings[:2]]
    # A form need not have a title, where the link that led to it said what it is.
    last = trail.situation.history[-1] if trail.situation.history else None
    if last and last.element and last.effect.navigated and re.match(r"write an? ", fold(last.element.name)):
        titles.append(f"new {last.element.name.split(' ', 2)[2]}")
    named = [title for title in titles if MAKES.search(fold(title))]
    has_blanks = any(_blanks(trail, form) for form in {c.element.form for c in view.controls})
    return (
        has_blanks and bool(named) and (not task.kind or is_of_kind(task.kind, named, trail.reader.meaning))
    )


def _fits_kind(trail: Trail, task: Task, control: Control) -> bool:
    """A bare "Add" makes whatever its page lists."""
    if not task.kind or MAKES.sub("", fold(control.label)).strip(" +.…"):
        return True
    texts = [control.context, control.hint, control.owner, *page_kinds(trail.view)]
    return is_of_kind(task.kind, texts, trail.reader.meaning)


def _makes_another(trail: Trail, task: Task, control: Control) -> bool:
    label, meaning = fold(control.label), trail.reader.meaning
    made = " ".join(content(MAKES.sub("", label))) if MAKES.search(label) else ""
    if not (made and task.kind) or coverage(made, f"{task.background} {task.text}"):
        return False
    return max(meaning.alike(task.kind, made), meaning.alike(f"new {task.kind}", label) - 0.2) < 0.4


def _named(task: Task, controls: Sequence[Control]) -> Pick | None:
    """ "Add" and the kind, or "Add" alone beside the kind."""
    named = []
    said = MAKES.sub(
        "",
        fold(
            f"{task.background} {task.text}".replace(task.value or "\0", "").replace(task.place or "\0", "")
        ),
    )
    for control in controls:
        label = fold(control.label)
        rest = re.sub(r"\[.*?\]", "", MAKES.sub("", label)).strip(" +.…") or control.element.description
        if control.is_pressable and MAKES.match(label) and coverage(rest, f"{task.kind} {said}") == 1:
            named.append((coverage(task.kind, rest) == coverage(rest, task.kind) == 1, control))
    if not named:
        return None
    is_exact, best = min(
        named, key=lambda pair: (not pair[0], pair[1].element.state != "ready", pair[1].element.submits)
    )
    return Pick(best, 1 if is_exact else 0.7)


def _by_its_icon(controls: Sequence[Control]) -> Pick | None:
    """A site may have a word of its own for making things, beside the usual plus sign."""
    links = (c for c in controls if c.element.href and not c.row and not MAKES.search(fold(c.label)))
    marked = [
        c for c in links if re.match(r"plus\b", c.element.hint) and MAKES.search(url_words(c.element.href))
    ]
    return Pick(marked[0], 0.6) if len(marked) == 1 else None


def _quick_entry(trail: Trail, task: Task) -> Control | None:
    """A lone box such as "Add a task…", which is the whole form."""
    for blank in (c for form in {c.element.form for c in trail.view.controls} for c in _blanks(trail, form)):
        said = fold(blank.element.placeholder or blank.label)
        if MAKES.match(said) and is_of_kind(
            task.kind, [MAKES.sub("", said).strip(" .…")], trail.reader.meaning
        ):
            return blank
    return None


def _is_editor(trail: Trail, task: Task) -> bool:
    is_written = any(c.element.input_type in ("textarea", "rich", "code") for c in trail.view.controls)
    return is_written and coverage(task.value, trail.view.heading) == 1


def _by_searching(trail: Trail, task: Task, explorer: Explorer) -> Steps[bool]:
    """Wikis have no link for a new page: they offer to make the one that a search did not find."""
    boxes = [c for c in trail.view.controls if is_search_box(c) and c.element.state == "ready"]
    is_page = is_of_kind(task.kind, ["page", "article"], trail.reader.meaning)
    if (
        not (boxes and task.value and is_page)
        or _SEARCHED in explorer.tried
        or explorer.ways(task).chance > 0.6
    ):
        return False
    search = Action(
        operation="type", index=boxes[0].element.index, value=task.value, enter=True, suggestion=False
    )
    if (yield from trail.attempt(search, sure=False)):
        explorer.tried.add(_SEARCHED)
        missing = (
            c for c in trail.view.controls if c.element.href and same(c.label, task.value) and not c.row
        )
        if link := next(missing, None):
            yield from trail.use(link, sure=False)
    return True


def create(trail: Trail, task: Task) -> Steps[int]:
    """Returns how many tasks it did: a record that was made by its name needs none typed."""
    explorer = Explorer(trail, task.place)
    if not task.kind and task.value.istitle() and is_a_persons_name(trail, task.value):
        task = replace(task, kind="person")
    yield from _reach_form(trail, task, explorer)
    following = trail.upcoming()
    if following is None or following.act not in (*FORM_ACTS, "upload", "key"):
        yield from _complete(trail, task, sends=following is None)
    fields = (c for c in trail.view.controls if c.is_field and not is_search_box(c))
    has_name_field = any(re.search(r"name|title", fold(field.label)) for field in fields)
    return 2 if _SEARCHED in explorer.tried and _is_editor(trail, task) and not has_name_field else 1


def _complete(trail: Trail, task: Task, sends: bool) -> Steps[None]:
    """An open form is no record. The goal gave no value, so the first one is asked for."""
    forms = {c.element.form for c in trail.view.controls if c.is_pressable and c.element.form_method != "get"}
    blanks = sorted((c for form in forms for c in _blanks(trail, form)), key=lambda c: c.element.index)
    first = next((c for c in blanks if c.element.required), blanks[0] if blanks else None)
    if first is None or first.element.secret:
        return
    trail.unsaved += yield from submitting.supply(trail, task, first)
    if sends and trail.unsaved:
        yield from submitting.submit(trail, Task("submit", task.text, task.gist, kind=task.kind))


def _reach_form(trail: Trail, task: Task, explorer: Explorer) -> Steps[None]:
    if task.record:
        locator = Locator(trail, explorer, Task("open", task.text, task.gist, record=task.record))
        yield from open_record(trail, locator, (yield from locator.locate()))
    following = trail.upcoming()
    has_values = following is not None and following.act in FORM_ACTS
    pressed = 0
    while not _is_the_form(trail, task):
        if (yield from explorer.reach_place()):
            continue
        untried = [c for c in trail.view.controls if key_of(c) not in explorer.tried]
        task = replace(task, kind=trail.reader.meaning.respell(task.kind, trail.view.vocabulary))
        chosen = _named(task, untried)
        if not chosen and has_values and (blank := _quick_entry(trail, task)):
            trail.form = blank.element.form
            return trail.prove("the form is open", 0.7)
        chosen = chosen or pick(trail, task, untried, explorer.expectation())
        if chosen and not _fits_kind(trail, task, chosen.control) and explorer.ways(task).chance > 0.3:
            chosen = None
        if chosen and chosen.chance < 0.9 and _makes_another(trail, task, chosen.control):
            chosen = None
        if not pressed and not (
            chosen and MAKES.search(fold(f"{chosen.control.full_name} {chosen.control.hint}"))
        ):
            chosen = _by_its_icon(untried) or chosen
        if chosen is None:
            if pressed:
                return
            if _SEARCHED in explorer.tried and _is_editor(trail, task):
                return
            if (yield from _by_searching(trail, task, explorer)):
                continue
            if not (yield from explorer.step(task)):
                raise Lost(explorer.not_found(f"new {task.kind}"))
            continue
        element = chosen.control.element
        if not element.href and has_values and _sends_blanks(trail, chosen.control):
            # The form is on this page, and that control is its button.
            trail.form = element.form
            return trail.prove("the form is open", chosen.chance)
        taken = yield from trail.use(chosen.control, chosen.choices, chosen.chance >= SURE)
        if taken:
            fail_if_refused(taken)
            explorer.tried.add(key_of(chosen.control))
            trail.prove(arrival(trail, taken), chosen.chance)
            pressed += 1
            new = trail.new_controls(taken)
            menu = any(c.is_pressable and coverage(task.kind, c.label) == 1 for c in new)
            if (
                any(c.is_field and not is_search_box(c) for c in new)
                or pressed > 2
                or not (has_values or menu)
            ):
                return


def _sends_blanks(trail: Trail, control: Control) -> bool:
    element = control.element
    if element.form is not None:
        fields = (c for c in trail.view.in_form(element.form) if c.is_field and c.element.state == "ready")
        return element.submits and any(not field.element.value for field in fields)
    return any(0 < element.index - blank.element.index < 4 for blank in _blanks(trail, None))
