"""Which links are worth trying, and safe to try, in the search for a task's page."""

import re
from collections.abc import Sequence
from urllib.parse import parse_qsl, urlsplit

from rapidfuzz.distance import Prefix

from tabhand.decision.builtin.controls import Control, View
from tabhand.decision.builtin.pursuit.episode import Episode
from tabhand.decision.builtin.tasks import Task
from tabhand.protocol.table import Element
from tabhand.sitemap.places import SIDES, without_anchor
from tabhand.text.lexicon import MAKES
from tabhand.text.words import content, coverage, fold, presence, stem, words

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
    "profile",
    "preferences",
)
# A menu of languages or themes is made of plain links, yet each one changes a setting.
_SWITCHES = re.compile(r"\b(lang|languages?|locale|theme|currency|toggle|mode)\b", re.IGNORECASE)
_TOP_BAR, _MOST_TABS = 64, 8
_OF_THE_SIDE_BAR = set("close collapse header hide main menu nav navigation side sidebar toggle".split())  # noqa: SIM905
_HUBS = re.compile(r"settings|admin\w*|configur\w+|manage\w*")
_LIKELY = 0.12
_VIEWS = re.compile(r"edit|change|view|show|details?|index(\.\w+)?|overview|\w+\.(php|html?|aspx?)")


def key_of(control: Control) -> str:
    element = control.element
    if element.href and not element.href.endswith("#"):
        return element.href
    return f"{element.role} {control.full_name} {element.hint}"


def uncounted(label: str) -> str:
    """Without the badge of "Issues 6"."""
    return re.sub(r"\W+\d+\W*$", "", label)


def shared_address(url: str, link: Control) -> tuple[int, int]:
    """How many leading parts of their addresses the link shares with the page, and how many parameters."""
    ours, theirs = urlsplit(url), urlsplit(link.element.href)
    paths = (f"{address.netloc}{address.path}/{address.fragment}".split("/") for address in (ours, theirs))
    return Prefix.similarity(*paths), len(set(parse_qsl(ours.query)) & set(parse_qsl(theirs.query)))


def _parts(url: str) -> list[str]:
    address = urlsplit(url)
    route, _, query = (address.fragment if "/" in address.fragment else "").partition("?")
    values = (value for _, value in parse_qsl(f"{address.query}&{query}"))
    return [part for part in (*f"{address.path}/{route}".split("/"), *values) if part]


def belongs_to(home: str, link: Control) -> bool:
    """Whether the link stays with the record or project at that address, by carrying its name or number."""
    own = [part for part in _parts(home) if not _VIEWS.fullmatch(part)]
    if not own or not link.element.href or without_anchor(link.element.href) == without_anchor(home):
        return True
    # A number in the query, such as a time range, goes along to every page.
    numbered = (
        part for part in (*reversed(_parts(home.partition("?")[0])), *reversed(own)) if re.search(r"\d", part)
    )
    mark = next(numbered, own[-1])
    return mark in _parts(link.element.href)


def may_lead(episode: Episode, links: Sequence[Control], task: Task) -> list[Control]:
    """Without what its form alone rules out, which would crowd the scorer's shortlist."""

    def leads(link: Control) -> bool:
        element = link.element
        if not any(character.isalpha() for character in link.label):
            return False  # a count or a page number says nothing of where it leads
        if _SWITCHES.search(f"{link.owner} {link.hint} {element.href}") and element.state == "collapsed":
            return False
        if task.act != "sort" and element.in_header:
            return False
        return element.risk != "consequential"

    return list(filter(leads, links))


def names_kind(link: Control, task: Task, here: str) -> bool:
    """Whether it leads to the list of the task's records, going by its label or the end of its address."""
    # In "the Nordic tax rate is 12%", the words for the field are also those for the list.
    kind = task.kind or (task.target if task.record and task.value else "")
    if (
        not (kind and (task.record or task.act == "create"))
        or link.is_chosen
        or (link.row and link.row.cells)
    ):
        return False
    kinds = {tuple(map(stem, content(kind)[start:])) for start in (0, -1)}
    if tuple(map(stem, words(" ".join(_parts(here)[-1:])))) in kinds:
        return False
    ends = _parts(link.element.href.partition("?")[0])[-1:]
    return any(tuple(map(stem, words(name))) in kinds for name in (uncounted(link.label), *ends))


def _came_by_a_row(episode: Episode) -> bool:
    """Whether the search for a way, and no step of the goal, has just entered a list's record."""
    last = episode.situation.history[-1] if episode.situation.history and not episode.done else None
    row = last and last.element and last.page.row_of(last.element)
    return bool(row and last and last.element and last.element.landmark not in SIDES)


