"""Gets to the form for a new record."""

import re
from collections.abc import Sequence
from dataclasses import replace

from tabhand.decision.builtin.controls import Control, url_words
from tabhand.decision.builtin.plan import FORM_ACTS
from tabhand.decision.builtin.pursuit import batches, required, submitting
from tabhand.decision.builtin.pursuit.choosing import choose
from tabhand.decision.builtin.pursuit.entities import is_of_kind, is_search_box, page_kinds
from tabhand.decision.builtin.pursuit.episode import SURE, Episode, Steps, fail_if_refused
from tabhand.decision.builtin.pursuit.explorer import Explorer
from tabhand.decision.builtin.pursuit.matching import is_a_persons_name
from tabhand.decision.builtin.pursuit.picking import Pick, pick
from tabhand.decision.builtin.pursuit.pressing import arrival
from tabhand.decision.builtin.pursuit.records import Locator, open_record
from tabhand.decision.builtin.pursuit.ways import key_of, names_kind
from tabhand.decision.builtin.tasks import Task
from tabhand.protocol.actions import Action
from tabhand.text.lexicon import FILLERS, MAKES
from tabhand.text.words import coverage, fold, same, words

_ANY_KIND = "record item entry row"
_SEARCHED = "a search for the name"


def _blanks(episode: Episode, form: int | None) -> list[Control]:
    fields = (c for c in episode.view.in_form(form) if c.is_field and c.element.state == "ready")
    return [c for c in fields if not c.element.value and not is_search_box(c)]


def _is_the_form(episode: Episode, task: Task) -> bool:
    view = episode.view
    titles = [view.dialog] if view.dialog else [view.page.title, *view.page.headings[:2]]
    named = [title for title in titles if MAKES.search(fold(title))]
    has_blanks = any(_blanks(episode, form) for form in {c.element.form for c in view.controls})
    return (
        has_blanks and bool(named) and (not task.kind or is_of_kind(task.kind, named, episode.reader.meaning))
    )


def _made_by(control: Control) -> str:
    """The kind that its label names. "Add" and "New record" name none."""
    rest = " ".join(word for word in words(MAKES.sub("", fold(control.label))) if word not in FILLERS)
    return "" if rest and coverage(rest, _ANY_KIND) else rest


def _fits_kind(episode: Episode, task: Task, control: Control) -> bool:
    """A bare "Add" makes whatever its page lists."""
    if not task.kind or _made_by(control) or coverage(task.kind, control.label):
        return True
    here = episode.view.page.url
    if not _bare_add(episode, task, [control]) and any(
        names_kind(c, task, here) for c in episode.view.controls
    ):
        return False
    texts = [control.context, control.hint, control.owner, *page_kinds(episode.view)]
    return is_of_kind(task.kind, texts, episode.reader.meaning)


def _makes_another(episode: Episode, task: Task, control: Control) -> bool:
    label, meaning = fold(control.label), episode.reader.meaning
    made = _made_by(control) if MAKES.search(label) else ""
    if not (made and task.kind) or coverage(made, f"{task.background} {task.text}"):
        return False
    return max(meaning.alike(task.kind, made), meaning.alike(f"new {task.kind}", label) - 0.2) < 0.4


def _says_new(episode: Episode, task: Task, chosen: Pick) -> bool:
    """A weak pick for a new record would fill in some other form, so it needs a sign of its own."""
    control = chosen.control
    # Its menu may say "New" for it, if it names the kind.
    name = control.full_name if not task.kind or coverage(task.kind, control.label) else control.label
    is_marked = MAKES.search(fold(f"{name} {control.hint}")) or "plus" in control.hint
    if control.row and control.row.count > 2:
        return bool(is_marked)
    links = (c for c in episode.view.controls if c.element.href and not c.is_chosen)
    if not is_marked and any(
        coverage(task.kind, c.label) == coverage(c.label, task.kind) == 1 for c in links
    ):
        return False  # The list of such records is the likelier place.
    is_on_list = is_of_kind(task.kind, page_kinds(episode.view), episode.reader.meaning)
    return bool(is_marked) or chosen.chance >= (0.4 if is_on_list else 0.6) or not task.kind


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


