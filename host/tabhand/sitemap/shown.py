"""A way that the user showed by hand. It keeps its controls as digests, and nothing of the record."""

import re
from collections.abc import Sequence
from itertools import dropwhile, pairwise, takewhile
from typing import Literal

from pydantic import BaseModel

from tabhand.protocol.actions import Gesture
from tabhand.protocol.table import Element, Page
from tabhand.sitemap.places import SIDES, digest
from tabhand.text.words import coverage, words

MAX_SHOWN = 40
_MAX_HOPS = 12


class Hop(BaseModel, frozen=True):
    control: str
    role: Literal["way", "record", "in_row"] = "way"
    """Anywhere, the record's own title, or another control in the record's row."""


class Shown(BaseModel, frozen=True):
    act: str
    target: str
    kind: str
    """The goal's words for what was sought."""
    hops: tuple[Hop, ...] = ()
    means: str = ""
    """The label of the control at the end, where the user went as far as using it."""

    @property
    def words(self) -> tuple[str, ...]:
        return self.target, self.kind, self.means


def name_of(element: Element, record: str) -> str:
    """The same in every record's row and page, whose controls may bear its name or a count."""
    own = set(words(record))
    said = [
        word for word in words(element.name or element.hint) if word not in own and not re.search(r"\d", word)
    ]
    return digest(f"{element.role} {element.landmark in SIDES} {said}")


def _role(page: Page, element: Element, record: str) -> Literal["way", "record", "in_row"]:
    row = page.row_of(element)
    if record and coverage(record, element.name) == 1 and element.expanded is None:
        return "record"
    return "in_row" if record and row and coverage(record, row.text) == 1 else "way"


def _sets(gesture: Gesture, element: Element) -> bool:
    is_setting = element.checked is not None and not (element.role == "checkbox" and element.row is not None)
    return is_setting or (gesture.kind == "edit" and not element.is_search)


def _used(gestures: Sequence[Gesture]) -> list[tuple[Gesture, Element]]:
    return [(gesture, element) for gesture in gestures if (element := gesture.page.element(gesture.index))]


def wrote_since(gestures: Sequence[Gesture], first: Gesture) -> bool:
    return any(gesture.wrote for gesture in dropwhile(lambda gesture: gesture is not first, gestures))


def first_value(gestures: Sequence[Gesture]) -> Gesture | None:
    return next((gesture for gesture, element in _used(gestures) if _sets(gesture, element)), None)


def command_in(gestures: Sequence[Gesture]) -> Gesture | None:
    """The last press before any question of the site's. Not the first that wrote: many apps read by POST."""
    value = first_value(gestures)
    before = _used(list(takewhile(lambda gesture: gesture is not value, gestures)))
    clicks = [(gesture, element) for gesture, element in before if gesture.kind == "click"]
    if len(clicks) > 1 and not value:
        (_, asking), (_, answer) = clicks[-2:]
        is_answer = answer.dialog not in (None, asking.dialog) and answer.landmark != "menu"
        clicks = clicks[:-1] if is_answer and not asking.href else clicks
    for gesture, element in clicks[-1:]:
        leads = element.href or element.expanded is not None or element.landmark == "navigation"
        asks = value is None or value.kind == "edit"
        if asks and not leads and wrote_since(gestures, gesture):
            return gesture
    return value


def way_in(
    gestures: Sequence[Gesture], final: Gesture | None, record: str, place: str = ""
) -> tuple[Hop, ...]:
    """The clicks before the final one. Detours that were backed out of go."""
    hops: list[tuple[Hop, str]] = []
    for gesture, following in pairwise(gestures):
        page, element = gesture.page, gesture.page.element(gesture.index)
        if gesture is final:
            break
        if gesture.kind == "back":
            del hops[next((n for n, (_, url) in enumerate(hops) if url == following.page.url), len(hops)) :]
        elif (
            element
            and gesture.kind == "click"
            and element.checked is None
            and "type" not in element.operations
        ):
            hop = Hop(control=name_of(element, f"{record} {place}"), role=_role(page, element, record))
            hops.append((hop, page.url))
    return tuple(hop for hop, _ in hops[-_MAX_HOPS:])
