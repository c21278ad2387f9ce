"""Finds a task's page in the site's map, and the shortest way there."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

from tabhand.decision.builtin import eligibility
from tabhand.decision.builtin.controls import View
from tabhand.decision.builtin.pursuit.episode import Episode
from tabhand.decision.builtin.tasks import Task
from tabhand.protocol.table import Element, Page
from tabhand.sitemap.places import Label, exit_name

# A goal's words for one thing are this alike, and those for its neighbours are less so.
_SAME_SAYING = 0.85
_AS_ELEMENT: dict[str, dict[str, Any]] = {
    "field": {"role": "textbox", "operations": ["type"]},
    "select": {"role": "combobox", "operations": ["select"]},
    "toggle": {"role": "checkbox", "operations": ["click"], "checked": False},
    "button": {"role": "button", "operations": ["click"]},
    "link": {"role": "link", "operations": ["click"], "href": "/mapped"},
}


def saying_of(task: Task) -> str:
    """What a task looks for: the list of its record's kind, or else its control."""
    return task.kind if task.record or task.act == "create" else task.target or task.kind


def route_to(episode: Episode, task: Task, avoiding: Collection[str]) -> tuple[str, ...]:
    page, meaning = episode.view.page, episode.reader.meaning
    site = episode.atlas.of(page)
    routes = site.routes((exit_name(page, c.element) for c in eligibility.leading(episode.view)), avoiding)
    here = {control.label for control in episode.view.controls}
    nearest: dict[Label, tuple[str, ...]] = {}
    for name, route in routes.items():
        for label in site.places[name].labels:
            if label.kind == "saying" or label.name not in here:
                nearest.setdefault(label, route)
    if not (nearest and (said := saying_of(task))):
        return ()
    sayings = [label for label in nearest if label.kind == "saying"]
    meaning.learn([said, *(label.name for label in sayings)])
    best = max(sayings, key=lambda label: meaning.alike(said, label.name), default=None)
    if best and meaning.alike(said, best.name) > _SAME_SAYING:
        return nearest[best]
    labels = [label for label in nearest if label.kind != "saying"]
    elements = [
        Element(index=n, name=label.name, **_AS_ELEMENT[label.kind]) for n, label in enumerate(labels)
    ]
    view = View(Page(table="", url=page.url, elements=elements))
    if task.record:
        task = replace(task, act="open", target=said, gist=said, record="", value="")
    ranking = episode.reader.control(task, view, eligibility.serving(task, view))
    return nearest[labels[ranking.best.element.index]] if ranking.best and ranking.chance > 0.5 else ()