def _may_navigate(control: Control) -> bool:
    """Single-page apps make their navigation of plain buttons. The extension gives each a card of its own."""
    element = control.element
    is_in_top_bar = element.landmark == "toolbar" and element.box is not None and element.box[1] < _TOP_BAR
    is_frame = is_in_top_bar or element.landmark in ("navigation", "header", "aside", "menu")
    return (is_frame or element.role == "clickable") and not _SWITCHES.search(
        f"{control.label} {element.hint}"
    )


def _stands_among_tabs(view: View, control: Control) -> bool:
    """Buttons in a line or a column, of which one is marked as the current, switch between views."""
    own = control.element
    if control.row and control.row.cells:
        return False

    def is_in_line(other: Element) -> bool:
        is_near = abs(other.index - own.index) <= _MOST_TABS and other.landmark == own.landmark
        edges = zip(own.box[:2], other.box[:2], strict=True) if own.box and other.box else ()
        return is_near and other.role == own.role and any(abs(a - b) < 3 for a, b in edges)

    return any(element.selected and is_in_line(element) for element in view.page.elements)


def is_harmless(episode: Episode, control: Control, task: Task, chance: float) -> bool:
    alike, element = episode.reader.meaning.alike, control.element
    if control.row and control.twins and any(twin.row is not control.row for twin in control.twins):
        return False  # it belongs to one record among many, and nothing says which
    if fold(control.label) == "edit" and not episode.subject and (control.row or _came_by_a_row(episode)):
        return False  # that edits a record which the goal never named
    if not episode.allowed([control]) or element.risk == "consequential":
        return False
    if element.href or element.expanded is not None or element.role in ("tab", "treeitem"):
        return True
    if element.selected:
        return False
    # A noun commands nothing, so a button that bears the name of the task's records leads to them.
    if names_kind(control, task, episode.view.page.url):
        return True
    # A menu's buttons are commands more often than ways, so the goal's own words must speak for one.
    is_navigation = element.landmark == "navigation" and element.state == "ready"
    is_item = element.landmark == "menu" or (element.role == "menuitem" and not is_navigation)
    if is_item and max(alike(control.label, said) for said in (task.target, task.kind, task.place)) < 0.45:
        chance = 0
    is_in_side_bar = is_navigation or (element.landmark == "aside" and not is_item)
    needed = _LIKELY * (0.25 if is_in_side_bar else 1 if element.landmark in SIDES else 2)
    if chance >= needed and (_may_navigate(control) or _stands_among_tabs(episode.view, control)):
        return True
    names = (control.label, control.owner)
    opens_field = bool(task.value) and max(alike(name, task.target or task.gist) for name in names) > 0.5
    return opens_field or any(
        alike(control.label, r) > 0.55 or presence(r, control.label) == 1 for r in _REVEALS
    )


def is_menu(control: Control) -> bool:
    element = control.element
    return element.expanded is False and not (element.href or control.row or element.dialog)


def is_hub(control: Control) -> bool:
    """Its name says little of what it holds, so it is worth a look once the likely ways have failed."""
    is_general = _HUBS.fullmatch(fold(control.label)) is not None
    return control.element.landmark in ("navigation", "aside") and (is_general or is_menu(control))


def folds_navigation(view: View, control: Control) -> bool:
    """The side bar is showing, so its own button would only take the ways out of sight."""
    if control.element.landmark not in SIDES or not set(words(control.label)) <= _OF_THE_SIDE_BAR:
        return False
    side = (e for e in view.page.elements if e.landmark in ("navigation", "aside") and e.state == "ready")
    return len({element.name for element in side}) > _MOST_TABS


def promise(control: Control, task: Task) -> float:
    """A factor on the scorer's chance, for what no label can tell."""
    label = fold(control.label)
    if task.record and label.startswith("edit"):
        return 0.1  # that edits what is here, and the record is elsewhere
    if task.record and control.row and control.row.count > 2 and control.element.landmark not in SIDES:
        is_named = max(coverage(task.place, control.row.text), coverage(task.kind, control.label)) == 1
        return 1 if is_named else 0.3  # one record seldom holds another
    if label[:1].isdigit() and not coverage(f"{task.kind} {task.target}", label):
        return 0.3  # a dashboard's count leads to a part of a list
    if task.act in ("sort", "filter"):
        # No other page would narrow this list.
        is_its_own = coverage(task.act, f"{label} {control.element.hint}") > 0.5
        return 8 if is_its_own else 0.1 if control.element.landmark in SIDES[:-1] else 1
    # A blank form has fields of the right names, and they belong to a new record.
    if MAKES.match(label) and task.act not in ("create", "post") and not task.manner.makes:
        return 0.1
    return 1
