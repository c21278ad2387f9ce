"""A way that the user showed by hand. It keeps its controls as digests, and nothing of the record."""

import re
from collections.abc import Sequence
from itertools import pairwise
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


def is_final(gesture: Gesture, element: Element) -> bool:
    """It gave the command or the value, and was no mere step on the way."""
    is_setting = element.checked is not None and not (element.role == "checkbox" and element.row is not None)
    is_command = gesture.wrote and not element.href and element.expanded is None
    return (
        (gesture.kind == "edit" and not element.is_search)
        or is_setting
        or (element.risk == "consequential" or is_command)
    )


def way_in(gestures: Sequence[Gesture], record: str) -> tuple[tuple[Hop, ...], Element | None]:
    """The clicks up to the first use of a control, and that control. Detours that were backed out of go."""
    hops: list[tuple[Hop, str]] = []
    for gesture, following in pairwise(gestures):
        page, element = gesture.page, gesture.page.element(gesture.index)
        if gesture.kind == "back":
            del hops[next((n for n, (_, url) in enumerate(hops) if url == following.page.url), len(hops)) :]
        elif element and is_final(gesture, element):
            return tuple(hop for hop, _ in hops[-_MAX_HOPS:]), element
        elif (
            element
            and gesture.kind == "click"
            and element.checked is None
            and "type" not in element.operations
        ):
            hops.append((Hop(control=name_of(element, record), role=_role(page, element, record)), page.url))
    return tuple(hop for hop, _ in hops[-_MAX_HOPS:]), None
