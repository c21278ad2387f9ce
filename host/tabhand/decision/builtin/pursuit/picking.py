"""Picks the control that a command names."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from urllib.parse import urlsplit

from tabhand.agent.interfaces import Choice
from tabhand.decision.builtin import eligibility
from tabhand.decision.builtin.controls import Control
from tabhand.decision.builtin.pursuit.episode import Episode, certainty
from tabhand.decision.builtin.pursuit.sweeping import overreaches
from tabhand.decision.builtin.pursuit.verbs import does_another
from tabhand.decision.builtin.pursuit.ways import key_of, shared_address, uncounted
from tabhand.decision.builtin.scorer import Ranking
from tabhand.decision.builtin.tasks import Task
from tabhand.text import lexicon
from tabhand.text.words import content, coverage, fold, same, words


@dataclass(frozen=True)
class Pick:
    control: Control
    chance: float = 1
    choices: tuple[Choice, ...] = ()
    rival: Control | None = None
    """Another command that fits the words just as well."""


def pick(
    episode: Episode, task: Task, scope: Sequence[Control] | None = None, odds: float = 1
) -> Pick | None:
    view = episode.view
    whole, task = task, replace(task, record="")
    among = episode.allowed([c for c in eligibility.serving(task, view) if scope is None or c in scope])
    meaning = episode.reader.meaning
    among = [c for c in among if not overreaches(whole, c, view, meaning)]
    if task.act != "open" and (down := task.manner.descending) is not None:
        among = [
            c for c in among if c.element.in_header or lexicon.is_descending(fold(c.label)) in (None, down)
        ]
    if fold(task.target) == "next page" and (pager := view.page.next_page):
        return next((Pick(control, 0.9) for control in among if control.element is pager), None)
    if exact := exactly_named(task, among):
        return Pick(_nearest(view.page.url, exact, among))
    roles = lexicon.roles_of(
        fold(f"{task.widget} {task.target}" if task.literal else task.widget or task.target)
    )
    widgets = [
        c
        for c in view.controls
        if c.option is None and c.element.role in roles and c.element.state == "ready"
    ]
    widgets = [c for c in widgets if c.element.input_type in words(task.text)] or widgets
    rest = set(words(task.target)) - {"widget", "element", "control"}
    if widgets and not task.kind and (not rest or (len(rest) < len(words(task.target)) and roles)):
        return Pick(widgets[0], 1 if len(widgets) == 1 else 0.5)
    scored = episode.reader.control(task, view, among)
    ranking = scored.expected(odds)
    if (best := ranking.best) and _is_where_we_stand(episode, task, best) and ranking.ranked[1:]:
        # People seldom ask for the page that they are on.
        elsewhere = pick(episode, task, [c for c in among if c.label != best.label], 2 * odds)
        if elsewhere and elsewhere.control.element.href and ranking.ranked[1][1] > 0.2 * ranking.chance:
            return replace(elsewhere, chance=min(elsewhere.chance, 0.6))
    if ranking.best is None and task.act in ("sort", "filter") and ranking.chance > 0.15:
        # No other page would sort this list, and a wrong order harms nothing.
        return Pick(ranking.ranked[0][0], ranking.chance, (ranking.without_none().choice,))
    if ranking.best is None and (plain := _says_it(episode, task, ranking)):
        return Pick(plain, ranking.chance)
    if (best := ranking.best) is not None:
        is_abroad = urlsplit(best.element.href).netloc not in ("", urlsplit(view.page.url).netloc)
        is_far_fetched = (
            is_abroad and not best.row and scored.chance < 0.8 and coverage(task.target, best.label) < 1
        )
        if _sweeps(task, best) or is_far_fetched or does_another(episode, task, best):
            return pick(episode, task, [c for c in among if c.label != best.label], odds)
        if task.act == "do" and certainty(ranking) < 0.5 and len(ranking.ranked) > 1:
            second, chance = ranking.ranked[1]
            if (
                chance > 0.85 * ranking.chance
                and episode.reader.meaning.alike(best.label, second.label) < 0.8
            ):
                return Pick(best, ranking.chance, rival=second)
        nearest = _nearest(view.page.url, best, among)
        return Pick(
            nearest,
            certainty(ranking) * (1 - scored.none) / (1 - ranking.none),
            (ranking.choice,) if nearest is best else (),
        )
    only_widget = widgets and len(content(task.target)) == 1 and lexicon.roles_of(fold(task.target))
    return Pick(widgets[0], 0.5) if only_widget and scope is None else None


def _is_where_we_stand(episode: Episode, task: Task, link: Control) -> bool:
    return link.element.href == episode.view.page.url and coverage(task.target or task.kind, link.label) < 1


def exactly_named(task: Task, among: Sequence[Control]) -> Control | None:
    """The one control that bears the name, with case, visibility and widget as tie-breakers."""
    names = [task.target, f"{task.target} {task.kind}", f"{task.widget} {task.target}"]
    if task.literal or task.widget:
        names += task.names
    # The word for the widget may have been read as part of the name.
    names.append(" ".join(word for word in task.target.split() if fold(word) not in ("button", "link")))
    named = next(filter(None, ([c for c in among if same(name, c.label)] for name in names)), [])
    # "Add to my cart" is "Add to cart". One word alone may need its particle: "sign in", "sign up".
    wanted = content(task.target)
    named = named or [c for c in among if len(wanted) > 1 and content(c.label) == wanted]
    if task.act == "create" or (task.place and len(named) > 1):
        return None
    roles = lexicon.roles_of(fold(task.widget))
    for keeps in (
        lambda c: c.element.role in roles,
        lambda c: c.label in names,
        lambda c: c.element.state == "ready",
        lambda c: c.option is None,
        lambda c: not (c.is_toggle and task.act == "do"),
    ):
        named = list(filter(keeps, named)) or named
    one_place = len({key_of(c) for c in named}) == 1 and not any(c.row for c in named[1:])
    return named[0] if one_place and (len(named) == 1 or named[0].element.href or task.literal) else None


def _says_it(episode: Episode, task: Task, ranking: Ranking[Control]) -> Control | None:
    """The one control whose label starts with the user's verb: "edit" and "Edit this page"."""
    verb = (content(task.target) or ("",))[0]
    ticked = any(taken.element and taken.element.row is not None for taken in episode.unsaved)
    starting = [
        control
        for control, chance in ranking.ranked
        if content(control.label)[:1] == (verb,)
        and (
            (ticked and control.option is not None)
            or (chance > 0.2 and coverage(task.target, control.label) == 1)
        )
    ]
    return starting[0] if len(starting) == 1 and not _sweeps(task, starting[0]) else None


def _nearest(url: str, link: Control, among: Sequence[Control]) -> Control:
    """Of a site-wide "Issues" and this project's "Issues 6", the user means the one where they stand."""
    name = uncounted(link.label)
    if not link.element.href or link.row or name != link.label:
        return link
    alike = [c for c in among if c.element.href and not c.row and same(name, uncounted(c.label))]
    return max((link, *alike), key=lambda c: shared_address(url, c))


def _sweeps(task: Task, control: Control) -> bool:
    """ "Delete all" is never the way to delete one."""
    asks_all = task.every or task.manner.says_all or not task.text
    singular = bool(task.ordinal) or task.gist != task.text or task.manner.says_it
    return task.act == "do" and singular and not asks_all and bool(lexicon.EVERY & set(words(control.label)))
