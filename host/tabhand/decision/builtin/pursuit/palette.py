"""Asks an app's command palette for the way, where its links have not shown it."""

import re

from tabhand.decision.builtin.controls import Control
from tabhand.decision.builtin.pursuit.episode import Episode, Steps
from tabhand.decision.builtin.pursuit.returning import ESCAPE
from tabhand.decision.builtin.tasks import Task
from tabhand.protocol.actions import Action
from tabhand.text.words import content, coverage

_PALETTE = re.compile(r"\bcommand|\b(jump|go) to\b|(ctrl|cmd|⌘) ?\+? ?k\b", re.IGNORECASE)
_DRAWING_SECONDS = 0.4


def box_of(episode: Episode) -> Control | None:
    boxes = (c for c in episode.view.controls if c.is_field and c.element.state == "ready")
    framed = (c for c in boxes if c.element.landmark != "main" and c.element.input_type in ("text", "search"))
    return next((c for c in framed if _PALETTE.search(f"{c.label} {c.hint}")), None)


def jump(episode: Episode, task: Task, box: Control) -> Steps[bool]:
    """Whether it led to a page. A palette also lists commands, so only a link or a bare name is taken."""
    query = task.kind if task.record or task.act == "create" else task.target or task.kind
    typing = Action(operation="type", index=box.element.index, value=query, suggestion=False)
    if not query or typing in episode.situation.vetoed or not (taken := (yield from episode.look(typing))):
        return False
    if not episode.new_controls(taken):
        yield from episode.redrawn(_DRAWING_SECONDS)
    named = [
        c
        for c in episode.allowed(episode.new_controls(taken))
        if c.is_pressable and c.element.risk != "consequential" and coverage(query, c.label) == 1
        if c.element.href or coverage(c.label, query) == 1
    ]
    if link := min(named, key=lambda c: len(content(c.label)), default=None):
        return bool((yield from episode.look(link)))
    yield from episode.look(ESCAPE)
    return False