def _bare_add(episode: Episode, task: Task, controls: Sequence[Control]) -> Pick | None:
    """The one "Add" or plus sign on a list of such records."""
    buttons = (c for c in controls if c.is_pressable and c.element.state == "ready" and not c.row)
    adds = (c for c in buttons if MAKES.match(fold(c.label)) and not _made_by(c))
    bare = list({c.label: c for c in adds if not _sends_blanks(episode, c)}.values())
    is_listed = task.kind and any(coverage(task.kind, name) == 1 for name in page_kinds(episode.view))
    return Pick(bare[0], 0.8) if len(bare) == 1 and is_listed else None


def _by_its_icon(controls: Sequence[Control]) -> Pick | None:
    """A site may have a word of its own for making things, beside the usual plus sign."""
    links = (c for c in controls if c.element.href and not c.row and not MAKES.search(fold(c.label)))
    marked = [
        c for c in links if re.match(r"plus\b", c.element.hint) and MAKES.search(url_words(c.element.href))
    ]
    return Pick(marked[0], 0.6) if len(marked) == 1 else None


def _quick_entry(episode: Episode, task: Task) -> Control | None:
    """A lone box such as "Add a task…", which is the whole form."""
    for blank in (
        c for form in {c.element.form for c in episode.view.controls} for c in _blanks(episode, form)
    ):
        said = fold(blank.element.placeholder or blank.label)
        if MAKES.match(said) and is_of_kind(
            task.kind, [MAKES.sub("", said).strip(" .…")], episode.reader.meaning
        ):
            return blank
    return None


def _is_editor(episode: Episode, task: Task) -> bool:
    is_written = any(c.element.input_type in ("textarea", "rich", "code") for c in episode.view.controls)
    return is_written and coverage(task.value, episode.view.heading) == 1


def _by_searching(episode: Episode, task: Task, explorer: Explorer) -> Steps[bool]:
    """Wikis have no link for a new page: they offer to make the one that a search did not find."""
    boxes = [c for c in episode.view.controls if is_search_box(c) and c.element.state == "ready"]
    is_page = is_of_kind(task.kind, ["page", "article"], episode.reader.meaning)
    if (
        not (boxes and task.value and is_page)
        or _SEARCHED in explorer.tried
        or explorer.ways(task).chance > 0.6
    ):
        return False
    search = Action(
        operation="type", index=boxes[0].element.index, value=task.value, enter=True, suggestion=False
    )
    if (yield from episode.look(search)):
        explorer.tried.add(_SEARCHED)
        missing = (
            c for c in episode.view.controls if c.element.href and same(c.label, task.value) and not c.row
        )
        if link := next(missing, None):
            yield from episode.look(link)
    return True


def create(episode: Episode, task: Task) -> Steps[int]:
    """Returns how many tasks it did: a record that was made by its name needs none typed."""
    explorer = Explorer(episode, task.place)
    holders = (c for c in episode.view.controls if c.element.multiple and c.option is None and task.value)
    if field := next((c for c in holders if coverage(task.kind or task.place, c.label) == 1), None):
        # What the goal adds to is a field of this page, and no list of records.
        fill = choose(episode, replace(task, act="set", target=field.label, kind="", place=""))
        if fill and (yield from batches.perform(episode, [fill], 1)):
            return 2
    if not task.kind and task.value.istitle() and is_a_persons_name(episode, task.value):
        task = replace(task, kind="person")
    yield from _reach_form(episode, task, explorer)
    if not task.kind and explorer.steps:
        # Nothing said what to make, so a form on another page is a guess.
        episode.confidence = min(episode.confidence, 0.6)
    following = episode.upcoming()
    if following is None or following.act not in (*FORM_ACTS, "upload", "key"):
        yield from _complete(episode, task, sends=following is None)
    fields = (c for c in episode.view.controls if c.is_field and not is_search_box(c))
    has_name_field = any(re.search(r"name|title", fold(field.label)) for field in fields)
    return 2 if _SEARCHED in explorer.tried and _is_editor(episode, task) and not has_name_field else 1


