"""Puts the tab back where it was, after a search that found nothing."""

from tabhand.decision.builtin.pursuit.episode import Episode, Steps, activation
from tabhand.protocol.actions import Action
from tabhand.protocol.table import Page

_STEPS = 16
ESCAPE, BACK, WAIT = (
    Action(operation="press", value="Escape"),
    Action(operation="back"),
    Action(operation="wait"),
)


def is_overlaid(page: Page) -> bool:
    """A dialog or a menu is in front."""
    ready = [element for element in page.elements if element.state == "ready"]
    has_menu = any(e.expanded and e.role == "button" for e in ready) and any(
        e.role == "menuitem" for e in ready
    )
    return has_menu or any(
        e.state == "behind_modal" or (e.state == "ready" and e.dialog is not None) for e in page.elements
    )


def go_back(episode: Episode, start: Page) -> Steps[None]:
    for _ in range(_STEPS):
        page = episode.view.page
        link = next((c for c in episode.view.controls if c.element.href == start.url), None)
        if page.url == start.url:
            action = ESCAPE if is_overlaid(page) and not is_overlaid(start) else None
        elif link and link.element.risk == "harmless" and page.history_index != start.history_index + 1:
            action = activation(link)
        else:
            action = BACK if page.history_index > start.history_index else None
        if action is None or action in episode.situation.vetoed:
            return
        taken = yield from episode.look(action)
        if taken and not taken.effect.changed:
            return
