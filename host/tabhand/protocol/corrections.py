"""What was learned from "Not this one", as it is stored and as the options page lists it."""

from typing import Literal

from tabhand.protocol.base import Wire


class Likeness(Wire):
    """An element, described so that it can be found on another day."""

    role: str
    name: str = ""
    hint: str = ""
    place: str = ""
    """Its dialog, section and group."""
    row: str = ""
    twin: int = 0
    """Its place among those that read the same in all of this."""


class Lesson(Wire):
    id: str
    site: str
    goal: str
    wrong: Likeness
    right: Likeness
    is_command: bool = False
    """The right one was consequential, so it was no mere step on the way."""
    learned_at: float = 0
    """In seconds since 1970."""


class Lessons(Wire):
    lessons: list[Lesson] = []
    """The latest first."""
    problem: str = ""


class ListLessons(Wire):
    """Answered with Lessons."""

    method: Literal["list_lessons"]


class ForgetLessons(Wire):
    """Answered with the Lessons that are left."""

    method: Literal["forget_lessons"]
    ids: list[str]