def _complete(episode: Episode, task: Task, sends: bool) -> Steps[None]:
    """An open form is no record. The goal gave no value, so the first one is asked for."""
    forms = {
        c.element.form for c in episode.view.controls if c.is_pressable and c.element.form_method != "get"
    }
    blanks = sorted((c for form in forms for c in _blanks(episode, form)), key=lambda c: c.element.index)
    first = next((c for c in blanks if c.element.required), blanks[0] if blanks else None)
    if first is None or first.element.secret:
        return
    episode.unsaved += yield from required.supply(episode, task, first)
    if sends and episode.unsaved:
        yield from submitting.submit(episode, Task("submit", task.text, task.gist, kind=task.kind))


def _reach_form(episode: Episode, task: Task, explorer: Explorer) -> Steps[None]:
    if task.record:
        locator = Locator(episode, explorer, Task("open", task.text, task.gist, record=task.record))
        yield from open_record(episode, locator, (yield from locator.locate()))
    following = episode.upcoming()
    has_values = following is not None and following.act in FORM_ACTS
    pressed = 0
    while not _is_the_form(episode, task):
        if (yield from explorer.reach_place()):
            continue
        untried = [c for c in episode.view.controls if key_of(c) not in explorer.tried]
        task = replace(task, kind=episode.reader.meaning.respell(task.kind, episode.view.vocabulary))
        chosen = _named(task, untried) or _bare_add(episode, task, untried)
        if not chosen and has_values and (blank := _quick_entry(episode, task)):
            episode.form = blank.element.form
            return episode.prove("the form is open", 0.7)
        chosen = chosen or pick(episode, task, untried, explorer.expectation())
        if chosen and not _fits_kind(episode, task, chosen.control) and explorer.ways(task).chance > 0.3:
            chosen = None
        if chosen and chosen.chance < 0.9 and _makes_another(episode, task, chosen.control):
            chosen = None
        if chosen and not pressed and not _says_new(episode, task, chosen):
            chosen = None
        if not pressed and not (
            chosen and MAKES.search(fold(f"{chosen.control.full_name} {chosen.control.hint}"))
        ):
            chosen = _by_its_icon(untried) or chosen
        if chosen is None:
            if pressed:
                return
            if _SEARCHED in explorer.tried and _is_editor(episode, task):
                return
            if (yield from _by_searching(episode, task, explorer)):
                continue
            if not (yield from explorer.step(task)):
                raise explorer.not_found(f"new {task.kind}")
            continue
        element = chosen.control.element
        if not element.href and has_values and _sends_blanks(episode, chosen.control):
            # The form is on this page, and that control is its button.
            episode.form = element.form
            return episode.prove("the form is open", chosen.chance)
        taken = yield from episode.use(chosen.control, chosen.choices, chosen.chance >= SURE)
        if taken:
            fail_if_refused(taken)
            explorer.tried.add(key_of(chosen.control))
            episode.prove(arrival(episode, taken), chosen.chance)
            pressed += 1
            new = episode.new_controls(taken)
            menu = any(c.is_pressable and coverage(task.kind, c.label) == 1 for c in new)
            if (
                any(c.is_field and not is_search_box(c) for c in new)
                or pressed > 2
                or not (has_values or menu)
            ):
                return


def _sends_blanks(episode: Episode, control: Control) -> bool:
    element = control.element
    if element.form is not None:
        fields = (c for c in episode.view.in_form(element.form) if c.is_field and c.element.state == "ready")
        return element.submits and any(not field.element.value for field in fields)
    return any(0 < element.index - blank.element.index < 4 for blank in _blanks(episode, None))
