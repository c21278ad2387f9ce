"""A control as a target: enough to find it again, and to tell it from what stood near it."""

from collections.abc import Sequence

from tabhand.protocol.table import Element, Page
from tabhand.routines import controls
from tabhand.routines.controls import name_of, place_of, reads_as
from tabhand.routines.model import Target
from tabhand.text.words import coverage, fold

_NEIGHBOURS = 10
_TWINS = 8
_MAX_NAME = 60


def describe(page: Page, element: Element, verb: str, by_record: bool = False) -> Target:
    """With `by_record`, the caller adds what picks the row, and only the row's controls can be confused."""
    peers = [peer for peer in controls.able(page, verb, element.role) if peer is not element]
    if by_record and element.row is not None:
        peers = [peer for peer in peers if peer.row == element.row]
    name, place = name_of(element), place_of(element)
    namesakes = [peer for peer in peers if reads_as(name_of(peer), name)]
    twins = [twin for twin in namesakes if not controls.are_one(twin, element)]
    hint = (
        "" if any(p.hint == element.hint for p in peers if p in twins or p not in namesakes) else element.hint
    )
    href = controls.path_of(element.href) if "redacted" not in element.href else ""
    together = controls.distinct([element, *(twin for twin in twins if place_of(twin) == place)])
    is_lost_among = len(together) > 1 and element in together
    return Target(
        name=name,
        role=element.role,
        kind="" if element.input_type in ("text", "select") else element.input_type,
        hint=hint if name else element.hint,
        href="" if by_record else href,
        dialog=element.dialog,
        section=element.section,
        group=element.group,
        column=element.column,
        landmark="" if element.landmark == "main" else element.landmark,
        nth=together.index(element) + 1 if is_lost_among else 0,
        of=len(together) if is_lost_among else 0,
        twins=tuple(dict.fromkeys(place_of(twin) for twin in twins if place_of(twin) != place))[:_TWINS],
        beside=_neighbours(element, [peer for peer in peers if peer not in namesakes]),
    )


def _neighbours(element: Element, peers: Sequence[Element]) -> tuple[str, ...]:
    """Those that share a word with it come first, then those of its own form and kind, by nearness."""
    name = name_of(element)

    def remoteness(peer: Element) -> tuple[bool, bool, bool, int]:
        apart = (peer.form, peer.dialog, peer.landmark) != (element.form, element.dialog, element.landmark)
        unrelated = not coverage(name, name_of(peer))
        return unrelated, apart, peer.role != element.role, abs(peer.index - element.index)

    # Other records' names are not the page's own words, and have no place in a file that may be shared.
    near = [p for p in peers if 0 < len(name_of(p)) <= _MAX_NAME and p.row in (None, element.row)]
    names = {fold(name_of(peer)): name_of(peer) for peer in sorted(near, key=remoteness)}
    return tuple(names.values())[:_NEIGHBOURS]
